"""The analyses of Tao et al. (2024). Their tests take the question as the unit."""

import random
from collections.abc import Iterator
from statistics import fmean, median, stdev

from scipy import stats

from bioground.bench.grading.papers import PaperGrader
from bioground.bench.statistics import by_case, p_value, pairs_of
from bioground.bench.summary import heading
from bioground.bench.task import Table
from bioground.bench.verdicts import Verdicts

_PERMUTATIONS = 10


def _accuracies(verdicts: Verdicts) -> dict[str, float]:
    return {
        q: fmean(row["correct"] for row in group.rows)
        for (q,), group in verdicts.groups(["question"]).items()
        if group.rows
    }


def by_question(verdicts: Verdicts) -> Iterator[Table]:
    rows, spreads = [], []
    for key, system in verdicts.groups(verdicts.factors).items():
        own = []
        for (question,), group in system.groups(["question"]).items():
            repeats = group.groups(["repeat"] if "repeat" in verdicts.columns else []).values()
            if shares := [fmean(row["correct"] for row in repeat.rows) for repeat in repeats if repeat.rows]:
                sd = stdev(shares) if shares[1:] else None
                cv = sd / fmean(shares) if sd is not None and any(shares) else None
                own += [(sd, cv or 0)] if sd is not None else []
                negative = fmean(not row["expected_positive"] for row in group.rows)
                spread = "–" if sd is None else f"{sd:.1%}", "–" if cv is None else f"{cv:.3f}"
                rows.append([*key, question, f"{fmean(shares):.1%}", *spread, f"{negative:.0%}"])
        if own:
            sds, cvs = zip(*own, strict=True)
            spreads.append([*key, f"{median(sds):.1%}", f"{max(sds):.1%}", f"{median(cvs):.3f}", f"{max(cvs):.3f}"])
    names = list(map(heading, verdicts.factors))
    yield Table("By question", [*names, "Question", "Accuracy", "SD over repeats", "CV", "Negative truths"], rows)
    if spreads:
        yield Table("Spread over repeats", [*names, "Median SD", "Largest SD", "Median CV", "Largest CV"], spreads)


def permuted(verdicts: Verdicts) -> Iterator[Table]:
    if not {"reply", "expected", "type"} <= set(verdicts.columns):
        return
    options = verdicts.runs[0].grading_options() if verdicts.runs else {}
    grader, rows = PaperGrader(options.get("strict", False), options.get("synonym_groups", ())), []
    for key, system in verdicts.groups(verdicts.factors).items():
        real, chance, draws = _accuracies(system), dict[str, float](), random.Random(0)
        for (question,), group in system.groups(["question"]).items():
            truths = {row["case"]: row["expected"] for row in group.rows}
            grades = [
                grader.grade(row["reply"], truths[other], row["type"])["correct"]
                for row in group.rows
                for other in draws.sample([p for p in truths if p != row["case"]], min(_PERMUTATIONS, len(truths) - 1))
            ]
            chance |= {question: fmean(grades)} if grades else {}
        if chance:
            gains = [real[question] - share for question, share in chance.items()]
            test = stats.ttest_1samp(gains, 0) if len(set(gains)) > 1 else None
            interval = " ({:+.1%} to {:+.1%})".format(*test.confidence_interval()) if test else ""
            shares = f"{fmean(real[q] for q in chance):.1%}", f"{fmean(chance.values()):.1%}"
            rows.append([*key, *shares, f"{fmean(gains):+.1%}{interval}", p_value(test.pvalue) if test else "–"])
    if rows:
        columns = [*map(heading, verdicts.factors), "Accuracy", "On other papers", "Gain", "p (paired t)"]
        yield Table(
            "Against permuted papers", columns, rows, "Each answer is also graded against ten other papers' truths."
        )


def changes(verdicts: Verdicts) -> Iterator[Table]:
    rows, correlations = [], []
    for (model,), own in verdicts.groups(["model"]).items():
        for factor in (name for name in own.factors if name != "model"):
            levels = sorted(
                filter(None, own.levels(factor)), key=lambda name: name not in ("together", "none", "original")
            )
            for level in levels[1:]:
                pairs = pairs_of(own, factor, levels[0], level)
                before, after = (own.groups([factor])[(name,)] for name in (levels[0], level))
                first, second = _accuracies(before), _accuracies(after)
                losses = {question: first[question] - second[question] for question in first if question in second}
                fixed, broke = (sum(b["correct"] - a["correct"] == sign for a, b in pairs) for sign in (1, -1))
                wilcoxon = p_value(stats.wilcoxon(list(losses.values())).pvalue) if any(losses.values()) else "–"
                fisher = (_fisher(before, after, metric) for metric in ("recall", "precision"))
                rows.append([model, f"{factor}: {levels[0]} to {level}", len(pairs), fixed, broke, wilcoxon, *fisher])
                if level == "one-by-one":
                    correlations.append(_loss_by_negatives(model, before, losses))
    if rows:
        columns = [
            "Model",
            "Change",
            "Answers",
            "Fixed",
            "Broke",
            "p accuracy (Wilcoxon)",
            "p recall (Fisher)",
            "p precision (Fisher)",
        ]
        yield Table("What a change fixed and broke", columns, rows, "Fisher's test is on the median repeat's counts.")
    yield from (table for table in correlations if table.rows)


def _fisher(before: Verdicts, after: Verdicts, metric: str) -> str:
    counts = []
    for side in (before, after):
        repeats = side.groups(["repeat"] if "repeat" in side.columns else []).values()
        hits, totals = zip(*(by_case(repeat.rows, side.metrics[metric]).sum(axis=1) for repeat in repeats), strict=True)
        counts.append([round(median(hits)), round(median(t - h for h, t in zip(hits, totals, strict=True)))])
    return p_value(stats.fisher_exact(counts).pvalue)


def _loss_by_negatives(model: str, together: Verdicts, losses: dict[str, float]) -> Table:
    groups = together.groups(["question"])
    negatives = [fmean(not row["expected_positive"] for row in groups[(question,)].rows) for question in losses]
    note = "There is too little variation for a correlation."
    if len(set(negatives)) > 1 and len(set(losses.values())) > 1:
        test = stats.pearsonr(negatives, list(losses.values()))
        note = f"Pearson's r is {test.statistic:.2f} (p {p_value(test.pvalue)})."
    rows = [[q, round(share, 2), round(loss, 3)] for (q, loss), share in zip(losses.items(), negatives, strict=True)]
    return Table(
        f"Loss in one-by-one mode: {model}",
        ["Question", "Share of negative truths", "Loss of accuracy"],
        rows,
        note,
        (1, 2),
    )
