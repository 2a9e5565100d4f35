"""Progress and warnings, which go to standard error."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bioground import progress

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Keep users' text from steering the terminal."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    """Says each thing once, although the input is read more than once."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[int] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if hash(message) not in self._said:
            self._said.add(hash(message))
            say(
                f"Warning: {message}" if record.levelno >= logging.WARNING and not hasattr(record, "plain") else message
            )


@contextmanager
def _display(description: str, total: int | None) -> Iterator[progress.Advance]:
    if not sys.stderr.isatty():
        say(f"{description} ...")
        yield lambda amount: None
        return
    from rich import progress as bars
    from rich.console import Console

    counted = [bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()] if total else []
    columns = [bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), *counted]
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(description, total=total)
        yield lambda amount: display.advance(task, amount)


def start() -> None:
    progress.log.handlers = [_Messages()]
    progress.log.propagate = False
    progress.log.setLevel(logging.WARNING)
    progress.show_with(_display)


def set_verbose(wanted: bool) -> None:
    if wanted:
        progress.log.setLevel(logging.INFO)
