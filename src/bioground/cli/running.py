"""What the commands that work through cases have in common."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import typer

from bioground import progress
from bioground.errors import InputError
from bioground.files.case import Case
from bioground.files.cases import Cases, open_cases
from bioground.files.columns import Schema

T = TypeVar("T")


@contextmanager
def given_cases(inputs: list[str] | None, typed: Case | None, schema: Schema) -> Iterator[Cases | list[Case]]:
    """The cases in the files, or the one typed on the command line. Ends with status 1 if a file was unreadable."""
    if typed and inputs:
        raise InputError(f"give files or a case on the command line, not both (quote words with spaces: {inputs[0]!r})")
    if typed:
        yield [typed]
        return
    if not inputs and sys.stdin.isatty():
        raise InputError("there is nothing to read; give a file, a folder or --text")
    with open_cases(inputs or ["-"], schema) as cases:
        yield cases
    if cases.unreadable_files:
        raise typer.Exit(1)


def with_progress(
    results: Iterable[T], description: str, total: int, on_terminal: bool, fewest: int = 1000
) -> Iterator[T]:
    if on_terminal or total < fewest:  # results that scroll by are progress enough
        yield from results
        return
    with progress.step(description, total) as advance:
        for result in results:
            yield result
            advance(1)


class Watched(Generic[T]):
    """Passes results on, and notes whether any failed."""

    def __init__(self, results: Iterable[T], has_failed: Callable[[T], bool]) -> None:
        self._results, self._has_failed, self.failed = results, has_failed, False

    def __iter__(self) -> Iterator[T]:
        for result in self._results:
            self.failed |= self._has_failed(result)
            yield result


def warn(case_id: str, problems: Iterable[str]) -> None:
    """For formats that have no place for a result's problems."""
    for problem in problems:
        progress.log.warning(f"{case_id}: {problem}")
