"""Whose finding it is: the patient's or a relative's. The patterns read the marks that `cues` describes."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.tokens import Tokens
from bioground.results import Subject

_SEXES = {word: sex for sex in ("female", "male") for word in wordlists.items("word_kinds", sex)}

_EVENT = re.compile(r"[RFPGS.:uX]")
# A relative who only tells, or is only named in passing.
_INFORMANT = re.compile(r"R_*(?:&[Gf]?R_*)?[fvH_]*T?I")
_OWNS = re.compile(r"R_*(?:[&,][Gf]*R)*[f,(]*[wHvb]")
_SECTION_START = re.compile(r"F_*(?::|$|\.)")
_OWNER_AFTER = re.compile(
    r"[Mfjasp]*(?:[,&|]+[Mfjasp]+)*(?:[vHYf_]*(?P<link>o)[Gfjxp]{0,4}R(?![_f]*[IvH])|\([Gf]*R_*\))"
)
_SHARED = re.compile(r"R_*&f*[GP]")


@dataclass
class Narrative:
    """Follows whom a document is talking about, from one passage to the next."""

    in_family_section: bool = False
    patient_sex: str | None = None
    relative_sex: str | None = None  # of a relative whom "he" or "she" may mean

    def follow(self, tokens: Tokens, marks: str) -> "Subjects":
        places, subjects = [0], [self._default()]
        if self.in_family_section or "R" in marks or "F" in marks:
            for event in _EVENT.finditer(marks):
                subject = self._step(tokens, marks, event.start(), subjects[-1])
                if subject != subjects[-1]:
                    places.append(event.start())
                    subjects.append(subject)
        return Subjects(tokens, marks, places, subjects)

    def _default(self) -> Subject:
        return "family" if self.in_family_section else "patient"

    def _step(self, tokens: Tokens, marks: str, place: int, current: Subject) -> Subject:
        letter, word = marks[place], tokens.plain[place]
        if letter == ".":
            if self.in_family_section and _ends_paragraph(tokens, marks, place):
                self.in_family_section = False
            return self._default()
        if letter == "F":
            self.in_family_section |= _opens_line(marks, place) and bool(_SECTION_START.match(marks, place))
            return "family"
        if letter == "R":
            return self._relative(tokens, marks, place, current)
        if letter == "G":
            return self._pronoun(word, current)
        if letter == "P":
            if word.endswith("'s") or tokens.plain[place - 1 : place] == ("of",):
                return current
            self.patient_sex = self.patient_sex or _SEXES.get(word)
            self.relative_sex = None
            return "patient"
        if letter == "S" or (letter == ":" and _is_other_heading(tokens, marks, place)):
            self.in_family_section, self.relative_sex = False, None
            return "patient"
        return current

    def _relative(self, tokens: Tokens, marks: str, place: int, current: Subject) -> Subject:
        if _INFORMANT.match(marks, place):
            return self._default()
        lead = marks[max(0, place - 5) : place].rstrip("Gfjxp_")
        if lead.endswith("C") or (lead.endswith(("C_R&", "CR&"))):
            return current
        if lead.endswith(("o", "w")) and not _OWNS.match(marks, place) and not self.in_family_section:
            return current
        if lead.endswith(("P&", "P_&")) or tokens.plain[max(0, place - 3) : place - 1] in (
            ("he", "and"),
            ("she", "and"),
        ):
            return "patient"
        self.relative_sex = _SEXES.get(tokens.plain[place].removesuffix("'s"))
        return "family"

    def _pronoun(self, word: str, current: Subject) -> Subject:
        sex = _SEXES[word]
        self.patient_sex = self.patient_sex or (sex if sex != self.relative_sex else None)
        if self.in_family_section:
            return current
        if sex == self.relative_sex and (sex != self.patient_sex and self.patient_sex or current == "family"):
            return "family"
        if word in ("he", "she"):
            self.relative_sex = None
            return "patient"
        return current


@dataclass(frozen=True)
class Subjects:
    """Whom a passage is about: `subjects[n]` holds from token `places[n]` on."""

    tokens: Tokens
    marks: str
    places: list[int]
    subjects: list[Subject]

    def of(self, first: int, last: int) -> Subject:
        if first and self.tokens.plain[first - 1] in ("maternal", "paternal"):
            return "family"
        if "R" in self.marks[last : last + 20] and self._owner_follows(last):
            return "family"
        return self.subjects[bisect_right(self.places, first) - 1]

    def is_of_pregnancy(self, place: int) -> bool:
        """Whether the person last named is the mother, whose polyhydramnios, say, is a finding of her child."""
        person = self.marks.rfind("R", max(0, place - 60), place)
        return person >= 0 and self.tokens.plain[person].startswith(("mother", "mom", "mum"))

    def _owner_follows(self, last: int) -> bool:
        """ "Seizures were seen in her brother", "deafness (father)"."""
        owner = _OWNER_AFTER.match(self.marks, last, last + 24)
        if not owner or _SHARED.match(self.marks, owner.end() - 1):
            return False
        return not owner["link"] or self.tokens.plain[owner.start("link")] in ("in", "on", "among")


def _opens_line(marks: str, place: int) -> bool:
    return marks[max(0, place - 3) : place].rstrip("fjxp&|)")[-1:] in ("", ".", "l", ":")


def _ends_paragraph(tokens: Tokens, marks: str, place: int) -> bool:
    """A blank line ends a section, unless it only parts the heading from its text."""
    if place < 2 or marks[place - 1] != "." or marks[max(0, place - 5) : place].rstrip(".").endswith((":", "F", "F_")):
        return False
    breaks = tokens.written(place - 1, place)
    return breaks.count("\n") > 1 or breaks.count("\r") > 1


def _is_other_heading(tokens: Tokens, marks: str, colon: int) -> bool:
    """A capitalised label that names no relative, finding or family history."""
    label = re.search(r"(?:^|[.l])([xjasfo&|p]{1,4})$", marks[max(0, colon - 5) : colon])
    if not label or tokens.plain[colon] != ":" or tokens.plain[colon - 1] in ("side", "consanguinity", "ancestry"):
        return False
    first = colon - len(label[1])
    return tokens.written(first, first)[0].isupper() and tokens.plain[first] not in ("maternal", "paternal")
