"""Finds the final answer in a reply, and grades it, after Sarwal et al. (2024)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bioground.errors import InputError
from bioground.quiz.values import read_choice, read_number, read_truth, undecorated, word_set

Answer = float | bool | str

_BOX = re.compile(r"\\(?:boxed|box|fbox)\s*\{")
_STATED = re.compile(
    r"(?:answer|correct (?:choice|option))(?:[*_ ]*(?:is|would be|must be|will be)\b[*_ ]*:?|[*_ ]*[:=])[*_\s]*",
    re.IGNORECASE,
)
_ABSTAINS = re.compile(
    r"\b(?:(?:do not|don't|dont) know|not sure|cannot (?:be )?(?:determin|answer|say|tell)|can't (?:determin|"
    r"answer|say|tell)"
    r"|unable to (?:determin|answer|provid)|(?:not enough|insufficient) (?:information|data))|^\W*(?:unknown|n/a)\W*$",
    re.IGNORECASE,
)
_LONGEST_ANSWER = 400
_MOST_TRIED = 20


@dataclass(frozen=True, slots=True)
class QuizGrade:
    answer: Answer | None
    correct: bool
    outcome: Literal["correct", "wrong", "abstained", "unreadable"]
    boxed: bool
    right_outside_box: bool = False


def grade_quiz(
    reply: str, expected: str, kind: str, choices: Sequence[str] = (), unit: str = "", strict: bool = False
) -> QuizGrade:
    """The last answer that can be read counts. `strict` takes none but a boxed one."""
    reply = reply.rpartition("</think>")[2].replace("’", "'")
    for place, text in _candidates(reply):
        text, boxed = undecorated(text), place in ("box", "braces")
        read = _read(text, expected, kind, choices, unit, is_exact=place != "last line")
        if read is None or (kind == "word" and _ABSTAINS.search(text)):
            if place == "box" or (place == "stated" and _ABSTAINS.search(text)):  # an earlier answer was given up
                return QuizGrade(None, False, "abstained" if _ABSTAINS.search(text) else "unreadable", boxed)
            continue
        if strict and not boxed:
            return QuizGrade(None, False, "unreadable", False, read[1])
        return QuizGrade(*read, "correct" if read[1] else "wrong", boxed, read[1] and not boxed)
    return QuizGrade(None, False, "abstained" if _ABSTAINS.search(reply[-_LONGEST_ANSWER:]) else "unreadable", False)


def _candidates(reply: str) -> Iterator[tuple[str, str]]:
    for box in list(_BOX.finditer(reply))[::-1][:_MOST_TRIED]:
        if inside := _balanced(reply, box.end()):
            yield "box", inside
    for stated in list(_STATED.finditer(reply))[::-1][:_MOST_TRIED]:
        rest = reply[stated.end() : stated.end() + _LONGEST_ANSWER]
        if rest.startswith("{") and (inside := _balanced(reply, stated.end() + 1)):
            yield "braces", inside
        else:
            yield "stated", re.split(r"\n|(?<=\w\w|.[\d)])\.\s", rest)[0]
    # Braces that belong to LaTeX, as in x^{2} or \frac{1}{2}, hold no answer.
    for brace in list(re.finditer(r"(?<![\w^}\\{])\{", reply))[::-1][:_MOST_TRIED]:
        if inside := _balanced(reply, brace.end()):
            yield "braces", inside
    lines = [line for line in reply.splitlines() if line.strip(" $\\[]")]
    if lines and len(lines[0]) < _LONGEST_ANSWER and not lines[1:]:
        yield "alone", lines[0]
    elif lines and len(lines[-1]) < 60:
        yield "last line", lines[-1]


def _balanced(text: str, start: int) -> str:
    depth = 1
    for place in range(start, min(start + _LONGEST_ANSWER, len(text))):
        depth += (text[place] == "{") - (text[place] == "}")
        if not depth:
            return text[start:place]
    return ""


def _read(
    text: str, expected: str, kind: str, choices: Sequence[str], unit: str, is_exact: bool
) -> tuple[Answer, bool] | None:
    """The answer and whether it is right. A last line must be nothing but the answer, since it may be a list's item."""
    if not is_exact and len(text.split()) > (3 if kind == "number" else 1):
        return None
    if kind == "choice":
        return (letter, letter == expected) if (letter := read_choice(text, choices)) else None
    if kind == "boolean":
        if (key := read_truth(expected)) is None:
            raise InputError(f"the key {expected!r} is not true or false")
        return None if (truth := read_truth(text)) is None else (truth, truth == key)
    if kind == "number":
        return _number(text, expected, unit)
    return (text.rstrip("."), word_set(text) == word_set(undecorated(expected))) if word_set(text) else None


def _number(text: str, expected: str, unit: str) -> tuple[float, bool] | None:
    if not (key := read_number(undecorated(expected), unit)):
        raise InputError(f"the key {expected!r} is not a number")
    if not (given := read_number(text, unit)):
        return None
    in_percent = key[1] or bool(re.search("%|percent", unit))
    # With no unit to say otherwise, 25% may stand for a key of 0.25 or of 25.
    readings = (
        [given[0]]
        if given[1] == in_percent
        else [given[0] / 100]
        if given[1] and unit
        else [given[0] / 100, given[0]]
        if given[1]
        else [given[0], given[0] * 100]
        if key[1]
        else [given[0]]
    )
    tolerance = abs(key[0]) * (0.1 if abs(key[0]) < 1 else 0.05) * (1 + 1e-9)
    right = [value for value in readings if abs(value - key[0]) <= tolerance]
    return (right or readings)[0], bool(right)
