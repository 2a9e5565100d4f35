"""Grades a list of genes as Kim et al. (2024) did."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bioground.reference.hgnc import Hgnc

_NAME = r"[A-Z][A-Za-z0-9]*(?:[-.][A-Za-z0-9]+)*"
_ITEM_ENDS = re.compile(r"[,;\n:]|\band\b|\b\d+[.)]\s")
_ITEM = re.compile(rf"[\s*_`\"'“•\[-]*({_NAME}(?:/{_NAME})*)[*_`\"'”\].]*\s*(?:$|\(|[-–—]\s)")
_LOOKS_LIKE_A_SYMBOL = re.compile(r"[A-Z][A-Z0-9]+(?:[-.][A-Z0-9]+)*|C\w{1,2}orf\d+", re.ASCII)
_DECLINED = re.compile(r"not applicable", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class GeneGrade:
    complete: bool
    correct: bool
    compliant: bool
    place: int | None  # of the true gene
    predicted: tuple[str, ...]
    invented: tuple[str, ...]


def names_in(reply: str, hgnc: Hgnc) -> list[str]:
    """The items of a list; and in running text only approved symbols, since many aliases are also words, as MRI is."""
    names: list[str] = []
    for piece in _ITEM_ENDS.split(reply.rpartition("</think>")[2]):
        if item := _ITEM.match(piece):
            words = item[1].split("/")
            names += (
                w for w in words if _LOOKS_LIKE_A_SYMBOL.fullmatch(w) or (not w.isalpha() and hgnc.resolve(w).symbols)
            )
        else:
            words = re.findall(rf"\b{_NAME}", piece)
            names += (
                w
                for w in words
                if _LOOKS_LIKE_A_SYMBOL.fullmatch(w) and hgnc.resolve(w).kind in ("approved", "previous")
            )
    return names


def grade_genes(reply: str, gene: str, top: int, hgnc: Hgnc, names: Sequence[str] | None = None) -> GeneGrade:
    """`names` are the genes to grade, if they are not those of the reply."""
    true = set(hgnc.resolve(gene).symbols or [gene.upper()])
    predicted: dict[str, None] = {}
    invented: dict[str, None] = {}
    for name in names_in(reply, hgnc) if names is None else names:
        meant = hgnc.resolve(name).symbols or tuple(true & {name.upper()})
        if meant:
            predicted[min(true.intersection(meant) or meant)] = None
        else:
            invented[name] = None
    place = next((place for place, symbol in enumerate(predicted, 1) if symbol in true), None)
    complete = len(predicted) > top / 2  # the paper's text says "at least half"; its tables need more
    correct = complete and place is not None and place <= top
    return GeneGrade(complete, correct, _is_compliant(reply, top), place, tuple(predicted), tuple(invented))


def _is_compliant(reply: str, top: int) -> bool:
    """It holds just as many names as were asked for, between commas, or declines in the words that it was given."""
    lists = re.findall(rf"(?<![\w.-]){_NAME}(?:,\s*{_NAME})*", reply)
    return bool(_DECLINED.search(reply)) or any(names.count(",") + 1 == top for names in lists)
