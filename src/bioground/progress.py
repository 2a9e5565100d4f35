"""Tells the user about slow work. Silent unless a front end installs a display."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

log = logging.getLogger("bioground")

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _log_only(description: str, total: int | None) -> Iterator[Advance]:
    log.info(description)
    yield lambda amount: None


_display: Display = _log_only


def show_with(display: Display) -> None:
    global _display
    _display = display


def step(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Wrap slow work; call the yielded function with each amount of `total` that is done."""
    return _display(description, total)


def tell(message: str) -> None:
    """For what the user should see, although nothing is wrong."""
    log.warning(message, extra={"plain": True})
