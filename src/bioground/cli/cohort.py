"""The options of `extract` and `rank` for long runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from bioground.errors import InputError
from bioground.files.case import Case
from bioground.files.output import Output
from bioground.reference import load_reference

Jobs = Annotated[
    int, typer.Option(min=0, metavar="N", rich_help_panel="Long runs", help="Processes to use; 0 uses every core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", rich_help_panel="Long runs", help="Run on this Dask cluster.")
]

_WORTH_RESUMING = 1000  # cases


@dataclass(frozen=True)
class Cohort:
    total: int
    output: Output[Any]
    jobs: int
    scheduler: str | None
    hpo: Path | None
    hgnc: Path | None

    def runs_in_chunks(self, has_model: bool) -> bool:
        """A model's run resumes through the reply store instead."""
        is_spread = self.jobs != 1 or bool(self.scheduler)
        if is_spread and has_model:
            raise InputError("--jobs and --scheduler are for offline work; with a model, use --concurrency")
        return is_spread or (not has_model and self.output.path is not None and self.total >= _WORTH_RESUMING)

    def run(self, verb: Literal["extract", "rank"], cases: Iterable[Case], options: dict[str, Any]) -> None:
        from bioground.cohorts.job import LINE_FORMATS, Job, release_of
        from bioground.cohorts.running import run_cohort

        hpo, hgnc = (path and path.absolute() for path in (self.hpo, self.hgnc))
        travels_as = self.output.format if self.output.format in LINE_FORMATS else "jsonl"
        job = Job(verb, tuple(options.items()), travels_as, hpo, hgnc, release_of(load_reference(hpo, hgnc)))
        run_cohort(job, cases, self.total, self.output, self.jobs, self.scheduler)
