"""Where a family-history section starts and ends. The patterns read the marks that `cues` describes."""

import re

from bioground.phenotypes.notes.tokens import Tokens

_HEADING = re.compile(r"F_*(?:[:.l]|$)")
_NOTHING_TO_TELL = re.compile(r"F_*:\.*f*[AK]_*\.")
_LABEL = re.compile(r"[xjasfo&|p]{1,4}([:.l])")
_WITHIN_FAMILY = frozenset(("maternal", "paternal", "consanguinity", "ancestry", "ethnicity", "other", "others"))


def opens_family_section(marks: str, place: int) -> bool:
    """Whether the "family history" at `place` is a heading with something under it."""
    starts_line = marks[max(0, place - 3) : place].rstrip("fjxp&|)")[-1:] in ("", ".", "l", ":")
    return starts_line and bool(_HEADING.match(marks, place)) and not _NOTHING_TO_TELL.match(marks, place)


def ends_section(tokens: Tokens, marks: str, stop: int) -> bool:
    """Whether the line or sentence that ends at `stop` is the last of its section."""
    return _is_blank_line(tokens, marks, stop) or _is_other_heading(tokens, marks, stop + 1)


def _is_blank_line(tokens: Tokens, marks: str, stop: int) -> bool:
    if stop < 2 or marks[stop - 1] != "." or marks[max(0, stop - 6) : stop].rstrip("._").endswith((":", "F")):
        return False  # a blank line may part a heading from its text
    breaks = tokens.written(stop - 1, stop)
    return breaks.count("\n") > 1 or breaks.count("\r") > 1


def _is_other_heading(tokens: Tokens, marks: str, first: int) -> bool:
    """A label with a colon, or a line in capitals, that names no relative and no finding."""
    label = _LABEL.match(marks, first)
    if not label or tokens.plain[first] in _WITHIN_FAMILY:
        return False
    written, ending = tokens.written(first, label.end() - 2), tokens.plain[label.start(1)]
    return written[0].isupper() if ending == ":" else ending.isspace() and written.isupper() and len(written) > 3
