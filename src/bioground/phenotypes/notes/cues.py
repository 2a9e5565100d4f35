"""Mark the words that say whether a finding is there and whose it is.

The marks are a copy of the tokens' kinds (see `words`) in which `M` is a word of a finding, a capital letter from
`data/cues.txt` is the first word of a cue, and `_` is any later word of it.
"""

from collections.abc import Iterable
from functools import cache
from itertools import compress

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.tokens import Tokens, tokenize


def mark(tokens: Tokens, matches: Iterable[Match]) -> str:
    plain, cues = tokens.plain, _cues()
    marks = list(tokens.kinds)
    for match in matches:
        for place in match.places:
            marks[place] = "M"
    free = 0
    for place in compress(range(len(plain)), map(cues.__contains__, plain)):
        if place < free:
            continue
        sizes, letters = cues[plain[place]]
        for size in sizes:
            cue = letters.get(plain[place : place + size])
            if cue and "M" not in marks[place : place + len(cue)]:
                free = place + len(cue)
                marks[place:free] = cue
                break
    return "".join(marks)


@cache
def _cues() -> dict[str, tuple[list[int], dict[tuple[str, ...], str]]]:
    """By first word: the lengths of the cues that start with it, longest first, and the marks of each."""
    by_word: dict[str, dict[tuple[str, ...], str]] = {}
    for section in wordlists.rows("cues"):
        for phrase in wordlists.items("cues", section):
            words = tokenize(phrase).plain
            by_word.setdefault(words[0], {})[words] = section[0].ljust(len(words), "_")
    return {word: (sorted({len(cue) for cue in cues}, reverse=True), cues) for word, cues in by_word.items()}
