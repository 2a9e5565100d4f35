"""Where chunks are worked: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from bioground.cohorts.job import Job, prepare, work
from bioground.errors import BiogroundError
from bioground.extras import needs
from bioground.files.case import Case

Pending = Callable[[], bytes]

_CHUNKS_A_WORKER = 3
_SCHEDULER_SECONDS = 20


class Workers(NamedTuple):
    submit: Callable[[Sequence[Case]], Pending]
    room: Callable[[], int]  # how many chunks may be under way, which bounds the memory


def open_workers(job: Job, jobs: int, scheduler: str | None) -> AbstractContextManager[Workers]:
    if scheduler:
        return _cluster(job, scheduler)
    if jobs == 0:
        jobs = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs == 1:
        return nullcontext(Workers(lambda cases: partial(work, job, cases), lambda: 1))
    return _processes(job, jobs)


@contextmanager
def _processes(job: Job, count: int) -> Iterator[Workers]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_process)
    try:
        yield Workers(lambda cases: pool.submit(work, job, cases).result, lambda: _CHUNKS_A_WORKER * count)
    except BrokenExecutor:
        raise BiogroundError("a worker was killed, perhaps for lack of memory; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_process() -> None:
    """Ctrl-C is for the parent to handle, and no worker outlives it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _cluster(job: Job, address: str) -> Iterator[Workers]:
    with needs("cluster"):
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError

    try:
        client = Client(address, timeout=_SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BiogroundError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.run(_check, job)  # a worker that joins later is checked with its first chunk
            yield Workers(
                lambda cases: client.submit(partial(work, job, cases), pure=False).result,
                lambda: _CHUNKS_A_WORKER * max(1, len(client.nthreads())),
            )
        except (KilledWorker, FutureCancelledError) as error:
            raise BiogroundError(f"the cluster gave up: {error}") from None


def _check(job: Job) -> None:
    prepare(job)
