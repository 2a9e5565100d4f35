"""Replaces a file in one step, so that no reader ever sees half of it."""

import glob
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


def remove_leftovers(path: Path) -> None:
    """Delete the partial files of killed runs. Only for a caller that knows that no other is writing `path`."""
    path = path.resolve()
    for partial in path.parent.glob(f".{glob.escape(path.name[:100])}.{'[0-9a-f]' * 8}.part"):
        partial.unlink(missing_ok=True)
