"""Turns a user's file into text, as Excel, Windows and everything else save it."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from bioground.errors import InputError
from bioground.limits import check_expansion

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_BINARY_KINDS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "an RTF document",
}
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK = 1 << 20


@contextmanager
def open_text(path: Path, name: str | None = None) -> Iterator[TextIO]:
    """Open a file, gzipped or not, with its line ends untouched. Errors call it `name`."""
    name = name or str(path)
    try:
        with path.open("rb") as raw:
            zipped = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            stream = cast(BinaryIO, gzip.GzipFile(fileobj=raw)) if zipped else raw
            if zipped:
                _check_gzip(stream, path.stat().st_size, name)
            encoding = _encoding_of(stream, name)
            stream.seek(0)
            yield io.TextIOWrapper(stream, encoding=encoding, newline="")
    except UnicodeDecodeError as error:
        raise InputError(f"the text is not valid {error.encoding}; save it as UTF-8", name) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged ({error})", name) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        if error.filename != str(path):
            raise
        raise InputError(f"cannot be read: {error.strerror}", name) from None


def _check_gzip(stream: BinaryIO, packed: int, name: str) -> None:
    """A gzip file does not state its size reliably, so it is counted as it unpacks."""
    while stream.read(_CHUNK):
        check_expansion(packed, stream.tell(), name)
    stream.seek(0)


def _encoding_of(stream: BinaryIO, name: str) -> str:
    head = stream.read(4096)
    if not head:
        raise InputError("the file is empty", name)
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    for magic, kind in _BINARY_KINDS.items():
        if head.startswith(magic):
            raise InputError(f"this is {kind}, not text; save it as plain text or as a table", name)
    for nuls, rest, encoding in ((head[1::2], head[::2], "utf-16-le"), (head[::2], head[1::2], "utf-16-be")):
        if nuls.count(0) > 0.8 * len(nuls) and rest.count(0) < 0.1 * len(rest):
            return encoding
    if b"\0" in head or len(head.translate(None, _CONTROL_BYTES)) < 0.95 * len(head):
        raise InputError("this is a binary file, not text", name)
    return "utf-8" if _is_utf8(head, stream) else "cp1252"


def _is_utf8(head: bytes, rest: BinaryIO) -> bool:
    # The whole file is read, because the first accented letter may be on its last row.
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        decoder.decode(head)
        while chunk := rest.read(_CHUNK):
            decoder.decode(chunk)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def printable(text: str) -> str:
    """Replace the lone surrogates that JSON and file names allow but UTF-8 does not. Offsets stay the same."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
