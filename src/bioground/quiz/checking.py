"""Finds what is missing or wrong in a bank."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bioground.quiz.item import LETTERS, Item
from bioground.quiz.values import read_number, read_truth, undecorated, word_key

_ROUNDING = re.compile(r"decimal|significant|nearest|round|whole number|integer|exact", re.IGNORECASE)
_GENOTYPE = re.compile(r"\b(?:([a-z])\1)+\b", re.IGNORECASE)


class Fault(NamedTuple):
    id: str
    fault: str
    is_fatal: bool  # no reply could be graded against it


def faults_in(items: Sequence[Item]) -> Iterator[Fault]:
    ids, first_with = Counter[str](), dict[tuple[str, frozenset[str]], str]()
    for item in items:
        ids[item.id] += 1
        wording = _wording(item.question), frozenset(map(_wording, item.choices))
        twin = first_with.get(wording)
        first_with.setdefault(wording, item.id)
        number = read_number(undecorated(item.answer)) if item.type == "number" else None
        fatal = {
            "the question is empty": not item.question,
            "the key is empty": not item.answer,
            "an earlier question has this id": ids[item.id] > 1,
            f"the key {item.answer!r} is not among the choices": item.type == "choice"
            and item.answer not in list(LETTERS[: len(item.choices)]),
            f"the key {item.answer!r} is not a number": item.type == "number" and item.answer and not number,
            f"the key {item.answer!r} is not true or false": item.type == "boolean" and read_truth(item.answer) is None,
        }
        lesser = {
            f"it repeats question {twin}": twin,
            "two of its choices are the same": len(set(item.choices)) < len(item.choices),
            "it has no unit; write dimensionless if there is none": item.type == "number" and not item.unit,
            "it does not say how to round": number and number[0] % 1 and not _ROUNDING.search(item.question),
            "it has no source": not item.source,
            "it has no domain": not item.domain,
        }
        for found, is_fatal in ((fatal, True), (lesser, False)):
            yield from (Fault(item.id, fault, is_fatal) for fault, holds in found.items() if holds)


def _wording(text: str) -> str:
    """Letter case counts in genotypes alone: AaBb is not AABB."""
    genotypes = [genotype[0] for genotype in _GENOTYPE.finditer(text)]
    return " ".join([*re.findall(r"[^\s?!,;]+", word_key(text)), *genotypes])
