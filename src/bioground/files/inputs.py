"""Finds the files behind the names on a command line, and tells what kind each is."""

import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TextIO

from bioground import progress
from bioground.decoding import open_text, printable
from bioground.errors import InputError
from bioground.limits import LONGEST_DOCUMENT, check_length

Kind = Literal["document", "delimited", "json", "xlsx", "parquet", "pdf", "docx", "unknown"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((".txt", ".text", ".md"), "document"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    ".parquet": "parquet",
    ".pdf": "pdf",
    ".docx": "docx",
}


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str  # as the user knows it; differs from `path` for standard input

    @property
    def suffix(self) -> str:
        return _suffix(self.path)

    @property
    def stem(self) -> str:
        return Path(self.name.removesuffix(".gz")).stem

    @cached_property
    def kind(self) -> Kind:
        if self.suffix in _KINDS:
            return _KINDS[self.suffix]
        with self.path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(b"%PDF-"):
            return "pdf"
        if start.startswith(b"PAR1\x15"):
            return "parquet"
        if start.startswith(b"PK\x03\x04") and not self.suffix:
            return "xlsx"
        first = "".join(self.head(200).split())[:2]
        return "json" if first in ('{"', "[{") else "unknown"

    def open(self) -> AbstractContextManager[TextIO]:
        return open_text(self.path, self.name)

    def head(self, size: int) -> str:
        with self.open() as file:
            return file.read(size)

    def read(self) -> str:
        text = self.head(LONGEST_DOCUMENT + 1)
        check_length(len(text), self.name)
        if not text.strip():
            raise InputError("the file is empty", self.name)
        return text


@contextmanager
def input_files(
    names: Sequence[str | os.PathLike[str]], suffixes: Collection[str] = tuple(_KINDS)
) -> Iterator[list[InputFile]]:
    """Expand folders, and keep pipes in private temporary files, so that each input can be read twice."""
    with tempfile.TemporaryDirectory(prefix="bioground-") as spool:
        files = []
        for number, name in enumerate(os.fspath(name) for name in names):
            path, copy = Path(name), Path(spool, str(number))
            if name == "-":
                with copy.open("wb") as target:
                    shutil.copyfileobj(sys.stdin.buffer, target)
                files.append(InputFile(copy, "stdin"))
            elif not os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
                hint = "; to give text itself, use --text" if " " in name else ""
                raise InputError(f"there is no such file or folder{hint}", printable(name[:200]))
            elif path.is_dir():
                files += _files_in(path, suffixes)
            elif path.is_file():
                files.append(InputFile(path, printable(name)))
            else:
                with path.open("rb") as pipe, copy.open("wb") as target:
                    shutil.copyfileobj(pipe, target)
                files.append(InputFile(copy, printable(name)))
        yield files


@contextmanager
def input_file(name: str | os.PathLike[str]) -> Iterator[InputFile]:
    if Path(name).is_dir():
        raise InputError("is a folder; give one file", name)
    with input_files([name]) as (file,):
        yield file


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _files_in(folder: Path, suffixes: Collection[str]) -> list[InputFile]:
    # Hidden files and Office's lock files are never data.
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    files = [InputFile(path, printable(str(path))) for path in paths if _suffix(path) in suffixes]
    if not files:
        raise InputError(f"the folder holds no file of a kind that can be read ({', '.join(suffixes)})", folder)
    for path in paths:
        if _suffix(path) not in suffixes:
            progress.log.warning(f"{printable(str(path))} was skipped: files of this kind are not read.")
    return files
