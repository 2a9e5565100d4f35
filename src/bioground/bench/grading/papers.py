"""Grades answers about papers, after Tao et al. (2024)."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from bioground.files.columns import Schema
from bioground.files.inputs import input_file
from bioground.files.tables import read_table
from bioground.papers.questions import NONE, NOT_REPORTED, boolean_in, numbers_in

Item = frozenset[str]  # the names that one item goes by

_SEPARATOR = re.compile(r"(?:[,;\n|]|\band\b)(?![^()]*\))")
_YEARS = re.compile(r"((?:19|20)\d\d)\s*(?:[-–—]+|to|through)\s*((?:19|20)?\d\d)")
_SERIES = re.compile(r"([a-z]{1,6}_?)(\d{4,9})\s*(?:[-–—]+|to|through)\s*(?:\1)?(\d{4,9})")
_LONGEST_SERIES = 5000
_KEYS = ("id", "paper", "question", "model", "answer")


class PaperGrader:
    def __init__(
        self, strict: bool, synonyms: Sequence[Sequence[str]] = (), overrides: Sequence[Mapping[str, Any]] = ()
    ) -> None:
        self._strict, self._overrides = strict, overrides
        self._synonyms = {_plain(name): _plain(group[0]) for group in synonyms for name in group}
        self._items = lru_cache(maxsize=20_000)(self._read_items)

    def grade(self, reply: str, expected: str, kind: str, facts: Mapping[str, str] | None = None) -> dict[str, Any]:
        """`positive` is any answer but no, zero or none. `missed` says that nothing of a positive truth was found."""
        is_none, wants_none = (
            _is_none(text) or (kind == "boolean" and boolean_in(text) is False) for text in (reply, expected)
        )
        answer: Any = reply.strip() or None
        partial = overlaps = False
        if kind == "boolean":
            answer = False if is_none else boolean_in(reply)
            correct = answer is not None and answer != wants_none
        elif kind == "number":
            given, wanted = [0] if is_none else numbers_in(reply), [0] if wants_none else numbers_in(expected)
            answer, is_none = given[0] if len(given) == 1 else given or None, given == [0]
            in_range = (
                len(wanted) == 2 and re.search(r"\d\s*(?:[-–]|to)\s*\d", expected) and isinstance(answer, int | float)
            )
            correct = bool(given) and (set(given) <= set(wanted) or bool(in_range and wanted[0] <= answer <= wanted[1]))
        else:
            said, true = (
                () if none else self._items(text, kind == "list")
                for text, none in ((reply, is_none), (expected, wants_none))
            )
            names, true_names = frozenset[str]().union(*said), frozenset[str]().union(*true)
            has_all, overlaps = all(item & names for item in true), bool(names & true_names)
            partial = overlaps and not has_all and all(item & true_names for item in said)
            correct = (has_all and all(item & true_names for item in said)) or (partial and not self._strict)
            answer = [] if is_none and kind == "list" else answer
        override = self._override({**(facts or {}), "answer": reply})
        correct = correct if override is None else override
        missed = not correct and not wants_none and (is_none or (kind not in ("number", "boolean") and not overlaps))
        flags = {"positive": not is_none, "expected_positive": not wants_none, "missed": missed, "partial": partial}
        return {"answer": answer, "correct": correct, **flags, "overridden": override is not None}

    def _override(self, facts: Mapping[str, str]) -> bool | None:
        fitting = (
            o
            for o in reversed(self._overrides)
            if all(_plain(o[k]) == _plain(facts.get(k, "")) for k in _KEYS if k in o)
        )
        return next((bool(override["correct"]) for override in fitting), None)

    def _read_items(self, text: str, is_list: bool) -> tuple[Item, ...]:
        items: list[Item] = []
        for piece in _SEPARATOR.split(text[:20_000]) if is_list else [text]:
            if series := _series(piece.strip(" .").lower()):
                items += (frozenset([member]) for member in series)
                continue
            # "Integrase (IN)" and "25 or 30" go by either name.
            names = [re.sub(r"\([^()]*\)", " ", piece), *re.findall(r"\(([^()]*)\)", piece)]
            forms = {form for name in names for part in re.split(r"\bor\b", name) for form in _forms(part)}
            if forms:
                items.append(frozenset(self._synonyms.get(form, form) for form in forms))
        return tuple(items)


def _is_none(text: str) -> bool:
    return bool(NONE.fullmatch(text) or NOT_REPORTED.fullmatch(text))


def _plain(name: str) -> str:
    return re.sub(r"[^\w+.]|_|\.(?!\d)", "", name.casefold())


def _forms(name: str) -> list[str]:
    plain = _plain(name)
    is_plural = len(plain) > 4 and name.rstrip(" .").endswith("s")
    return [plain, plain[:-1]] if is_plural else [plain] if plain else []


def _series(text: str) -> list[str]:
    """The members of "2018-21" or "MK702015-MK702057"."""
    if years := _YEARS.fullmatch(text):
        return [str(year) for year in range(int(years[1]), int(years[1][: 4 - len(years[2])] + years[2]) + 1)]
    if (series := _SERIES.fullmatch(text)) and int(series[3]) - int(series[2]) < _LONGEST_SERIES:
        return [_plain(f"{series[1]}{n:0{len(series[2])}}") for n in range(int(series[2]), int(series[3]) + 1)]
    return []


def read_synonyms(path: str | os.PathLike[str]) -> list[list[str]]:
    """A line for each group, with its names between commas, semicolons, bars, tabs or equals signs."""
    with input_file(path) as file:
        lines = [line for line in file.read().splitlines() if not line.startswith("#")]
    return [names for line in lines if (names := [n.strip(' "') for n in re.split(r"[,;|\t=]", line) if n.strip(' "')])]


def read_overrides(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """Each applies to the answers that agree with all the columns that it fills."""
    overrides = []
    with input_file(path) as file:
        names = {
            **{name: (name,) for name in (*_KEYS, "correct")},
            "paper": ("paper", "case"),
            "answer": ("reply", "answer"),
        }
        for row in read_table(file, Schema(names, ["correct"])):
            verdict = {"1": True, "0": False}.get(row.text("correct"), boolean_in(row.text("correct")))
            if verdict is None or not (row.text("id") or (row.text("paper") and row.text("question"))):
                raise row.error("a verdict needs `correct` (yes or no), and `id` or both `paper` and `question`")
            overrides.append({"correct": verdict, **{name: row.text(name) for name in _KEYS if row.text(name)}})
    return overrides
