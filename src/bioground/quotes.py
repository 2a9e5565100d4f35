"""Finds a quote in a text, allowing for white space, hyphenation, letter case and typography."""

import unicodedata
from array import array
from functools import lru_cache

_SAME = {"−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "μ": "u", "×": "x", "≥": ">=", "≤": "<="}
_TELLING_SIGNS = set("<>=%+")


class Searchable:
    def __init__(self, text: str) -> None:
        self._text = text
        self._folded, self._places = _fold(text)

    def find(self, quote: str, after: int = 0) -> tuple[int, int] | None:
        """The quote's place, as whole words: the first that starts at or past `after`, or else the first of all."""
        wanted, first = _fold(quote)[0], None
        at = self._folded.find(wanted) if wanted else -1
        while at >= 0:
            start, end = self._places[at], self._places[at + len(wanted) - 1] + 1
            if not self._is_inside_word(start) and not self._is_inside_word(end):
                if start >= after:
                    return start, end
                first = first or (start, end)
            at = self._folded.find(wanted, at + 1)
        return first

    def _is_inside_word(self, place: int) -> bool:
        """ "typical" is not in "atypical", nor "25" in "1.25"."""
        before, after = self._text[max(place - 2, 0) : place].rjust(2), self._text[place : place + 2].ljust(2)
        if before[1].isalpha() and after[0].isalpha():
            return True
        digits = [c.isdigit() for c in before + after]
        return (
            (digits[1] and digits[2])
            or (digits[0] and before[1] == "." and digits[2])
            or (digits[1] and after[0] == "." and digits[3])
        )


def _fold(text: str) -> tuple[str, "array[int]"]:
    """Letters, digits and the signs that change a number; and where each came from."""
    kept, places = [], array("I")
    for place, character in enumerate(text):
        plain = _plain(character)
        if plain in (".", "-", "/", ","):
            between_digits = text[place - 1 : place].isdigit() and text[place + 1 : place + 2].isdigit()
            is_minus = (
                plain == "-" and text[place + 1 : place + 2].isdigit() and text[place - 1 : place] in ("", " ", "(")
            )
            plain = plain if (between_digits and plain != ",") or is_minus else ""
        kept.append(plain)
        places.extend([place] * len(plain))
    return "".join(kept), places


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    folded = "".join(_SAME.get(c, c) for c in unicodedata.normalize("NFKD", character).casefold())
    return "".join(c for c in folded if c.isalnum() or c in _TELLING_SIGNS or (c in ".-/," and len(folded) == 1))
