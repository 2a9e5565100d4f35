"""Removes what a PDF prints around the text: running heads, page numbers and line numbers."""

import re
from collections import Counter
from itertools import pairwise

from bioground.files.pdf import SOFT_HYPHEN, Line

_MARGIN = 0.11  # of a page's height
_NUMBERED = [re.compile(r"^(\d{1,4})(?:\s+|$)"), re.compile(r"(?:^|\s+)(\d{1,4})$")]


def without_furniture(pages: list[list[Line]]) -> list[Line]:
    def key(line: Line) -> tuple[str, int] | None:
        in_margin = not _MARGIN < line.height < 1 - _MARGIN
        return (
            (re.sub(r"[\d\s]+", "", line.text), round(line.height * 50)) if in_margin or len(line.text) > 40 else None
        )

    counts = Counter(found for page in pages for found in set(map(key, page)) if found)
    often = max(2 if len(pages) < 5 else 3, len(pages) // 4)
    lines = [line for page in pages for line in page if not (found := key(line)) or counts[found] < often]
    return _without_line_numbers(lines)


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    for pattern in _NUMBERED:
        numbers = [(line, int(found[1])) for line in lines if (found := pattern.search(line.text))]
        in_step = [(a, b) for (a, m), (b, n) in pairwise(numbers) if 0 < n - m <= 3]
        if len(in_step) > max(len(lines) / 4, 8):
            for line in {id(line): line for pair in in_step for line in pair}.values():
                line.text = re.sub(rf"(?<={SOFT_HYPHEN})\d+ ", "", pattern.sub("", line.text))
            break
    return [line for line in lines if line.text]
