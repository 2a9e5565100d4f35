"""A paper as a list of blocks."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["heading", "paragraph", "legend", "table"]


@dataclass(frozen=True, slots=True)
class Block:
    """`role` is the kind of section, such as `methods`, and `section` its heading as printed."""

    kind: Kind
    text: str
    level: int = 0  # of a heading; a lower one stands above a higher
    page: int | None = None
    role: str = ""
    section: str = ""
    continues: bool = False  # the paragraph before it, from the last page


@dataclass(frozen=True, slots=True)
class Paper:
    id: str
    title: str
    blocks: tuple[Block, ...]
    problems: tuple[str, ...] = ()
    unreadable: bool = False

    @property
    def markdown(self) -> str:
        top = min((block.level for block in self.blocks if block.kind == "heading"), default=0)
        pieces = [f"# {self.title}"] if self.title else []
        for block in self.blocks:
            marks = "#" * min(block.level - top + 2, 6) + " " if block.kind == "heading" else ""
            pieces += ["\n" if block.continues else "\n\n", marks + block.text]
        return "".join(pieces).strip() + "\n"
