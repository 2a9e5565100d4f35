"""A generated problem, before it is put in one of the four forms."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

Value = int | float | str


@dataclass(frozen=True)
class Problem:
    """`template` is filled from `given` alone, so a test that solves from `given` solves what the text says.

    `mistakes` are the results of errors that students make.
    """

    template: str
    given: dict[str, Any]
    answer: Value
    solution: str
    mistakes: Sequence[Value]
    unit: str = "dimensionless"

    @property
    def text(self) -> str:
        return self.template.format(**{name: _listed(value) for name, value in self.given.items()})


def _listed(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def shown(value: Value) -> str:
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)


def dna(random: Random, length: int) -> str:
    return "".join(random.choices("ACGT", k=length))


def mutated(random: Random, sequence: str, changes: int) -> str:
    """With substitutions at that many places."""
    letters = list(sequence)
    for place in random.sample(range(len(letters)), changes):
        letters[place] = random.choice([base for base in "ACGT" if base != letters[place]])
    return "".join(letters)


def complement(sequence: str) -> str:
    return sequence.translate(str.maketrans("ACGT", "TGCA"))


def differences(first: str, second: str) -> int:
    return sum(a != b for a, b in zip(first, second, strict=False))
