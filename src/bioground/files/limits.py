"""Limits on what is read, far above real use. docs/files.md lists them."""

import zipfile
from typing import TYPE_CHECKING

from bioground.errors import InputError

if TYPE_CHECKING:
    from bioground.files.inputs import InputFile

LONGEST_DOCUMENT = 50_000_000  # characters, also of a table's row
LARGEST_PAPER = 500_000_000  # bytes
MOST_EXPANSION = 200  # times, for an archive that gives more than...
SMALL_WHEN_UNPACKED = 100_000_000  # ...this many bytes


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    if unpacked > max(SMALL_WHEN_UNPACKED, MOST_EXPANSION * packed):
        raise InputError(f"the archive unpacks to over {MOST_EXPANSION} times its size, which no real file does", name)


def check_archive(file: "InputFile") -> None:
    """Python never reads more from a zip file than its directory states."""
    with zipfile.ZipFile(file.path) as archive:
        check_expansion(file.path.stat().st_size, sum(entry.file_size for entry in archive.infolist()), file.name)
