"""Finished chunks, kept beside the result file until the run ends, so that an interrupted run goes on.

A chunk is a line with its key, its size and its checksum, and then its bytes.
"""

import hashlib
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from bioground.atomic import remove_leftovers
from bioground.cohorts.job import Job
from bioground.errors import InputError
from bioground.files.case import Case

_FORMAT = b"bioground resume 1\n"


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def replay(self, key: bytes) -> bytes | None:
        """The next chunk, if it has this key and is whole. If not, it and all later ones are dropped."""
        start = self._file.tell()
        match self._file.readline(200).split():
            case [stored, size, checksum] if stored == key and size.isdigit():
                content = self._file.read(int(size))
                if checksum == b"%d" % zlib.crc32(content):
                    return content
        self._file.seek(start)
        self._file.truncate()
        return None

    def add(self, key: bytes, content: bytes) -> None:
        self._file.write(b"%b %d %d\n%b" % (key, len(content), zlib.crc32(content), content))
        self._file.flush()


def key_of(job: Job, cases: Sequence[Case]) -> bytes:
    return _digest(_job_key(job) + repr(cases).encode())


@lru_cache(maxsize=1)
def _job_key(job: Job) -> bytes:
    return _digest(repr(job).encode())


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=16).hexdigest().encode()


@contextmanager
def open_journal(target: Path) -> Iterator[Journal]:
    path = target.with_name(f"{target.name}.resume")
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        if hasattr(os, "lockf"):
            try:
                os.lockf(file.fileno(), os.F_TLOCK, 0)
            except (BlockingIOError, PermissionError):
                raise InputError("another run is writing this file", target) from None
            except OSError:
                pass  # some network file systems have no locks
        start = file.read(len(_FORMAT))
        if not start:
            file.write(_FORMAT)
        elif start != _FORMAT:
            raise InputError("this is not a resume file that this version reads; move it away", path)
        remove_leftovers(target)
        yield Journal(file)
    path.unlink()
