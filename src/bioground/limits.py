"""Limits on what is read, far above real use. docs/files.md lists them."""

from pathlib import Path

from bioground.errors import InputError

LONGEST_DOCUMENT = 50_000_000  # characters, also of a table's row
LARGEST_PAPER = 500_000_000  # bytes
MOST_EXPANSION = 200  # times, for an archive that gives more than...
SMALL_WHEN_UNPACKED = 100_000_000  # ...this many bytes


def check_length(characters: int, name: str, row: int | None = None) -> None:
    if characters > LONGEST_DOCUMENT:
        raise InputError(f"it has over {LONGEST_DOCUMENT:,} characters, the limit for one text or row", name, row)


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    if unpacked > max(SMALL_WHEN_UNPACKED, MOST_EXPANSION * packed):
        raise InputError(f"the archive unpacks to over {MOST_EXPANSION} times its size, which no real file does", name)


def check_archive(path: Path, name: str) -> None:
    """Python never reads more from a zip file than its directory states."""
    import zipfile

    with zipfile.ZipFile(path) as archive:
        check_expansion(path.stat().st_size, sum(entry.file_size for entry in archive.infolist()), name)
