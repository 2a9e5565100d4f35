"""What each answer to a question says about its finding, as a rule that a user can read and change.

A rule is written `Never=absent | Often=present | *=text`, where `*` stands for any other answer.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, cast, get_args

from bioground.errors import InputError
from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.surveys import vocabulary

Effect = Literal["present", "absent", "unknown", "text"]  # "text" reads the answer as a clinical note
Meaning = Literal["present", "absent", "unknown", "well", "amiss"]
Rule = dict[str, Effect]

ANY_OTHER = "*"
# What a question with no list of options is taken to accept.
USUAL_ANSWERS = ("Yes", "No", "Never", "Rarely", "Sometimes", "Often", "Always", "Normal", "Abnormal")

_SPELLINGS = {"excluded": "absent", "ignore": "unknown", "ignored": "unknown"}
_UNSURE = re.compile(r"\b(sure|unsure|know|known|unknown|certain|idea|answer|applicable|data|response|comment)\b")


def answer_key(answer: str) -> str:
    key = " ".join(re.findall(r"[^\W_]+|[<>+%]|(?<!\w)-(?=\d)", answer.casefold().replace("'", "").replace("’", "")))
    return key or answer.strip()


def meaning_of(answer: str) -> Meaning | None:
    """Only for an answer that is wholly one of the usual ones."""
    return _meanings().get(answer_key(answer))


def opening_of(answer: str) -> str:
    """The usual answer that a longer one begins with: "Mild" of "2 = Mild (several days)", "Yes" of "Yes, twice"."""
    unnumbered = re.sub(r"^\s*-?\d+\s*[-=.:)(]?\s*(?=[^\W\d])", "", answer)
    opening, *rest = re.split(r"[,;:()]|\s[-–—]\s", unnumbered, maxsplit=1)
    # "No, but I used to" and "No, not sure" do not deny the finding.
    hedged = any(_UNSURE.search(more.lower()) or re.search(r"\b(but|except|only|now|since)\b", more) for more in rest)
    return answer if meaning_of(opening) is None or (hedged and meaning_of(opening) == "absent") else opening


def effect_of(answer: str, inverted: bool) -> Effect | None:
    meaning = meaning_of(answer) or meaning_of(opening_of(answer))
    if meaning in ("well", "amiss"):
        return "absent" if meaning == "well" else "present"
    if inverted and meaning == "present":
        # To be well only sometimes is neither.
        return "absent" if answer_key(opening_of(answer)) in ("yes", "y", "true", "checked", "always") else "unknown"
    return "present" if inverted and meaning == "absent" else meaning


def rule_for(answers: Iterable[str], inverted: bool) -> Rule:
    return {answer: effect_of(answer, inverted) or "unknown" for answer in answers}


def write_rule(rule: Rule) -> str:
    return " | ".join(f"{answer.replace('|', '/')}={effect}" for answer, effect in rule.items())


def read_rule(text: str) -> Rule:
    rule: Rule = {}
    for item in filter(None, map(str.strip, text.split("|"))):
        answer, sign, effect = item.rpartition("=")
        effect = _SPELLINGS.get(effect.strip().lower(), effect.strip().lower())
        if not sign or effect not in get_args(Effect):
            raise InputError(f"{item!r} in `answers` is not ANSWER=EFFECT, with one of {', '.join(get_args(Effect))}")
        rule[answer.strip()] = cast(Effect, effect)
    return rule


@cache
def _meanings() -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = dict.fromkeys(map(answer_key, vocabulary.words("no answer")), "unknown")
    for meaning in get_args(Meaning):
        meanings |= dict.fromkeys(map(answer_key, wordlists.items("answers", meaning, vocabulary.FOLDER)), meaning)
    return meanings
