"""Whether a finding is present, excluded or uncertain. The patterns read the marks that `cues` describes."""

import re

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.tokens import Tokens
from bioground.results import Status

_REACH = 60  # tokens
NORMAL = frozenset(wordlists.items("word_kinds", "normal"))
_DEGREES = frozenset(wordlists.items("word_kinds", "degrees"))

_ANY_CUE = re.compile(r"[NDTAEUVQ?]")
# The last cue, if nothing that ends a clause follows it.
_CUE_BEFORE = re.compile(r"[NDTUQ](_*(?:[:]\.?|[vH_f]*)[MxjaspfoK,&|()_w]*)$")
_CLOSED_BRACKETS = re.compile(r"\([^()]*\)")
# Too far: the cue is about something else, as in "no effect of the new drug on seizures".
_SPENT = re.compile(r"[^M,&|]*[xa][^M,&|]*[ow]|[^M]*\)|.*[Mxa]f*w|.*[Mxaj]f*\((?!f_)")
_NOT_REACHES = re.compile(r"[_f]*(?:(?:v|H)[_vfH]*[wo]?|j?[jp]*$|[jp]*M|j+\|)")
_LIST_AHEAD = re.compile(r"[Mxjaspfo,()]*?([|&])")
_LIST = r"(?:[fjasp]*(?:\([^().]*\))?(?:(?:(?:,[Mxjaspf]+)+,?)?[&|][Mxjaspfo]+)?)"
_CUE_AFTER = re.compile(
    rf"""M*(?: {_LIST} (?:o[fjp]*[asx])? f*[vH][vHf_]* (?P<verb>[AEVQ])(?![_f]*[Mjas])
         | [fas]* \(? f* (?P<bare>[AEV](?=_*(?:$|[.,)lobuwX&(])) | Q(?=$|[.,)l]))
         | f*[:(] [xPHf_]{{0,3}}? (?P<answer>[NDAEVQU])[_f]* (?=$|[.,)l(])
         )""",
    re.VERBOSE,
)
_ANSWER = re.compile(r"M*\.([NDAE])_*(?=$|[.,l])")


def status_of(match: Match, tokens: Tokens, marks: str, named_normal: bool = False) -> Status:
    """`named_normal` says that the word "normal" belongs to the term's own name."""
    first, last = match.places[0], match.places[-1]
    if not named_normal and not NORMAL.isdisjoint(tokens.plain[first : last + 1]):
        doubted = "T" in marks[max(0, first - 1) : last] or marks[first - 1 : first] in ("N", "D")
        return "present" if doubted else "excluded"
    if first and tokens.plain[first - 1] == "non":
        return "excluded"
    if asked := _question(tokens, marks, first, last):
        return asked
    start = marks.rfind(".", max(0, first - _REACH), first) + 1 or max(0, first - _REACH)
    if start > 2 and marks[start - 2] == ":":  # a list that starts on the line below its cue
        start = max(0, start - 6)
    if not _ANY_CUE.search(marks, start, last + 16):
        return "present"
    if marks[max(0, first - 6) : first].rstrip("Gfj_").endswith("Z"):
        return "present"
    return _inside(match, marks) or _after(marks, last) or _before(tokens, marks, start, first, last) or "present"


def _question(tokens: Tokens, marks: str, first: int, last: int) -> Status | None:
    """ "?seizures", "seizures?" and "Seizures? No"."""
    if tokens.plain[last + 1 : last + 2] == ("?",):
        if _ANSWER.match(marks, last):
            return "excluded"
        return "present" if tokens.plain[last + 2 : last + 3] == ("yes",) else "uncertain"
    if first and tokens.plain[first - 1] == "?":
        mark = tokens.span(first - 1, first - 1)[0]
        if not tokens.text[mark - 1 : mark].isalnum():
            return "uncertain"
    return None


def _inside(match: Match, marks: str) -> Status | None:
    """A cue between the words of a finding: "ears are not low set"."""
    between = marks[match.places[0] : match.places[-1]].rpartition("u")[2]
    if re.search(r"[NT][^,&]*$", between):
        return "excluded"
    return "uncertain" if "U" in between or "Q" in between else None


def _after(marks: str, last: int) -> Status | None:
    cue = _CUE_AFTER.match(marks, last, last + 20)
    if not cue:
        return None
    return "uncertain" if (cue["verb"] or cue["bare"] or cue["answer"]) in "VQU" else "excluded"


def _before(tokens: Tokens, marks: str, start: int, first: int, last: int) -> Status | None:
    before = _CLOSED_BRACKETS.sub(lambda brackets: "f" * len(brackets[0]), marks[start:first])
    cue = _CUE_BEFORE.search(before)
    if not cue:
        return None
    letter, between = cue[0][0], cue[1]
    if _SPENT.match(between) or (letter == "T" and not _NOT_REACHES.match(between)):
        return None
    if between.endswith(("xf", "jf")) and "o" not in between and tokens.plain[first - 1] == "the":
        return None  # "with no warning the seizures returned"
    if between.startswith(",") or (before[: cue.start()].endswith("M:") and "M" not in between and between):
        return None  # the cue answered an earlier item: "Seizures: no, ataxia: yes"
    status: Status = "uncertain" if letter in "UQ" else "excluded"
    item = max(between.rfind(","), between.rfind("&"))
    if item < 0 or "|" in between[item:]:
        return status
    ahead = _LIST_AHEAD.match(marks, last, last + _REACH)
    if ahead and ahead[1] == "|" and tokens.plain[ahead.start(1)] != "/":
        return status
    if "|" in between or _starts_afresh(tokens, marks, first - len(between) + item + 1, last):
        return None
    return _later_item(letter, before[: cue.start()], between, closed=bool(ahead) or "&" in between)


def _starts_afresh(tokens: Tokens, marks: str, item: int, last: int) -> bool:
    """Whether an item has a degree or a verb of its own: "no rash, mild scoliosis", "no rash and tone is low"."""
    if tokens.plain[item] in _DEGREES or "v" in marks[item:last]:
        return True
    return marks[last + 1 : last + 3].startswith(("v", "Y", "fY")) and tokens.plain[last + 1] not in ("were", "are")


def _later_item(letter: str, lead: str, between: str, closed: bool) -> Status | None:
    """The status of a later item in a list that has no "or" to show how far its cue reaches."""
    if letter in "UQ":
        return None if "," in between else "uncertain"
    if letter == "D":
        return "excluded"
    if re.search(r"[M,&w]f*$|,", lead.rpartition(":")[2][-12:]) and "M" in lead:
        return None  # one denial among positive findings: "hypotonia, no seizures, ataxia"
    if letter == "T" and "H" not in between:
        return None
    if "M" not in between:
        return None if lead else "uncertain"
    return "excluded" if closed else "uncertain"
