"""What part a word can play in a phrase. A kind is one character, so that rules can be regular expressions.

a  body site (ear)           s  its adjective (nasal)       p  position or number (upper, 5th)
j  adjective (short)         x  any other content word      f  filler (the, mildly, left)
o  preposition (of, in)      v  linking verb (is, appears)  w  with
n  no, not                   u  but                         b  any other grammar word
&  and                       |  or, /                       l  line break that may be a wrap
.  end of sentence           ,  comma                       :  colon or dash        ( )  brackets
"""

from functools import cache
from typing import NamedTuple

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.normalise import fold, singular, word_key

_PUNCTUATION = {
    **dict.fromkeys(".;!?•|\n\r\f\u2028\u2029", "."),
    **dict.fromkeys(":=-–—", ":"),
    **dict.fromkeys("([", "("),
    **dict.fromkeys(")]", ")"),
    ",": ",",
    "/": "|",
    "&": "&",
    "+": "f",
    "\v": "l",
}
_ADJECTIVE_ENDINGS = ("ed", "ic", "al", "ous", "ar", "ing", "ive", "ent", "ant", "ile", "ble", "oid", "form", "ary")
_SITE_ADJECTIVE_ENDINGS = ("al", "ar", "ic", "ac", "ary", "ous", "ine")
_LONGEST_WORD = 60


class Word(NamedTuple):
    plain: str  # folded, but not stemmed
    key: str  # empty for words that names of terms do not depend on
    kind: str


def read_word(text: str) -> Word:
    if text in _PUNCTUATION:
        return Word(text, "", _PUNCTUATION[text])
    if len(text) > _LONGEST_WORD:
        return Word("", "", "x")
    plain = fold(text)
    # A capital A may be a name, as in "vitamin A".
    key = "" if plain in _ignored() and text != "A" else word_key(plain)
    return Word(plain, key, _listed_kinds().get(plain) or _open_kind(plain, key))


def _open_kind(plain: str, key: str) -> str:
    if key.isdigit() or key in _keys("positions"):
        return "p"
    if key in _keys("sites"):
        return "s" if plain.endswith(_SITE_ADJECTIVE_ENDINGS) and plain not in ("ear", "spine", "intestine") else "a"
    if plain.endswith("ly") and not singular(plain).endswith(("aly", "yly", "ily")):
        return "j"
    return "j" if plain.endswith(_ADJECTIVE_ENDINGS) and not plain.endswith("ment") else "x"


@cache
def _listed_kinds() -> dict[str, str]:
    sections = {
        "adjectives": "j",
        "nouns": "x",
        "fillers": "f",
        "prepositions": "o",
        "linking verbs": "v",
        "grammar": "b",
    }
    kinds = {word: kind for section, kind in sections.items() for word in wordlists.items("word_kinds", section)}
    return kinds | {"and": "&", "or": "|", "nor": "|", "with": "w", "but": "u", "no": "n", "not": "n", "neither": "n"}


@cache
def _ignored() -> frozenset[str]:
    return frozenset(wordlists.items("word_kinds", "ignored"))


@cache
def _keys(section: str) -> frozenset[str]:
    return frozenset(map(word_key, wordlists.items("word_kinds", section)))
