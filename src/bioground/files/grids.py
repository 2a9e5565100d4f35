"""Reads CSV, TSV and xlsx files as numbered rows of text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from bioground import progress
from bioground.errors import InputError
from bioground.files.inputs import InputFile
from bioground.limits import check_archive, check_length

Line = tuple[int, list[str]]
Fit = Callable[[Sequence[str]], int]  # how well a row would serve as the header

HEADER_SEARCH_ROWS = 30
_HEAD_SIZE = 1 << 20
_NO_ROW = re.compile(r"\s*(?:```\w*\s*)?")  # empty, or the fence around a table that was copied from a chat
_SEPARATORS = "\t,;|"

csv.field_size_limit(2**31 - 1)  # a cell may be a whole clinical record


def grid_rows(file: InputFile, fit: Fit, sheet: str | None = None) -> Iterator[Line]:
    """The rows that hold anything, numbered as an editor shows them."""
    rows = _sheet_rows(file, fit, sheet) if file.kind == "xlsx" else _delimited_rows(file, fit)
    return ((number, cells) for number, cells in rows if not _NO_ROW.fullmatch("".join(cells)))


def find_header(file: InputFile, fit: Fit) -> tuple[str, list[str]]:
    """The separator under which the top of a text file holds the best header, and that header."""
    head = file.head(_HEAD_SIZE)
    headers = {}
    for separator in _SEPARATORS:
        rows = (row for row in csv.reader(io.StringIO(head, newline=""), delimiter=separator) if any(row))
        headers[separator] = max(islice(rows, HEADER_SEARCH_ROWS), key=fit, default=[])
    usual = "," if file.suffix == ".csv" else "\t"
    return max(headers.items(), key=lambda item: (fit(item[1]), len(item[1]), item[0] == usual))


def _delimited_rows(file: InputFile, fit: Fit) -> Iterator[Line]:
    separator, header = find_header(file, fit)
    lone_column = len(header) == 1 and fit(header) > 0  # then a separator in a cell needs no quotes
    quoted = separator != "\t" or not _has_bare_quotes(file)
    with file.open() as text:
        # Strict, because a quote that is never closed would otherwise swallow the next patients' rows.
        reader = csv.reader(
            text, delimiter=separator, strict=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        )
        number = 1
        try:
            for cells in reader:
                check_length(sum(map(len, cells)), file.name, number)
                yield number, [separator.join(cells)] if lone_column else cells
                number = reader.line_num + 1
        except csv.Error as error:
            cause = 'a quote (") is out of place or never closed; write quotes inside a cell as ""'
            raise InputError(f"{cause} ({error})", file.name, number) from None


def _has_bare_quotes(file: InputFile) -> bool:
    """Many programs write TSV with no quoting at all: it breaks CSV's rules, but each line is a whole row."""
    with file.open() as text:
        try:
            for _ in csv.reader(text, delimiter="\t", strict=True):
                pass
        except csv.Error:
            text.seek(0)
            return len({line.count("\t") for line in text if line.strip()}) == 1
    return False


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    import openpyxl

    try:
        check_archive(file.path, file.name)
        with file.path.open("rb") as stream, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that we do not read
            yield openpyxl.load_workbook(stream, read_only=True, data_only=True)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, OSError, ValueError, TypeError):
        cause = "is empty" if not file.path.stat().st_size else "is damaged, has a password or is not an xlsx workbook"
        raise InputError(f"the file {cause}", file.name) from None


def _sheet_rows(file: InputFile, fit: Fit, name: str | None) -> Iterator[Line]:
    with _workbook(file) as book:
        sheets = [s for s in book.worksheets if (s.title == name if name else s.sheet_state == "visible")]
        if not sheets:
            raise InputError(f"there is no sheet {name!r}; the sheets are {', '.join(book.sheetnames)}", file.name)
        fits = [max((fit(cells) for _, cells in islice(_cells(s), HEADER_SEARCH_ROWS)), default=0) for s in sheets]
        chosen = sheets[fits.index(max(fits))]
        if others := [s.title for s, its_fit in zip(sheets, fits, strict=True) if its_fit and s is not chosen]:
            progress.log.warning(
                f"{file.name}: only the sheet {chosen.title!r} was read, not {', '.join(map(repr, others))}. "
                "Choose another with --sheet."
            )
        yield from _cells(chosen)


def _cells(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs record the wrong size, which would hide rows
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [_as_typed(cell) for cell in row]


def _as_typed(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return str(value)
