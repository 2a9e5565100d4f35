"""The one reader of users' tables: CSV, TSV, xlsx, Parquet, JSON and JSON Lines."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from bioground import progress
from bioground.decoding import printable
from bioground.errors import InputError
from bioground.files.columns import Schema
from bioground.files.formulas import unguard
from bioground.files.grids import HEADER_SEARCH_ROWS, grid_rows
from bioground.files.inputs import InputFile
from bioground.files.json_records import Record, json_records
from bioground.files.parquet import parquet_records

_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    number: int  # where an editor shows it
    cells: Mapping[str, Any]  # all of them, under the user's headers
    headers: Mapping[str, str]  # the header that serves as each of the schema's columns

    def raw(self, column: str) -> str:
        """The cell with its white space, so that offsets into it hold. Empty if there is none."""
        return self._as_text(self.cells.get(self.headers.get(column, "\0")), column)

    def text(self, column: str) -> str:
        return self.raw(column).strip()

    def items(self, column: str) -> tuple[str, ...]:
        """A JSON list's items, or the cell as the only item. Placeholders such as NA give none."""
        return tuple([item for item in self.listed(column) if item.lower() not in _MISSING])

    def listed(self, column: str) -> list[str]:
        """Like `items`, where NA may be an answer."""
        value = self.cells.get(self.headers.get(column, "\0"))
        if value is None:
            return []
        return [self._as_text(item, column).strip() for item in (value if isinstance(value, list) else [value])]

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.number)

    def _as_text(self, value: Any, column: str) -> str:
        if isinstance(value, list | dict):
            raise self.error(f"`{self.headers[column]}` holds a list or an object where text is expected")
        return "" if value is None else printable(str(value))


def read_table(file: InputFile, schema: Schema, accept: Callable[[Record], bool] = lambda _: False) -> Iterator[Row]:
    """Yield each row that holds anything. JSON records that `accept` recognises need none of the columns."""
    empty = True
    for row in _json_rows(file, schema, accept) if file.kind in ("json", "parquet") else _grid_rows(file, schema):
        empty = False
        yield row
    if empty:
        raise InputError("the table has no rows", file.name)


def _json_rows(file: InputFile, schema: Schema, accept: Callable[[Record], bool]) -> Iterator[Row]:
    keys: list[str] = []
    headers: dict[str, str] = {}
    first: tuple[int, list[str]] | None = None
    usable = False

    def is_record(record: Record) -> bool:
        # In {"notes": [{...}]}, "notes" is no column but the name of the list.
        return accept(record) or schema.fit(key for key, value in record.items() if not _holds_objects(value)) > 0

    for number, record in parquet_records(file) if file.kind == "parquet" else json_records(file, is_record):
        if not record:
            continue
        if list(record) != keys:
            keys, headers = list(record), schema.match(record)
        if not usable and (accept(record) or schema.fit(keys)):
            usable = accept(record) or bool(schema.require(keys, file.name, number))
        first = first or (number, keys)
        yield Row(file.name, number, record, headers)
    # Writers often leave out empty fields, so one record may lack a column, but not all of them.
    if first and not usable:
        schema.require(first[1], file.name, first[0])


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _grid_rows(file: InputFile, schema: Schema) -> Iterator[Row]:
    lines = grid_rows(file, schema.fit, schema.sheet)
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if not top:
        raise InputError("the file is empty", file.name)
    # Whatever stands above the best header is a title.
    position = max(range(len(top)), key=lambda n: schema.fit(top[n][1]))
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in top[: position + 1]]
    if schema.fit(top[position][1]) == 1 and max(filled[:-1], default=0) >= max(filled[-1], 3):
        position = filled.index(max(filled))  # a title is never that wide; a row of data had one header's word
    header_number, header = top[position][0], [name.strip() for name in top[position][1]]
    headers = schema.require(header, file.name, header_number)
    for used, others in schema.rivals(header).items():
        progress.log.warning(f"{file.name}: the column {used!r} was read, not {', '.join(map(repr, others))}.")
    names = _distinct(header)
    for number, cells in chain(top[position + 1 :], lines):
        if [cell.strip() for cell in cells] == header:  # repeated where files were joined
            continue
        if file.kind != "xlsx":
            if any(cell.strip() for cell in cells[len(header) :]):
                cause = f"has {len(cells)} cells but the header has {len(header)}; quote cells that hold the separator"
                raise InputError(cause, file.name, number)
            cells = list(map(unguard, cells))
        yield Row(file.name, number, dict(zip(names, chain(cells, [""] * len(names)), strict=False)), headers)


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        names[f"{name} (column {position})".strip() if not name or name in names else name] = None
    return list(names)
