"""Read the word lists in `data/`: items separated by commas, under `[section]` lines, with `#` comments."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("data")


@cache
def rows(name: str, folder: Path = FOLDER) -> dict[str, list[list[str]]]:
    """The items of each line, by section."""
    sections: dict[str, list[list[str]]] = {}
    for line in (folder / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            section.append([item.strip() for item in line.split(",") if item.strip()])
    return sections


def items(name: str, section: str, folder: Path = FOLDER) -> list[str]:
    return [item for row in rows(name, folder)[section] for item in row]
