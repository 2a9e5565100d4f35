"""What a worker does with one chunk of cases."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from bioground import api
from bioground.errors import DataError
from bioground.files import layouts
from bioground.files.case import Case
from bioground.files.writers import Layout, common_writers
from bioground.reference import Reference, load_reference
from bioground.version import __version__

# Chunks of these can be joined end to end. Results for any other format travel as JSON Lines.
LINE_FORMATS = ("tsv", "csv", "jsonl")


@dataclass(frozen=True)
class Job:
    verb: Literal["extract", "rank"]
    options: tuple[tuple[str, Any], ...]  # of the verb's function in `api`
    format: str
    hpo: Path | None
    hgnc: Path | None
    release: str  # as `release_of` gives it where the job was made

    @property
    def layout(self) -> Layout[Any]:
        if self.verb == "extract":
            return layouts.MENTIONS
        return layouts.DISEASES if dict(self.options)["by"] == "disease" else layouts.GENES

    def render(self, results: Iterator[Any]) -> bytes:
        file = io.BytesIO()
        common_writers(self.layout)[self.format](results, file)
        return file.getvalue()

    def header(self) -> bytes:
        return self.render(iter(()))


def release_of(reference: Reference) -> str:
    return f"bioground {__version__} with HPO {reference.ontology.version} (data checksum {reference.checksum})"


def work(job: Job, cases: Sequence[Case]) -> bytes:
    return job.render(prepare(job)(cases)).removeprefix(job.header())


@lru_cache(maxsize=1)
def prepare(job: Job) -> Callable[[Sequence[Case]], Iterator[Any]]:
    """Each process loads the index, and learns from solved cases, once."""
    reference, options = load_reference(job.hpo, job.hgnc), dict(job.options)
    if (own := release_of(reference)) != job.release:
        raise DataError(f"a worker has {own}, but this run uses {job.release}; give all of them the same")
    if job.verb == "extract":
        return lambda cases: api.extract_many(cases, reference=reference, **options)
    from bioground.genes.cases import CaseRanker

    ranker = CaseRanker(reference, **options)
    return lambda cases: map(ranker.rank, cases)
