"""The lists in `data/words.txt`, as patterns."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bioground.phenotypes.notes import word_key, wordlists

FOLDER = Path(__file__).with_name("data")


def words(section: str) -> list[str]:
    return wordlists.items("words", section, FOLDER)


@cache
def rows(section: str) -> list[tuple[str, ...]]:
    return [tuple(row) for row in wordlists.rows("words", FOLDER)[section]]


@cache
def course_pattern(row: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(any_of(row), re.IGNORECASE)


@cache
def pairs(section: str) -> dict[str, str]:
    return {row[0]: row[1] for row in rows(section)}


@cache
def keys(section: str) -> frozenset[str]:
    return frozenset(map(word_key, words(section)))


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for any of them as whole words, the longest first."""
    choices = (re.escape(phrase) + r"(?![\w-])" * phrase[-1].isalnum() for phrase in sorted(phrases, key=len)[::-1])
    return rf"(?<![\w-])(?:{'|'.join(choices)})"


@cache
def pattern(section: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(before + any_of(words(section)) + after, re.IGNORECASE)


def replace_pairs(section: str, text: str) -> str:
    return _firsts(section).sub(lambda found: pairs(section).get(found[0].lower(), found[0]), text)


@cache
def _firsts(section: str) -> re.Pattern[str]:
    return re.compile(any_of(pairs(section)), re.IGNORECASE)
