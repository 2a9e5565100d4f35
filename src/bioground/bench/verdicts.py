"""Verdict tables, from run folders or from anywhere."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bioground.bench.run_folder import RunFolder
from bioground.bench.study import suggestion
from bioground.bench.task import TASKS, Metric, Task, Verdict, task_named
from bioground.errors import InputError
from bioground.files.columns import ID_NAMES, Schema
from bioground.files.inputs import input_file
from bioground.files.tables import Row, read_table

_SPENT = ("failed", "tokens", "cost", "seconds")
_FLAGS = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_MISSING = ("", "na", "n/a", "nan", "null", "none", "-")


@dataclass(frozen=True)
class Verdicts:
    task: type[Task]
    all_rows: list[Verdict]  # with the failed calls
    columns: list[str]
    factors: list[str]  # columns that vary within a case
    runs: tuple[RunFolder, ...] = ()

    @cached_property
    def rows(self) -> list[Verdict]:
        return [row for row in self.all_rows if not row["failed"]]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {name: metric for name, metric in self.task.metrics.items() if set(metric.needs) <= set(self.columns)}

    def levels(self, column: str) -> list[str]:
        return list(dict.fromkeys(row[column] for row in self.all_rows))

    def where(self, wanted: Callable[[Verdict], bool]) -> "Verdicts":
        return replace(self, all_rows=list(filter(wanted, self.all_rows)))

    def groups(self, by: Sequence[str]) -> dict[tuple[str, ...], "Verdicts"]:
        for column in by:
            if column not in self.columns:
                raise InputError(f"the verdicts have no column {column!r}{suggestion(column, self.columns)}")
        groups = defaultdict(list)
        for row in self.all_rows:
            groups[tuple(row[column] for column in by)].append(row)
        return {key: replace(self, all_rows=groups[key]) for key in sorted(groups, key=_natural)}


def _natural(key: tuple[str, ...]) -> list[str]:
    return [str(level).zfill(12) if str(level).isdigit() else str(level).casefold() for level in key]


def read_verdicts(paths: Sequence[Path]) -> Verdicts:
    """Several runs or tables get a column `run`."""
    runs = [RunFolder(path) for path in paths if path.is_dir()]
    for run in runs:
        run.facts()
        if not run.verdicts_file.exists():
            raise InputError("the run has not ended; run it again, or grade what it has with `bench regrade`", run.path)
    tables = [_read_table(RunFolder(path).verdicts_file if path.is_dir() else path) for path in paths]
    if len({task for task, _ in tables}) > 1:
        raise InputError(f"these belong to different tasks: {', '.join(task.name for task, _ in tables)}")
    names = [path.resolve().stem if path.is_file() else path.resolve().name for path in paths]
    names = names if len(set(names)) == len(names) else list(map(str, paths))
    rows = [
        row | ({"run": name} if paths[1:] else {}) for name, (_, own) in zip(names, tables, strict=True) for row in own
    ]
    task, columns = tables[0][0], list(dict.fromkeys(name for row in rows for name in row))
    # A measure that only some of the tables have would count as 0 in the rest.
    columns = [name for name in columns if name not in task.numbers or all(name in own[0] for _, own in tables)]
    blank = {name: None if name in (*task.numbers, *_SPENT) else "" for name in columns}
    rows = [row if len(row) == len(blank) else blank | row for row in rows]
    others = [
        name
        for name in columns
        if name not in ("case", "id", "repeat", "problems", *task.numbers, *task.texts, *task.items, *_SPENT)
    ]
    cases = len({row["case"] for row in rows})
    factors = [
        name
        for name in others
        if name in ("model", "run")
        or (name in task.factors and len({row[name] for row in rows}) > 1)
        or len({(row["case"], row[name]) for row in rows}) > cases
    ]
    return Verdicts(task, rows, columns, factors, tuple(runs))


def _read_table(path: Path) -> tuple[type[Task], list[Verdict]]:
    kinds = [task_named(name) for name in TASKS]
    names = {"case": ("case", "paper", *ID_NAMES, "item"), "model": ("model", "system", "tool", "method")}
    names |= {mark: (mark,) for kind in kinds for mark in kind.marks}
    with input_file(path) as file:
        rows = list(read_table(file, Schema(names, ["case"])))
    headers = {name: "_".join(name.lower().split()) for row in rows[:100] for name in row.cells}
    headers |= {header: column for column, header in rows[0].headers.items()}
    task = next((kind for kind in kinds if set(kind.marks) <= set(headers.values())), None)
    if task is None:
        wanted = "; ".join(f"{kind.name}: {', '.join(kind.marks)}" for kind in kinds)
        raise InputError(f"its columns fit no task ({wanted})", path)
    numbers = {*task.numbers, *_SPENT}
    verdicts = []
    for row in rows:
        verdict: Verdict = {"model": path.stem, "failed": 0.0} | dict.fromkeys(numbers & set(headers.values()))
        for header, cell in row.cells.items():
            name, text = headers.get(header, header), "" if cell is None else str(cell).strip()
            verdict[name] = (
                _number(row, name, text, name in task.marks)
                if name in numbers
                else text.removesuffix(".0")
                if text[:-2].isdigit()
                else text
            )
        if not verdict.get("case"):
            raise row.error("the row names no case")
        verdict["failed"] = bool(
            verdict["failed"] or all(verdict[mark] is None for mark in task.marks if mark in numbers)
        )
        if "source" not in verdict and "." in verdict["case"] and task.name == "genes":
            verdict["source"] = verdict["case"].partition(".")[0]  # as in Kim et al.'s ids
        verdicts.append(verdict)
    return task, verdicts


def _number(row: Row, name: str, text: str, is_mark: bool) -> float | None:
    if text.lower() in _MISSING:
        return None
    try:
        value = _FLAGS[text.lower()] if text.lower() in _FLAGS else float(text.replace(",", "."))
    except ValueError:
        raise row.error(f"`{name}` is {text!r}, not a number, true or false") from None
    if not 0 <= value < float("inf") or (is_mark and name not in ("tp", "fp", "fn") and value not in (0, 1)):
        raise row.error(f"`{name}` cannot be {text!r}")
    return value
