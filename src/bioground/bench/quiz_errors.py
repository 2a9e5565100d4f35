"""Why answers were wrong: the ten categories of Sarwal et al. (2024), and how far the verifiers agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from bioground.bench.task import Table, Verdict
from bioground.files.columns import Schema, squeeze
from bioground.files.inputs import input_file
from bioground.files.tables import read_table

if TYPE_CHECKING:
    from bioground.bench.verdicts import Verdicts

RIGHT_UNBOXED, WRONG_UNBOXED = "correct response, missing output", "incorrect response, missing output"
JUDGED = {
    "chain of thought": "breaking the problem into steps, and keeping them consistent",
    "assumption identification": "seeing what the problem takes for granted",
    "problem deduction": "working out from the given facts which method applies",
    "unit conversion": "giving the result in the unit that is asked for",
    "domain knowledge": "knowing the field's principles, terms and methods",
    "hallucination": "keeping to the question, and inventing nothing",
    "logical reasoning": "arguing soundly from one statement to the next",
    "arithmetic": "calculating correctly",
}
UNDECIDED = "undecided"


def consensus(votes: Sequence[str]) -> str:
    counts = Counter(votes).most_common(2)
    return UNDECIDED if not counts or (counts[1:] and counts[0][1] == counts[1][1]) else counts[0][0]


def agreement(pairs: Sequence[tuple[str, str]]) -> tuple[float, float | None]:
    """The share of pairs that agree, and Cohen's kappa, which has no value if both always say the same one thing."""
    firsts, seconds = (Counter(side) for side in zip(*pairs, strict=True))
    observed = sum(a == b for a, b in pairs) / len(pairs)
    by_chance = sum(firsts[label] * seconds[label] for label in firsts) / len(pairs) ** 2
    return observed, (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def error_tables(verdicts: "Verdicts", labels: Path | None) -> Iterator[Table]:
    errors = verdicts.where(lambda row: bool(row.get("category")))
    if not errors.rows:
        return
    profiles = {
        " · ".join(filter(None, key)): Counter(row["category"] for row in group.rows)
        for key, group in errors.groups(verdicts.factors).items()
    }
    rows = [
        [name, *(f"{counts[name]} ({counts[name] / counts.total():.0%})" for counts in profiles.values())]
        for name in (*JUDGED, RIGHT_UNBOXED, WRONG_UNBOXED, UNDECIDED)
    ]
    note = (
        "The two missing-output categories are decided by rule. The others are model-labelled, by a vote of the "
        "verifiers."
    )
    yield Table("Error profiles", ["Category", *profiles], rows, note)

    own, pairs = _read_labels(labels) if labels else [], defaultdict(list)
    for row in errors.rows:
        votes = {
            name: vote for name, _, vote in (item.rpartition("=") for item in row.get("votes", "").split("; ") if item)
        }
        for first, second in combinations(sorted(votes), 2):
            pairs[first, second].append((votes[first], votes[second]))
        if mine := next(
            (label["category"] for label in own if all(row.get(k) == v for k, v in label.items() if k != "category")),
            None,
        ):
            for name, vote in {**votes, "consensus": row["category"]}.items():
                pairs[name, "your labels"].append((vote, mine))
    figures = [(names, len(both), *agreement(both)) for names, both in pairs.items()]
    rows = [
        [*names, str(count), f"{share:.1%}", "–" if kappa is None else f"{kappa:.2f}"]
        for names, count, share, kappa in figures
    ]
    if rows:
        yield Table("Agreement on errors", ["A", "B", "Errors", "Agreement", "Cohen's kappa"], rows)


def _read_labels(path: Path) -> list[Verdict]:
    names = {
        "case": ("case", "id"),
        "category": ("category", "label"),
        **{name: (name,) for name in ("model", "prompt", "repeat")},
    }
    known, labels = {squeeze(name): name for name in (*JUDGED, RIGHT_UNBOXED, WRONG_UNBOXED)}, []
    with input_file(path) as file:
        for row in read_table(file, Schema(names, ["category"])):
            if not row.text("case") or squeeze(row.text("category")) not in known:
                raise row.error(f"a label needs its `case`, and as `category` one of: {'; '.join(known.values())}")
            labels.append(
                {name: row.text(name) for name in names if row.text(name)}
                | {"category": known[squeeze(row.text("category"))]}
            )
    return labels
