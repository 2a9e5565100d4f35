"""Reduce a word to its key, which its spellings, inflections and exact equivalents share."""

import re
import unicodedata
from functools import cache

from bioground.phenotypes.notes import wordlists

_INVISIBLE = re.compile(r"[\u0300-\u036f\u00ad\u200b\s-]")
_BRITISH = re.compile(r"ae(?=.)|oe(?=[^s]|s.)|(?<=..[^fhy])our|is(?=ed$|ing$|ation)|(?<=[tb])re(?=s?$)")
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "is": "iz", "re": "er"}
_SHORTEST_STEM = 4

# Each step applies the first of its (suffix, replacement) pairs that leaves a long enough stem.
_STEPS = [
    [(suffix, new) for suffix, _, new in (item.partition(">") for item in step)]
    for step in wordlists.rows("word_forms")["suffixes"]
]


def fold(word: str) -> str:
    """Lower case, without accents, ligatures or the hyphen of a broken line."""
    if word.isascii() and word.isalnum():
        return word.lower()
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKD", word).casefold())
    return plain.replace("’", "'").replace("æ", "ae").replace("œ", "oe")


def singular(word: str) -> str:
    """A folded word in American spelling, without a plural or possessive ending."""
    word = _BRITISH.sub(lambda match: _AMERICAN[match[0]], word.removesuffix("'s"))
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "xes", "tches", "rches")) else word[:-1]


def word_key(word: str) -> str:
    """The same for "hypotonic" and "Hypotonia", for "oedema" and "edema", and for "renal" and "kidneys"."""
    word = singular(fold(word))
    if word in _unstemmed():
        return word
    stem = _stem(word)
    return _equivalents().get(stem, stem)


def _stem(word: str) -> str:
    for step in _STEPS:
        for suffix, new in step:
            if word.endswith(suffix) and len(word) - len(suffix) + len(new) >= _SHORTEST_STEM:
                word = word.removesuffix(suffix) + new
                break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word


@cache
def _unstemmed() -> frozenset[str]:
    return frozenset(map(singular, wordlists.items("word_forms", "unstemmed")))


@cache
def _equivalents() -> dict[str, str]:
    groups = [[_stem(singular(word)) for word in row] for row in wordlists.rows("word_forms")["equivalent"]]
    return {stem: group[0] for group in groups for stem in group}
