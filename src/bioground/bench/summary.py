"""The tables that every task's report has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from bioground.bench.statistics import column_of, estimate, p_value, paired_test
from bioground.bench.task import Metric, Table
from bioground.bench.verdicts import Verdicts
from bioground.errors import InputError
from bioground.models.prices import dollars

_FAILED = Metric(lambda row: row["failed"])
_MOST_PAIRS = 45
_MOST_LEADING_METRICS = 5


def metric_rows(verdicts: Verdicts, by: Sequence[str]) -> Iterator[dict[str, Any]]:
    for key, group in verdicts.groups(by).items():
        estimates = {name: estimate(group.rows, metric) for name, metric in verdicts.metrics.items()}
        if len(verdicts.rows) < len(verdicts.all_rows):
            estimates["failed"] = estimate(group.all_rows, _FAILED)
        for name, e in estimates.items():
            yield {
                **dict(zip(by, key, strict=True)),
                "metric": name,
                "value": e.value,
                "low": e.low,
                "high": e.high,
                "n": e.n,
            }


def comparison_rows(verdicts: Verdicts, by: Sequence[str], names: str) -> list[dict[str, Any]]:
    first, _, second = (name.strip() for name in names.partition(","))
    column = column_of(verdicts, first, second)
    groups = verdicts.groups([name for name in by if name != column])
    tests = {key: test for key, group in groups.items() if (test := paired_test(group, column, first, second))}
    if not tests:
        raise InputError(f"{first!r} and {second!r} have no case in common")
    others = [name for name in by if name != column]
    return [
        dict.fromkeys(by, names) | dict(zip(others, key, strict=True)) | asdict(test) for key, test in tests.items()
    ]


def heading(name: str) -> str:
    return name.replace("_", " ").capitalize()


def metric_table(title: str, verdicts: Verdicts, by: Sequence[str], names: Sequence[str], note: str = "") -> Table:
    names = [name for name in names if name in verdicts.metrics]
    rows = [
        [*key, *(estimate(group.rows, verdicts.metrics[name]) for name in names)]
        for key, group in verdicts.groups(by).items()
    ]
    return Table(title, [*map(heading, by), *map(heading, names)], rows, note)


def leaderboard(verdicts: Verdicts, by: Sequence[str]) -> Table:
    names = list(verdicts.metrics)[:_MOST_LEADING_METRICS]
    table, rows = metric_table("", verdicts, by, names), list[list[Any]]()
    spent = [name for name in ("cost", "seconds") if name in verdicts.columns]
    for row, group in zip(table.rows, verdicts.groups(by).values(), strict=True):
        cases = len({verdict["case"] for verdict in group.all_rows})
        trials = len({tuple(v.get(n) for n in ("case", "repeat", *verdicts.factors)) for v in group.all_rows})
        values = {name: [verdict[name] for verdict in group.all_rows] for name in spent}
        totals = {name: None if None in own else sum(own) for name, own in values.items()}
        cells = {
            "cost": dollars(totals.get("cost")),
            "seconds": "–" if (s := totals.get("seconds")) is None else f"{s / trials:.2f}",
        }
        rows.append([*row, cases, len(group.all_rows) - len(group.rows), *(cells[name] for name in spent)])
    rows.sort(key=lambda row: -(row[len(by)].value or 0))
    columns = [
        *table.columns,
        "Cases",
        "Failed calls",
        *({"cost": "Cost", "seconds": "Seconds a trial"}[n] for n in spent),
    ]
    return Table(
        "Leaderboard", columns, rows, "95% intervals are in brackets. Failed calls are left out of every share."
    )


def paired_tests(verdicts: Verdicts) -> Iterator[Table]:
    rows = []
    for column in verdicts.factors:
        levels = sorted(filter(None, verdicts.levels(column)))
        for first, second in list(combinations(levels, 2))[:_MOST_PAIRS]:
            if test := paired_test(verdicts, column, first, second):
                rows.append(
                    [
                        column,
                        first,
                        second,
                        test.n,
                        test.b,
                        test.c,
                        f"{test.difference:+.1%}",
                        p_value(test.p),
                        test.test,
                    ]
                )
    if rows:
        columns = ["Factor", "A", "B", "Pairs", "Only A right", "Only B right", "A less B", "p", "Test"]
        yield Table(
            "Paired tests",
            columns,
            rows,
            "A pair has the same case and other factors. p is not corrected for the number of tests.",
        )


def stability(verdicts: Verdicts, flags: Sequence[str]) -> Iterator[Table]:
    """How often the repeats of one trial disagree."""
    rows, flags = [], [flag for flag in flags if flag in verdicts.columns]
    trial = ["case", *verdicts.factors, *(item for item in verdicts.task.items if item in verdicts.columns)]
    for (model,), own in verdicts.groups(["model"]).items():
        if repeated := [group.rows for group in own.groups(trial).values() if len(group.rows) > 1]:
            shares = (fmean(len({bool(row[flag]) for row in rows}) > 1 for rows in repeated) for flag in flags)
            rows.append([model, len(repeated), *(f"{share:.1%}" for share in shares)])
    if rows:
        note = "The share of repeated trials whose repeats do not all agree."
        yield Table("Stability", ["Model", "Repeated trials", *map(heading, flags)], rows, note)


def all_tables(verdicts: Verdicts, by: Sequence[str], extras: Mapping[str, Path]) -> list[Table]:
    tables, names = [leaderboard(verdicts, by)], list(verdicts.metrics)
    if rest := names[_MOST_LEADING_METRICS:]:
        tables.append(metric_table("Further measures", verdicts, by, rest))
    for factor in (name for name in verdicts.factors if name != "model"):
        tables.append(metric_table(f"By {factor}", verdicts, ["model", factor], names[:_MOST_LEADING_METRICS]))
    return [*tables, *paired_tests(verdicts), *verdicts.task.analyses(verdicts, extras)]
