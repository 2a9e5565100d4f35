"""Chooses the format of a command's results and the place they go to."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, Generic, TextIO, TypeVar

from bioground.atomic import replacing
from bioground.errors import InputError

T = TypeVar("T")
Writer = Callable[[Iterable[T], BinaryIO], None]

_FORMAT_OF_SUFFIX = {
    ".htm": "html",
    ".ndjson": "jsonl",
    ".txt": "tsv",
    ".tab": "tsv",
    ".sssom.tsv": "sssom",
    ".phenopacket.json": "phenopacket",
    ".associated_gene_list": "phen2gene",
}
# Formats that describe one case, and so can be written to a folder with a file for each.
_SUFFIX_IN_FOLDER = {"phenopacket": ".json", "phen2gene": ".associated_gene_list", "html": ".html", "md": ".md"}


class Output(Generic[T]):
    """Checks the user's choices when it is made, which should be before the work starts."""

    def __init__(
        self,
        writers: Mapping[str, Writer[T]],
        wanted: str | None,
        target: str | None,
        inputs: Iterable[str | Path | None] | None = None,
    ) -> None:
        self.path = None if target in (None, "-") else Path(str(target))
        self.is_folder = self.path is not None and (self.path.is_dir() or str(target).endswith(("/", "\\")))
        self.format = wanted.lower() if wanted else self._inferred_format()
        if self.format not in writers:
            cause = f"{wanted!r} is not a format" if wanted else f"the format of {target} is not clear from its name"
            raise InputError(f"{cause}; use --format with one of {', '.join(writers)}")
        if self.is_folder and self.format not in _SUFFIX_IN_FOLDER:
            raise InputError(f"is a folder, but {self.format} results go into one file", target)
        if self.path and not self.is_folder and not self.path.parent.is_dir():
            raise InputError("its folder does not exist", target)
        if self.format in ("xlsx", "parquet") and self.on_terminal:
            raise InputError(f"this format cannot be shown on a terminal; add -o FILE.{self.format}")
        if self.path and self.path.is_file() and any(_same_file(self.path, name) for name in inputs or ()):
            raise InputError("is an input too, and would be overwritten; choose another name for -o", target)
        self._writer = writers[self.format]

    @property
    def on_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def write(self, results: Iterable[T]) -> None:
        if self.path and self.is_folder:
            self._write_each(results, self.path)
        else:
            with self._opened() as file:
                self._writer(results, file)

    def write_bytes(self, pieces: Iterable[bytes]) -> None:
        """For results that are already in the format."""
        with self._opened() as file:
            file.writelines(pieces)

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        with replacing(self.path) if self.path else nullcontext(sys.stdout.buffer) as file:
            yield file
            file.flush()

    def _write_each(self, results: Iterable[T], folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        taken: set[str] = set()
        for result in results:
            name = stem = (
                re.sub(r"[^\w.-]", "_", getattr(result, "id", "")).lstrip(".").encode()[:150].decode(errors="ignore")
                or "_"
            )
            copy = 1
            while name.casefold() in taken:
                copy += 1
                name = f"{stem}_{copy}"
            taken.add(name.casefold())
            with replacing(folder / (name + _SUFFIX_IN_FOLDER[self.format])) as file:
                self._writer([result], file)

    def _inferred_format(self) -> str:
        if self.path is None:
            return "table" if self.on_terminal else "tsv"
        name = self.path.name.lower()
        known = (chosen for suffix, chosen in _FORMAT_OF_SUFFIX.items() if name.endswith(suffix))
        return next(known, self.path.suffix.lower().lstrip("."))


def _same_file(path: Path, other: str | Path | None) -> bool:
    return other is not None and Path(other).is_file() and path.samefile(other)


@contextmanager
def as_text(file: BinaryIO) -> Iterator[TextIO]:
    """Write text to a binary file, and leave it open."""
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        yield text
    finally:
        text.detach()
