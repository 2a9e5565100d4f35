"""Markdown, and plain text."""

import re

from bioground.papers.paper import Block
from bioground.papers.readers.pdf import CAPTION
from bioground.papers.sections import role_of

_HEADING = re.compile(r"(#{1,6}) +(.*)")


def read_markdown(text: str) -> tuple[str, list[Block]]:
    text = "\n".join(text.splitlines())
    text = re.sub(r"(?m)^(.+)\n(=|-)\2{2,} *$", lambda found: f"{'#' if found[2] == '=' else '##'} {found[1]}", text)
    has_marks = bool(re.search(r"(?m)^#{2,6} ", text))
    lines = (
        f"## {line.strip(' *_')}" if not has_marks and line[:1] != "#" and role_of(line) else line
        for line in text.split("\n")
    )
    blocks = []
    for piece in re.split(r"\n\s*\n", "\n".join(f"\n{line}\n" if _HEADING.match(line) else line for line in lines)):
        if heading := _HEADING.fullmatch(piece := piece.strip()):
            blocks.append(Block("heading", heading[2].strip(" #*_"), len(heading[1])))
        elif caption := CAPTION.match(piece.replace("*", "")):
            blocks.append(Block("table" if caption["table"] else "legend", piece, section=caption["label"]))
        elif piece:
            blocks.append(
                Block("table", piece, section="Table") if piece.startswith("|") else Block("paragraph", piece)
            )
    is_titled = blocks and blocks[0].level == 1 and not role_of(blocks[0].text)
    return (blocks[0].text, blocks[1:]) if is_titled else ("", blocks)
