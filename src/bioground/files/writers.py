"""The formats that every command offers."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, Generic, TypeVar

import orjson

from bioground import progress
from bioground.errors import InputError
from bioground.files.formulas import guard
from bioground.files.html import render
from bioground.files.output import Writer, as_text

T = TypeVar("T")
Cell = str | int | float | None

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_LENGTH = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True)
class Layout(Generic[T]):
    """How results lie in a flat table. Each result gives at least one row."""

    title: str
    columns: Sequence[str]
    rows_of: Callable[[T], Iterable[Sequence[Cell]]]

    def rows(self, results: Iterable[T]) -> Iterator[Sequence[Cell]]:
        return (row for result in results for row in self.rows_of(result))


def flat(value: object) -> Cell:
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    return int(value) if isinstance(value, bool) else value if isinstance(value, int | float | None) else str(value)


def common_writers(layout: Layout[T]) -> dict[str, Writer[T]]:
    return {
        "tsv": partial(write_delimited, layout, "\t"),
        "csv": partial(write_delimited, layout, ","),
        "jsonl": _write_json_lines,
        "json": _write_json,
        "xlsx": partial(_write_workbook, layout),
        "html": partial(_write_page, layout),
    }


def write_delimited(layout: Layout[T], separator: str, results: Iterable[T], file: BinaryIO) -> None:
    with as_text(file) as text:
        # With "\r\n" as its line end, csv quotes a cell that holds either character; ours is put back after.
        table = csv.writer(_UnixLines(text.write), delimiter=separator)
        table.writerow(map(guard, layout.columns))
        table.writerows(
            [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in layout.rows(results)
        )


@dataclass(frozen=True)
class _UnixLines:
    emit: Callable[[str], int]

    def write(self, line: str) -> int:
        return self.emit(line[:-2] + "\n")


def _write_json_lines(results: Iterable[Any], file: BinaryIO) -> None:
    file.writelines(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE) for result in results)


def _write_json(results: Iterable[Any], file: BinaryIO) -> None:
    file.write(b"[")
    for number, result in enumerate(results):
        file.write((b",\n" if number else b"\n") + orjson.dumps(result, option=orjson.OPT_INDENT_2))
    file.write(b"\n]\n")


def _write_page(layout: Layout[T], results: Iterable[T], file: BinaryIO) -> None:
    render("table.html", file, title=layout.title, columns=layout.columns, rows=layout.rows(results))


def _write_workbook(layout: Layout[T], results: Iterable[T], file: BinaryIO) -> None:
    write_sheets([(layout, results)], file)


def write_sheets(sheets: Iterable[tuple[Layout[Any], Iterable[Any]]], file: BinaryIO) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for layout, results in sheets:
        _fill_sheet(book.create_sheet(layout.title), layout, results)
    book.save(file)


def _fill_sheet(sheet: Any, layout: Layout[T], results: Iterable[T]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    for position, name in enumerate(layout.columns, 1):
        sheet.column_dimensions[get_column_letter(position)].width = min(max(len(name) + 4, 18), 50)

    def cell(value: Cell, heading: bool = False) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > _EXCEL_CELL_LENGTH:
            progress.log.warning("A cell was cut to the 32,767 characters that Excel allows; TSV keeps it whole.")
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", value))
        text.data_type = "s"  # never a formula, whatever it starts with
        if heading:
            text.font = Font(bold=True)
        return text

    try:
        sheet.append([cell(name, heading=True) for name in layout.columns])
        for number, row in enumerate(layout.rows(results), 2):
            if number > _EXCEL_ROWS:
                raise InputError(f"the results have more than Excel's {_EXCEL_ROWS:,} rows; choose another format")
            sheet.append([cell(value) for value in row])
    except BaseException:
        sheet.close()  # or openpyxl complains at exit about its half-written file
        raise
