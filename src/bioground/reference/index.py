"""The compiled index: slow results kept on disk in files that load in milliseconds.

A part is a dictionary of NumPy arrays and plain Python values. Its file holds a checksum, the plain values in
`marshal` form (which, unlike pickle, runs no code on loading) and then the arrays, which are mapped into memory.
"""

import hashlib
import marshal
import mmap
import struct
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from bioground import progress
from bioground.atomic import replacing
from bioground.home import index_folder

Part = dict[str, Any]

_HEADER = struct.Struct("<8sIQ")  # magic, CRC-32 of all that follows, size of the plain values
_MAGIC = b"BIOGRND1"
_ALIGNMENT = 64
_KEEP_SECONDS = 30 * 24 * 3600


def fingerprint(data: Iterable[Path], recipe: Iterable[Path]) -> str:
    """Name a part after what it is made from, so that a change to the data or the code makes a new one."""
    digest = hashlib.blake2b(f"{sys.version_info[:2]} {sys.byteorder}".encode(), digest_size=10)
    for path in data:  # too large to read at every start
        status = path.stat()
        digest.update(f"{path.resolve()} {status.st_size} {status.st_mtime_ns}".encode(errors="replace"))
    for path in recipe:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def load_or_build(name: str, key: str, build: Callable[[], Part], description: str) -> Part:
    path = index_folder() / f"{name}-{key}.bin"
    if (part := _load(path)) is not None:
        return part

    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_name(f"{name}.lock"))
        lock.acquire()
    except OSError as error:
        _warn_not_saved(path, error)
        with progress.step(description):
            return build()
    try:
        if (part := _load(path)) is not None:  # another process built it while we waited
            return part
        if path.exists():
            progress.log.warning(f"The index file {path} is damaged, and is built again.")
        with progress.step(description):
            part = build()
        try:
            _save(path, part)
        except OSError as error:
            _warn_not_saved(path, error)
        _remove_old(path.parent, name)
        return part
    finally:
        lock.release()


def _warn_not_saved(path: Path, error: OSError) -> None:
    progress.log.warning(
        f"The index cannot be saved in {path.parent} ({error.strerror}), so each start will be slow. "
        "Set BIOGROUND_HOME to a folder that you can write to."
    )


def _remove_old(folder: Path, name: str) -> None:
    # Recent ones stay: they may serve another release or another installation.
    for path in folder.glob(f"{name}-*.bin"):
        with suppress(OSError):
            status = path.stat()
            if time.time() - max(status.st_atime, status.st_mtime) > _KEEP_SECONDS:
                path.unlink()


def _padding(size: int) -> int:
    return -size % _ALIGNMENT


def _save(path: Path, part: Part) -> None:
    arrays = {key: np.ascontiguousarray(value) for key, value in part.items() if isinstance(value, np.ndarray)}
    layout = {key: (array.dtype.str, array.shape) for key, array in arrays.items()}
    plain = marshal.dumps((layout, {key: value for key, value in part.items() if key not in arrays}))
    pieces = [plain, bytes(_padding(_HEADER.size + len(plain)))]
    for array in arrays.values():
        pieces += [array.tobytes(), bytes(_padding(array.nbytes))]
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    with replacing(path) as file:
        file.writelines([_HEADER.pack(_MAGIC, checksum, len(plain)), *pieces])


def _load(path: Path) -> Part | None:
    """The part in `path`, or None if it is missing or damaged."""
    try:
        with path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        magic, checksum, size = _HEADER.unpack_from(content)
        if magic != _MAGIC or zlib.crc32(content[_HEADER.size :]) != checksum:
            return None
        offset = _HEADER.size + size
        layout, plain = marshal.loads(content[_HEADER.size : offset])
        part: Part = plain
        for key, (dtype, shape) in layout.items():
            offset += _padding(offset)
            part[key] = np.frombuffer(content, dtype, int(np.prod(shape)), offset).reshape(shape)
            offset += part[key].nbytes
    except (OSError, ValueError, EOFError, struct.error):
        return None
    return part
