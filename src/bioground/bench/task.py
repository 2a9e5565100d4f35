"""What a task gives the study engine. Each task is one module in `tasks`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from bioground.bench.study import Study, suggestion
from bioground.errors import InputError
from bioground.files.columns import Schema
from bioground.files.inputs import input_file
from bioground.files.tables import Row, read_table
from bioground.reference import Reference

if TYPE_CHECKING:
    from bioground.bench.verdicts import Verdicts
    from bioground.models.model import Model

# A verdict table belongs to the first task whose `marks` are among its columns.
TASKS = ("genes", "mapping", "extract", "papers", "quiz")
PROMPTS = Path(__file__).with_name("prompts")

Json = dict[str, Any]
Verdict = dict[str, Any]
Helpers = Callable[[str], "Model"]  # a model by its name in the study


class Factor(NamedTuple):
    """The first level is the default. `or_file` allows a file's name, and `or_any` whatever `Task.prepare` accepts."""

    levels: tuple[str, ...]
    for_offline: bool = False  # whether it means anything to a system that is no model
    or_file: bool = False
    or_any: bool = False


class Metric(NamedTuple):
    """A share: the sum of `part` over the sum of `of`. It is left out if the table lacks a column in `needs`."""

    part: Callable[[Verdict], float]
    of: Callable[[Verdict], float] = lambda verdict: 1
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    case: Json  # has `case`, its id
    levels: Mapping[str, str]  # of each factor, `model` among them
    repeat: int


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    scatter: tuple[int, int] | None = None  # two columns to plot against each other


@dataclass
class Task:
    """Cases and outputs are plain JSON, so that a run folder holds all that grading needs."""

    reference: Reference
    options: Json = field(default_factory=dict)

    name: ClassVar[str]
    factors: ClassVar[dict[str, Factor]] = {}
    offline: ClassVar[tuple[str, ...]] = ()  # bioground's own systems; the first is the default
    option_kinds: ClassVar[dict[str, Any]] = {}
    prediction_columns: ClassVar[tuple[str, ...]] = ()  # the headers under which another tool's answer may stand

    marks: ClassVar[tuple[str, ...]]
    numbers: ClassVar[tuple[str, ...]]  # the verdict's columns that hold flags or numbers
    texts: ClassVar[tuple[str, ...]] = ()  # and its other columns, apart from facts of the case
    items: ClassVar[tuple[str, ...]] = ()  # those that tell apart the verdicts of one trial
    metrics: ClassVar[dict[str, Metric]]  # the first leads the report

    def read_cases(self, study: Study) -> list[Json]:
        raise NotImplementedError

    def prepare(self, study: Study, helpers: Helpers) -> None:
        """Check and load what the study needs, before anything is spent."""

    def begin(self) -> None:
        """Do slow or costly groundwork, once the study is known to be sound."""

    def settle(self, case: Json, levels: Mapping[str, str]) -> Mapping[str, str] | None:
        """The levels with those blank that mean nothing beside the others; None if the case cannot take them."""
        return levels

    def run(self, trial: Trial, model: "Model | None") -> Json:
        raise NotImplementedError

    def predicted(self, trial: Trial, rows: Sequence[Row]) -> Json:
        """The output that another tool's rows for this case amount to."""
        raise NotImplementedError

    def review(self, trial: Trial, output: Json, helpers: Helpers) -> Json:
        """What other models say of an output; it is added to it."""
        return {}

    def grade(self, trial: Trial, output: Json) -> list[Verdict]:
        raise NotImplementedError

    def facts(self, case: Json) -> Verdict:
        """Columns for each verdict of the case, even of a failed call."""
        return {}

    @classmethod
    def is_right(cls, verdict: Verdict) -> bool:
        return bool(verdict["correct"])

    @classmethod
    def analyses(cls, verdicts: "Verdicts", extras: Mapping[str, Path]) -> Iterator[Table]:
        yield from ()


def task_named(name: str) -> type[Task]:
    if name not in TASKS:
        raise InputError(f"{name!r} is not a task{suggestion(name, TASKS)}")
    return import_module(f"bioground.bench.tasks.{name}").TASK  # type: ignore[no-any-return]


def case_rows(study: Study, schema: Schema, *required: str) -> Iterator[tuple[str, Row]]:
    """The rows of the study's `cases`, each with its id."""
    if not study.cases:
        raise study.error("it names no `cases`")
    for name in study.cases:
        with input_file(study.file(name)) as file:
            for number, row in enumerate(read_table(file, schema), 1):
                if missing := [column for column in required if column not in row.headers]:
                    raise row.error(f"there is no `{schema.names[missing[0]][0]}` column with the right answers")
                yield row.text("id") or f"{file.stem}:{number}", row
