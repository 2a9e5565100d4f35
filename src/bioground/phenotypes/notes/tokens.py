"""Split a text into words and punctuation, keeping their offsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.words import read_word

_TOKEN = re.compile(
    r"""(
        [a-zA-Z]++ (?=[ ,])  # the usual word, which the next line would find more slowly
      | [\w\u0300-\u036f\u00ad]++ (?: ['’][st]\b | (?<=\d)\.\d+ | -\x1f+\w+ )?
      | [.,;:!?()\[\]/&+=|•—\n\r\f\v\u2028\u2029]
      | [-–](?<![^\s(].)(?![^\s)])
    )""",
    re.VERBOSE,
)
_LINE_BREAK = re.compile(r"(?:\r\n?+|\n)(?=[ \t]*+(\w|\())")
_HEADING = re.compile(r"[ \t]*(?:\w[\w /&-]{0,40}:|\d+[.)] )")
_UNFINISHED = frozenset(wordlists.items("word_kinds", "unfinished"))
_SHORTEST_WRAPPED_LINE = 45
_LONGEST_PASSAGE = 100_000

_read_word = lru_cache(maxsize=100_000)(read_word)


@dataclass(frozen=True, slots=True)
class Tokens:
    """Parallel sequences with an item for each token; `words.Word` says what they hold."""

    text: str
    plain: tuple[str, ...]
    keys: tuple[str, ...]
    kinds: str
    edges: list[int]  # the start and the end of each token in turn

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.edges[2 * first], self.edges[2 * last + 1]

    def written(self, first: int, last: int) -> str:
        return self.text[self.edges[2 * first] : self.edges[2 * last + 1]]


def tokenize(text: str) -> Tokens:
    pieces = _TOKEN.split(_LINE_BREAK.sub(_unwrap, text) if "\n" in text or "\r" in text else text)
    if len(pieces) == 1:
        return Tokens(text, (), (), "", [])
    plain, keys, kinds = zip(*map(_read_word, pieces[1::2]), strict=True)
    return Tokens(text, plain, keys, "".join(kinds), list(accumulate(map(len, pieces))))


def phrase_keys(phrase: str) -> list[str]:
    """The keys of a phrase's words, in order, without punctuation, articles and the like."""
    return [key for key in tokenize(phrase).keys if key]


def passages(text: str, longest: int = _LONGEST_PASSAGE) -> Iterator[tuple[int, str]]:
    """Pieces of a long text with their offsets, cut between paragraphs or sentences where possible."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        cuts = (text.rfind(mark, limit - longest // 2, limit) for mark in ("\n\n", ". ", ".\n", ".\r", "\n", " "))
        end = next((cut + 1 for cut in cuts if cut >= 0), limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _unwrap(line_break: re.Match[str]) -> str:
    """Replace a break by as many characters: white space for a wrap, a vertical tab if in doubt, else a newline."""
    text, end, size = line_break.string, line_break.start(), len(line_break[0])
    line = text[max(0, end - _SHORTEST_WRAPPED_LINE) : end].rpartition("\n")[2].rpartition("\r")[2]
    last_word = line.rstrip().rpartition(" ")[2]
    if not last_word or last_word.endswith((".", ":")) or _HEADING.match(text, line_break.end()):
        return "\n".ljust(size)
    if last_word.endswith((",", "-")) or (last_word.lower() in _UNFINISHED and not line.rstrip()[:-2].endswith(": ")):
        return "\x1f" * size
    if line_break[1].isupper() and not line.isupper():
        return "\n".ljust(size)
    return "\x1f" * size if len(line) == _SHORTEST_WRAPPED_LINE and not line.isupper() else "\v".ljust(size)
