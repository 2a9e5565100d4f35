"""Works through a cohort in chunks, and writes the results in input order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any

from bioground import progress
from bioground.cohorts.job import LINE_FORMATS, Job, prepare
from bioground.cohorts.journal import Journal, key_of, open_journal
from bioground.cohorts.workers import Pending, Workers, open_workers
from bioground.files.case import Case
from bioground.files.output import Output
from bioground.results import Extraction, Ranking

_CHUNK_CASES, _CHUNK_CHARACTERS = 200, 200_000


def run_cohort(
    job: Job, cases: Iterable[Case], total: int, output: Output[Any], jobs: int, scheduler: str | None
) -> None:
    # Refuses bad options before anything is written.
    prepare(job)(())
    path = output.path
    with (
        open_journal(path) if path and (path.is_file() or not path.exists()) else nullcontext() as journal,
        open_workers(job, jobs, scheduler) as workers,
        nullcontext(lambda _: None) if output.on_terminal else progress.step("Working through cases", total) as advance,
    ):
        chunks = _finished(job, _chunks(cases), workers, journal, advance)
        if output.format in LINE_FORMATS:
            output.write_bytes(chain([job.header()], chunks))
        else:
            from pydantic import TypeAdapter

            reader = TypeAdapter[Any](Extraction if job.verb == "extract" else Ranking)
            output.write(reader.validate_json(line) for chunk in chunks for line in chunk.splitlines())


def _chunks(cases: Iterable[Case]) -> Iterator[list[Case]]:
    chunk, size = [], 0
    for case in cases:
        chunk.append(case)
        size += len(case.text)
        if len(chunk) == _CHUNK_CASES or size > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _finished(
    job: Job, chunks: Iterator[list[Case]], workers: Workers, journal: Journal | None, advance: Callable[[int], object]
) -> Iterator[bytes]:
    waiting: deque[tuple[bytes, int, Pending]] = deque()

    def oldest() -> bytes:
        key, count, pending = waiting.popleft()
        content = pending()
        if journal:
            journal.add(key, content)
        advance(count)
        return content

    resumed = 0
    for chunk in chunks:
        if not journal or (kept := journal.replay(key_of(job, chunk))) is None:
            chunks = chain([chunk], chunks)
            break
        resumed += len(chunk)
        advance(len(chunk))
        yield kept
    if resumed:
        progress.log.warning(f"{resumed:,} results were kept from an interrupted run.")
    for chunk in chunks:
        waiting.append((key_of(job, chunk) if journal else b"", len(chunk), workers.submit(chunk)))
        if len(waiting) >= workers.room():
            yield oldest()
    while waiting:
        yield oldest()
