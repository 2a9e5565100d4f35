"""Replaces a file in one step, so that no reader ever sees half of it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block ends without an error."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:  # /dev/null or a named pipe must not be renamed over
            yield device
        return
    path = path.resolve()  # write through a link, not over it
    partial = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with partial.open("xb") as file:
            if path.exists():  # a file that was private stays private
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
