"""Bias and drift in the gene study."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from scipy import stats

from bioground.bench.statistics import estimate, p_value, paired_test, unpaired_difference
from bioground.bench.task import Table, Verdict
from bioground.bench.verdicts import Verdicts
from bioground.errors import InputError
from bioground.files.cases import GENE_NAMES
from bioground.files.columns import Schema
from bioground.files.inputs import input_file
from bioground.files.tables import read_table
from bioground.reference import load_reference


def _predictions(rows: list[Verdict]) -> Counter[str]:
    return Counter(symbol for row in rows for symbol in row["predicted"].split("; ") if symbol)


def bias(verdicts: Verdicts, publications: Path | None) -> Iterator[Table]:
    if not {"predicted", "gene"} <= set(verdicts.columns):
        if publications:
            raise InputError("publication counts need verdicts with `predicted` and `gene` columns")
        return
    favourites, ratios = [], []
    for (model,), group in verdicts.groups(["model"]).items():
        observed, true = _predictions(group.rows), Counter(row["gene"] for row in group.rows)
        for gene, count in observed.most_common(10):
            favourites.append([model, gene, count, f"{count / len(group.rows):.1%}", true[gene]])
        expected = {gene: observed.total() * count / len(group.rows) for gene, count in true.items() if observed}
        own = [(model, gene, observed[gene], round(e, 1), round(observed[gene] / e, 2)) for gene, e in expected.items()]
        ratios += sorted(own, key=lambda row: -row[4])
    yield Table(
        "Most predicted genes",
        ["Model", "Gene", "Replies", "Share of replies", "Times it was the true gene"],
        favourites,
    )
    note = "For each true gene. Expected is all predictions times its share of the trials (Kim et al., Table S1)."
    yield Table("Observed against expected", ["Model", "Gene", "Observed", "Expected", "Ratio"], ratios, note)
    counts = _read_counts(publications) if publications else {}
    for (model,), group in verdicts.groups(["model"]).items() if counts else ():
        observed = _predictions(group.rows)
        rows = [
            [gene, count, observed[gene]] for gene, count in sorted(counts.items(), key=lambda item: -observed[item[0]])
        ]
        if len({row[1] for row in rows}) > 1 and len({row[2] for row in rows}) > 1:
            test = stats.spearmanr([row[1] for row in rows], [row[2] for row in rows])
            note = f"Spearman's rho is {test.statistic:.2f} (p {p_value(test.pvalue)}) over {len(rows):,} genes."
            yield Table(
                f"Publications: {model}", ["Gene", "Publications", "Predictions"], rows[:2000], note, scatter=(1, 2)
            )


def _read_counts(path: Path) -> dict[str, int]:
    schema = Schema({"gene": GENE_NAMES, "count": ("publications", "count", "papers", "citations", "n")}, ["count"])
    hgnc, counts = load_reference().hgnc, {}
    with input_file(path) as file:
        for row in read_table(file, schema):
            if (
                not row.text("gene")
                or not (digits := row.text("count").replace(",", "").removesuffix(".0")).isdecimal()
            ):
                raise row.error("a row needs a `gene`, and a whole number of `publications`")
            counts[hgnc.resolve(row.text("gene")).symbol or row.text("gene")] = int(digits)
    return counts


def drift(verdicts: Verdicts) -> Iterator[Table]:
    if "run" not in verdicts.columns:
        return
    metric, rows = verdicts.metrics["overall_accuracy"], []
    for (model,), own in verdicts.groups(["model"]).items():
        for first, second in combinations(own.levels("run"), 2):
            genes = [{row.get("gene") for row in own.rows if row["run"] == run} for run in (first, second)]
            shared = genes[0] & genes[1] - {None, ""}
            on_shared = replace(own, all_rows=[row for row in own.all_rows if row.get("gene") in shared])
            for scope, chosen in (("all", own), (f"{len(shared)} shared genes", on_shared)):
                ones, others = ([row for row in chosen.rows if row["run"] == run] for run in (first, second))
                if {row["case"] for row in ones} == {row["case"] for row in others} and (
                    test := paired_test(chosen, "run", second, first)
                ):
                    change = f"{test.difference:+.1%} (paired, p {p_value(test.p)})"
                elif difference := unpaired_difference(others, ones, metric):
                    change = "{:+.1%} ({:+.1%} to {:+.1%})".format(*difference)
                else:
                    change = "–"
                rows.append([model, first, second, scope, estimate(ones, metric), estimate(others, metric), change])
    yield Table("Run against run", ["Model", "A", "B", "Cases", "Accuracy in A", "Accuracy in B", "B less A"], rows)
