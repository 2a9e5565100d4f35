"""Turns the gene names that a user lists into approved symbols."""

import re
from collections.abc import Iterable, Sequence

from bioground.reference.hgnc import Hgnc, SymbolMatch

_SEPARATOR = re.compile(r"[\s,;|/'\"\[\]()]+")
_MOST_LISTED = 30

# Excel turns SEPT9 into 9-Sep, Sep-09 or a whole date.
_MONTHS = {"02": "feb", "03": "mar", "09": "sep", "10": "oct", "12": "dec"}
_GENES_OF_MONTH = {"feb": ["FEB"], "mar": ["MARCH", "MARC"], "sep": ["SEPT", "SEP"], "oct": ["OCT"], "dec": ["DEC"]}
_DATES = [
    re.compile(r"(?P<day>\d\d?)-(?P<month>[a-z]{3})(-\d+)?"),
    re.compile(r"(?P<month>[a-z]{3})-(?P<day>\d\d?)"),
    re.compile(r"\d{4}-(?P<month>\d\d)-(?P<day>\d\d)"),
]


def resolve_genes(hgnc: Hgnc, cells: Iterable[str], problems: list[str]) -> list[str]:
    """The distinct approved symbols, in order. Whatever is replaced or set aside adds to `problems`."""
    symbols, replaced, unknown = [], [], []
    for name in split_names(cells):
        match = hgnc.resolve(name)
        if match.kind == "unknown":
            match = _from_date(hgnc, name)
        if match.symbol:
            symbols.append(match.symbol)
            if match.kind in ("previous", "alias"):
                replaced.append(f"{name} as {match.symbol}")
        elif match.symbols:
            problems.append(
                f"{name} may mean {' or '.join(match.symbols)}, and was set aside; give the approved symbol."
            )
        else:
            unknown.append(name)
    if replaced:
        problems.append(f"Old gene symbols and aliases were read through HGNC: {listing(replaced)}.")
    if unknown:
        problems.append(f"These are not genes in HGNC, and were set aside: {listing(unknown)}.")
    return list(dict.fromkeys(symbols))


def split_names(cells: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for cell in cells for name in _SEPARATOR.split(cell) if name))


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def _from_date(hgnc: Hgnc, name: str) -> SymbolMatch:
    date = next(filter(None, (pattern.fullmatch(name.lower()) for pattern in _DATES)), None)
    if not date:
        return SymbolMatch("unknown", ())
    prefixes = _GENES_OF_MONTH.get(_MONTHS.get(date["month"], date["month"]), [])
    matches = (hgnc.resolve(f"{prefix}{int(date['day'])}") for prefix in prefixes)
    return SymbolMatch("previous", tuple(dict.fromkeys(symbol for match in matches for symbol in match.symbols)))
