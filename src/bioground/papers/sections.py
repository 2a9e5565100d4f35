"""Tells a paper's sections apart by their headings, and keeps those that are wanted."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from bioground.errors import InputError
from bioground.papers.paper import Block

SECTIONS = (
    "abstract",
    "introduction",
    "methods",
    "results",
    "discussion",
    "availability",
    "tables",
    "legends",
    "other",
    "back",
    "references",
)
USUAL = ("methods", "results", "availability", "tables", "legends", "other")

_PATTERNS = {
    role: re.compile("|".join(lines.split("\n")[:-1]))
    for role, lines in re.findall(
        r"(?m)^\[(\w+)\]\n((?:[^\[\n].*\n)+)", Path(__file__).with_name("headings.txt").read_text("utf-8")
    )
}
_NUMBERING = re.compile(r"^\W*(?:(?:\d+|[ivx]+|[a-h])(?:[.)]|\b(?= ))[\s|.]*)?(?=[a-z])")
_MAIN = ("introduction", "methods", "results", "discussion")
_LONGEST_ABSTRACT = 4500  # characters


def role_of(heading: str) -> str | None:
    if len(heading) > 90:
        return None
    plain = _NUMBERING.sub("", " ".join(heading.lower().split()).replace("&", " and ").replace("/", " and "))
    words = " ".join(re.sub(r"[^a-z0-9, ]", " ", re.sub("['’]", "", plain)).split())
    # Small capitals and spaced type come out as "R E S U LT S".
    forms = (words, words.replace(" ", "")) if len(words) < 3 * words.count(" ") + 4 else (words,)
    return next((role for role, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, forms))), None)


def with_roles(blocks: Sequence[Block], levels_are_sure: bool) -> list[Block]:
    """Blocks that have a role keep it. In a PDF an unknown heading may be of any level, so it starts no section."""
    roles = {n: role for n, b in enumerate(blocks) if b.kind == "heading" and not b.role and (role := role_of(b.text))}
    roles |= dict.fromkeys(_structured_abstract(blocks, roles), "abstract")
    main = min((blocks[n].level for n, role in roles.items() if role in _MAIN), default=0)
    is_complete = {"methods", "results"} <= set(roles.values())
    role = section = outer = "front"
    inner_level, result = 0, []
    for number, block in enumerate(blocks):
        if block.kind == "heading" and not block.role:
            named, is_main = roles.get(number), block.level <= main or not main
            if role == "availability" and block.level <= inner_level:
                role = outer
            if named == "availability":
                outer, role, inner_level = role if not is_main else "back", named, block.level
            elif named and (
                is_main
                or (named in ("references", "back") and role != "methods")
                or (role in ("front", "abstract") and named == "abstract")
            ):
                role = "discussion" if named == "abstract" and role in _MAIN[1:] else named
            elif (
                is_main
                and main
                and role in _MAIN[:3]
                and (levels_are_sure or (role == "introduction" and not is_complete))
            ):
                role = "other"
            section = (
                block.text
                if is_main or named or section == "front"
                else f"{section.partition(' > ')[0]} > {block.text}"
            )
        result.append(replace(block, role=block.role or role, section=block.section or section.removeprefix("front")))
    return result


def _structured_abstract(blocks: Sequence[Block], roles: dict[int, str]) -> list[int]:
    """Its headings are like the paper's own, but each comes again later, and all of them within a short stretch."""
    places = defaultdict(list)
    for number, role in roles.items():
        places[role].append(number)
    first = min((number for number, role in roles.items() if role in _MAIN), default=0)
    restart = next((n for n in places["introduction"] if any(first <= m < n for m in places["results"])), None)
    if (
        restart is None
        or sum(len(b.text) for b in blocks[first:restart] if b.kind == "paragraph") > 2 * _LONGEST_ABSTRACT
    ):
        return []
    return [number for number, role in roles.items() if number < restart and role in _MAIN]


def read_choice(names: Collection[str]) -> set[str]:
    chosen = {word.strip().lower() for name in names for word in name.split(",") if word.strip()}
    if unknown := sorted(chosen - {*SECTIONS, "all"}):
        raise InputError(f"{unknown[0]!r} is not a section; use all, or any of {', '.join(SECTIONS)}")
    return {*SECTIONS, "front"} if "all" in chosen else chosen or set(USUAL)


def select(blocks: Sequence[Block], wanted: set[str]) -> tuple[list[Block], list[str]]:
    found, problems = {block.role for block in blocks if block.kind != "heading"}, []
    if "front" not in wanted and not found & {*_MAIN, "other"}:
        if wanted & {"methods", "results"}:
            return list(blocks), ["No sections could be told apart, so the whole text is kept."]
    elif "front" not in wanted and "results" in wanted and not found & {"results", "other"}:
        wanted = wanted | {"front", "introduction", "discussion"}
        problems.append("No results section was found, so all of the main text is kept.")
    floats = {"table": "tables", "legend": "legends"}
    kept = [block for block in blocks if floats.get(block.kind, block.role) in wanted]
    return kept, problems if kept else [f"It has none of the sections asked for; it has {', '.join(sorted(found))}."]
