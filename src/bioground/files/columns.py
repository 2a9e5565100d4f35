"""Finds a table's columns by name, whatever their case or spacing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bioground.errors import InputError

ID_NAMES = (
    "id",
    *(f"{thing} id" for thing in ("case", "note", "patient", "participant", "subject", "record", "sample")),
    *(f"{thing} id" for thing in ("proband", "individual", "study", "document", "doc")),
    *("case", "patient", "participant", "sample", "proband", "individual", "identifier", "mrn"),
)


def squeeze(name: str) -> str:
    # A long cell is no header, and squeezing every note at the top of a table would be slow.
    return re.sub(r"[\W_]+", "", name[:300].casefold())


@dataclass(frozen=True)
class Schema:
    """The columns that a reader wants. `names` lists the headers of each, the most telling one first."""

    names: Mapping[str, Sequence[str]]
    needs_one_of: Sequence[str]
    chosen: Mapping[str, str | None] = field(default_factory=dict)  # the user's own headers, as from --id-column
    sheet: str | None = None

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        return {
            column: [squeeze(own)] if (own := self.chosen.get(column)) else [squeeze(name) for name in names]
            for column, names in self.names.items()
        }

    def match(self, header: Iterable[str]) -> dict[str, str]:
        """The header that serves as each column."""
        headers = {squeeze(name): name for name in header}
        taken = {squeeze(own) for own in self.chosen.values() if own}
        found = {}
        for column, keys in self._keys.items():
            free = (key for key in keys if key in headers and (key not in taken or self.chosen.get(column)))
            if key := next(free, None):
                found[column] = headers[key]
        return found

    def fit(self, header: Iterable[str]) -> int:
        """How many columns a row would name as a header; 0 if it lacks what is needed."""
        found = self.match(header)
        return len(found) if found.keys() & set(self.needs_one_of) else 0

    def require(self, header: Sequence[str], file: str, row: int | None = None) -> dict[str, str]:
        found = self.match(header)
        seen = ", ".join(repr(name[:30]) for name in header[:12] if name) or "none"
        for column, own in self.chosen.items():
            if own and column not in found:
                raise InputError(f"there is no column {own!r}; the columns are {seen}", file, row)
        if not self.fit(header):
            wanted = " or ".join(f"`{self.names[column][0]}`" for column in self.needs_one_of)
            hint = next((f", or name yours with {_flag(c)}" for c in self.needs_one_of if c in self.chosen), "")
            raise InputError(f"there is no {wanted} column; the columns are {seen}. Rename one{hint}", file, row)
        keys = [squeeze(name) for name in header]
        for name in found.values():
            if keys.count(squeeze(name)) > 1:
                raise InputError(f"two columns are named {name!r}; rename or remove one", file, row)
        return found

    def rivals(self, header: Sequence[str]) -> dict[str, list[str]]:
        """For each needed column that was found by a synonym, the other headers that could have served."""
        found = self.match(header)
        rivals = {
            found[column]: [h for h in header if squeeze(h) in self._keys[column] and h not in found.values()]
            for column in self.needs_one_of
            if column in found and squeeze(found[column]) != self._keys[column][0]
        }
        return {used: others for used, others in rivals.items() if others}


def _flag(column: str) -> str:
    return f"--{column.replace('_', '-')}-column"
