"""Tables of JATS and HTML, as Markdown."""

from collections.abc import Callable
from typing import Any

_WIDEST = 200


def table_markdown(table: Any, text_of: Callable[[Any], str]) -> str:
    """A spanned cell is repeated in each place that it covers, so that every row stands by itself."""
    rows = [row for row in table.iter("tr", "row") if next(row.iterancestors("table"), None) is table]
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th", "entry"):
            while column in grid[number]:
                column += 1
            text, width = text_of(cell).replace("|", "\\|"), _span(cell.get("colspan"))
            height = _span(cell.get("rowspan")) + (
                _span(cell.get("morerows")) if cell.get("morerows", "0") != "0" else 0
            )
            for covered in grid[number : number + height] if column < _WIDEST else ():
                covered |= dict.fromkeys(range(column, column + width), text)
            if column >= _WIDEST:
                grid[number][column] = text
            column += width if column < _WIDEST else 1
    width = min(max((max(row) + 1 for row in grid if row), default=0), _WIDEST)
    lines = [f"| {' | '.join(row.get(n, '') for n in range(max(width, max(row) + 1)))} |" for row in grid if row]
    return "\n".join([*lines[:1], "|" + " --- |" * width, *lines[1:]]) if lines else ""


def _span(value: str | None) -> int:
    return min(max(int(value), 1), _WIDEST) if value and value.isdecimal() and len(value) < 9 else 1
