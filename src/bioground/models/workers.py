"""Runs work that mostly waits, on many items at once."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

_LOOK_AHEAD = 16  # items for each worker, so that a slow one does not hold up the rest


def in_order(work: Callable[[T], U], items: Iterable[T], workers: int) -> Iterator[U]:
    """Unlike `ThreadPoolExecutor.map`, it reads the items as it goes, and Ctrl-C does not wait for the workers."""
    jobs: queue.SimpleQueue[tuple[Future[U], T] | None] = queue.SimpleQueue()
    pending: deque[Future[U]] = deque()

    def serve() -> None:
        while job := jobs.get():
            future, item = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(item))
                except BaseException as error:
                    future.set_exception(error)

    started = 0
    try:
        for item in items:
            if started < workers:
                threading.Thread(target=serve, daemon=True).start()
                started += 1
            pending.append(Future())
            jobs.put((pending[-1], item))
            while pending and (pending[0].done() or len(pending) >= workers * _LOOK_AHEAD):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        for _ in range(started):
            jobs.put(None)
