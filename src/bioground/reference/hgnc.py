"""HGNC's gene symbols: approved, previous and alias."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from bioground.decoding import open_text
from bioground.errors import InputError
from bioground.reference.index import Part

# The complete set's names first, then those of HGNC's custom downloads.
_COLUMNS = {
    "symbol": ("symbol", "approvedsymbol"),
    "previous": ("prevsymbol", "previoussymbols", "previoussymbol"),
    "alias": ("aliassymbol", "aliassymbols"),
    "hgnc": ("hgncid",),
    "ncbi": ("entrezid", "ncbigeneid", "ncbigeneidsuppliedbyncbi"),
    "ensembl": ("ensemblgeneid", "ensemblidsuppliedbyensembl"),
    "status": ("status",),
}

Kind = Literal["approved", "id", "previous", "alias", "unknown"]


@dataclass(frozen=True, slots=True)
class SymbolMatch:
    """The approved symbols that a name may stand for, and the kind of name it is."""

    kind: Kind
    symbols: tuple[str, ...]

    @property
    def symbol(self) -> str | None:
        """None if the name is unknown or ambiguous."""
        return self.symbols[0] if len(self.symbols) == 1 else None


class Hgnc:
    def __init__(self, part: Part) -> None:
        self._part = part
        self.symbols: list[str] = part["symbol"].split("\n")

    def resolve(self, name: str) -> SymbolMatch:
        """An approved symbol wins over a previous one, and that over an alias. Letter case does not count."""
        key = name.strip().upper()
        if key in self._approved:
            return SymbolMatch("approved", (self._approved[key],))
        key = re.sub(r"^NCBIGENE:|(?<=^ENSG\d{11})\.\d+$", "", key)
        for kind, table in self._other_names.items():
            if key in table:
                return SymbolMatch(kind, tuple(table[key]))
        return SymbolMatch("unknown", ())

    def ncbi_id(self, symbol: str) -> str:
        """Empty where HGNC gives none."""
        return self._ncbi_ids.get(symbol, "")

    @cached_property
    def symbol_of_ncbi_id(self) -> dict[str, str]:
        return {ncbi_id: symbol for symbol, ncbi_id in self._ncbi_ids.items() if ncbi_id}

    @cached_property
    def _ncbi_ids(self) -> dict[str, str]:
        return dict(zip(self.symbols, self._part["ncbi"].split("\n"), strict=True))

    @cached_property
    def _approved(self) -> dict[str, str]:
        return {symbol.upper(): symbol for symbol in self.symbols}

    @cached_property
    def _other_names(self) -> dict[Kind, dict[str, list[str]]]:
        return {
            "id": self._symbols_by("hgnc", "ncbi", "ensembl"),
            "previous": self._symbols_by("previous"),
            "alias": self._symbols_by("alias"),
        }

    def _symbols_by(self, *columns: str) -> dict[str, list[str]]:
        table: dict[str, list[str]] = defaultdict(list)
        for column in columns:
            for symbol, names in zip(self.symbols, self._part[column].upper().split("\n"), strict=True):
                for name in set(names.split("|")) if names else ():
                    table[name].append(symbol)
        return table


def compile_hgnc(path: Path) -> Part:
    with open_text(path) as file:
        lines = file.read().splitlines()
    for number, line in enumerate(lines[:20]):
        delimiter = max("\t;,", key=line.count)
        header = [re.sub("[^a-z]", "", name.lower()) for name in line.split(delimiter)]
        if set(header) & set(_COLUMNS["symbol"]):
            rows = [
                dict(zip(header, row, strict=False)) for row in csv.reader(lines[number + 1 :], delimiter=delimiter)
            ]
            break
    else:
        raise InputError("has no `symbol` column; give HGNC's complete set or a custom download", path)

    def cell(row: dict[str, str], column: str) -> str:
        text = next((row[name] for name in _COLUMNS[column] if row.get(name)), "")
        return "|".join(filter(None, (name.strip() for name in re.split("[|,]", text))))

    rows = [row for row in rows if cell(row, "symbol") and "withdrawn" not in cell(row, "status").lower()]
    if not rows:
        raise InputError("holds no genes", path)
    # One string a column loads far faster than 45,000 small ones.
    return {column: "\n".join(cell(row, column) for row in rows) for column in _COLUMNS if column != "status"}
