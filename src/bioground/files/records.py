"""Reads participants' answers: a REDCap export with codes or labels, or a plain table, wide or long."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bioground import progress
from bioground.decoding import printable
from bioground.errors import InputError
from bioground.files.cases import SEX_NAMES
from bioground.files.columns import ID_NAMES, Schema, squeeze
from bioground.files.inputs import InputFile
from bioground.files.question import Question
from bioground.files.tables import Row, read_table

_LONG_FORM = {
    "item": ("field name", "question id", "question", "item", "variable"),
    "answer": ("answer", "response", "value"),
}
_UNTICKED = {"", "0", "unchecked", "unticked", "no", "n", "false", "na", "n/a"}
_TICKED = {"1", "checked", "ticked", "yes", "y", "true", "x", "✓"}


@dataclass(frozen=True, slots=True)
class Record:
    """One row. A checkbox answers "Checked" or "Unchecked", however the file spells it."""

    row: Row
    participant: str
    answers: dict[int, str]  # by the item's position in the survey; none is empty
    sex: tuple[int | None, str]  # its item, if it has one, and the answer


class RecordReader:
    def __init__(self, items: Sequence[Question], id_column: str | None, sheet: str | None) -> None:
        self._items = items
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._options_of: dict[str, list[int]] = defaultdict(list)  # by a checkbox question's id, and by its text
        for number, item in enumerate(items):
            self._by_id[item.id.casefold()].append(number)
            self._by_text[_text_key(item.text)].append(number)
            if item.type == "checkbox":
                for key in {item.id.rpartition("___")[0].casefold(), _text_key(item.text.rpartition(" - ")[0])} - {""}:
                    self._options_of[key].append(number)
        # The first field of a REDCap project identifies its records, whatever it is called.
        first = [
            name for item in items[:1] if item.type in ("text", "identifier", "number") for name in (item.id, item.text)
        ]
        first = first if any(re.search(r"id\b|number|code|record", name, re.IGNORECASE) for name in first) else []
        names = {"id": [*first, *ID_NAMES], "sex": SEX_NAMES, **_LONG_FORM}
        self._schema = _RecordSchema(names, ["id"], {"id": id_column}, sheet, self)
        self.seen: set[int] = set()  # the items that have a column

    def read(self, file: InputFile) -> Iterator[Record]:
        header: list[str] = []
        columns: dict[str, list[int]] = {}
        for count, row in enumerate(read_table(file, self._schema), 1):
            if _is_long(row.headers):
                cells = {row.text("item"): row.cells.get(row.headers["answer"])}
                columns = self.columns(list(cells))
            else:
                cells = dict(row.cells)
                if list(cells) != header:
                    header, columns = list(cells), self.columns(list(cells))
            self.seen.update(number for numbers in columns.values() for number in numbers)
            answers = {n: a for name, numbers in columns.items() for n, a in self._answers(numbers, cells[name], name)}
            sex_header = next((name for name in cells if squeeze(name) in _SEX_KEYS), "")
            sex = next(iter(columns.get(sex_header, ())), None), _as_text(cells.get(sex_header))
            if "id" in row.headers and not row.text("id"):
                raise row.error(f"`{row.headers['id']}` is empty, so its answers belong to no one")
            if row.text("id").casefold() in ("total", "totals", "sum", "mean", "average"):
                progress.log.warning(
                    f"{file.name}, row {row.number}: {row.text('id')!r} is no participant, and is skipped."
                )
                continue
            yield Record(row, row.text("id") or f"{file.stem}:{count}", dict(sorted(answers.items())), sex)

    def columns(self, header: Sequence[str], quiet: bool = False) -> dict[str, list[int]]:
        """The item of each column, or the options of a checkbox question that has one column for all."""
        columns: dict[str, list[int]] = {}
        alike = defaultdict(list)
        for name in header:
            if numbers := self._by_id.get(name.strip().casefold()):
                if len(numbers) > 1 and not quiet:
                    raise InputError(f"the mapping has {len(numbers)} rows with the id {name!r}; give each its own")
                columns[name] = numbers
            elif _text_key(name) in self._by_text:
                alike[_text_key(name)].append(name)
            elif numbers := self._options_of.get(name.strip().casefold()) or self._options_of.get(_text_key(name)):
                columns[name] = numbers
        for key, names in alike.items():
            if len(names) == len(self._by_text[key]):  # an export keeps the order of the survey
                columns |= {name: [number] for name, number in zip(names, self._by_text[key], strict=True)}
            elif not quiet:
                progress.log.warning(
                    f"{names[0]!r} is not read: several questions have those words. Use ids as headers."
                )
        return columns

    def _answers(self, numbers: list[int], cell: object, header: str) -> Iterator[tuple[int, str]]:
        text = _as_text(cell)
        first = self._items[numbers[0]]
        is_own_column = header.strip().casefold() == first.id.casefold() or _text_key(header) == _text_key(first.text)
        for number in numbers if text else ():
            item = self._items[number]
            if item.type != "checkbox":
                yield number, text
                continue
            label, code = item.text.rpartition(" - ")[2], item.id.rpartition("___")[2]
            if not is_own_column:
                listed = (
                    re.search(rf"(^|[,;|])\s*{re.escape(name)}\s*($|[,;|])", text, re.IGNORECASE)
                    for name in (label, code)
                )
                yield number, "Checked" if any(listed) else "Unchecked"
            elif text.casefold() in _TICKED or text.casefold() == label.casefold():
                yield number, "Checked"
            else:
                yield number, "Unchecked" if text.casefold() in _UNTICKED else text


@dataclass(frozen=True)
class _RecordSchema(Schema):
    """The header is the row that names most of the survey's items."""

    reader: RecordReader | None = None

    def fit(self, header: Iterable[str]) -> int:
        assert self.reader
        header = list(header)
        found = self.match(header)
        items = 2 if _is_long(found) else len(self.reader.columns(header, quiet=True))
        return items and items + len(found)

    def require(self, header: Sequence[str], file: str, row: int | None = None) -> dict[str, str]:
        if not self.fit(header):
            seen = ", ".join(map(repr, header[:8]))
            raise InputError(f"no column is named after an id or a question of the mapping; it has {seen}", file, row)
        found = self.match(header)
        if "id" in found or self.chosen["id"]:
            return super().require(header, file, row)
        if _is_long(found) or "redcap_event_name" in header or "redcap_repeat_instance" in header:
            raise InputError("participants have several rows, but there is no id column; use --id-column", file, row)
        progress.log.warning(f"{file} has no id column, so each row is a participant. Name one with --id-column.")
        return found


_SEX_KEYS = {squeeze(name) for name in SEX_NAMES}


def _is_long(headers: Mapping[str, str]) -> bool:
    return "item" in headers and "answer" in headers


def _as_text(cell: object) -> str:
    text = "; ".join(map(str, cell)) if isinstance(cell, list) else "" if cell is None else str(cell)
    text = unicodedata.normalize("NFKC", text) if text.isdigit() else text
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", printable(text).strip())  # pandas writes 1 as 1.0


def _text_key(text: str) -> str:
    """The same for a question and for its header in an export with labels."""
    return re.sub(r"\(choice=|\(column \d+\)$|\[[a-z0-9_:-]+\](?:'s)?|</?\w+[^<>]*>|[\W_]", "", text.casefold())
