"""One question of a bank."""

from dataclasses import dataclass
from typing import Literal

Form = Literal["number", "choice", "word", "boolean"]
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """For a choice, `answer` is its letter. A word's may be a list between commas, which is compared as a set."""

    id: str
    domain: str = ""
    type: Form
    question: str
    choices: tuple[str, ...] = ()
    answer: str
    unit: str = ""
    source: str = ""
    solution: str = ""

    @property
    def text(self) -> str:
        lines = [
            self.question,
            *(f"({letter}) {choice}" for letter, choice in zip(LETTERS, self.choices, strict=False)),
        ]
        if self.type == "number" and self.unit not in ("", "dimensionless") and self.unit not in self.question:
            lines.append(f"The unit of the answer is {self.unit}.")
        return "\n".join(lines)
