"""Whose finding it is: the patient's or a relative's. The patterns read the marks that `cues` describes."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from bioground.phenotypes.notes import wordlists
from bioground.phenotypes.notes.sections import ends_section, opens_family_section
from bioground.phenotypes.notes.tokens import Tokens
from bioground.results import Subject

_SEXES = {word: sex for sex in ("female", "male") for word in wordlists.items("word_kinds", sex)}

_EVENT = re.compile(r"[RFPGSH.l]")
_RELATIVES = r"R_*(?:&[Gf]?R_*){0,3}"
_TELLS = re.compile(rf"{_RELATIVES}[fHpj_]{{0,3}}T?(?:I(?!_*oH)|[DE](?=[fM]))")  # mother reports
_IS_WELL = re.compile(rf"{_RELATIVES}[vf]{{1,3}}K_*(?:&K_*)?[,&]{{1,2}}(?![Hv,&X])")  # parents are healthy, and
_OWNS = re.compile(rf"{_RELATIVES}[f,(]{{0,3}}[wW]")  # a sister with, a sister who
_OWNER_AFTER = re.compile(r"[Mfjasp,&|]*(?:[vHYIf_]*(?P<link>o)[Gfjxp]{0,4}R(?!_*&f*[GP])|\([Gfj]*R_*\))")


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
        """Whether the relative last named is the mother, whose polyhydramnios, say, is a finding of her child."""
        person = self.marks.rfind("R", max(0, place - 60), place)
        return person >= 0 and self.tokens.plain[person].startswith(("mother", "mom", "mum"))

    def _owner_follows(self, last: int) -> bool:
        """As in "seizures were seen in her brother" and "deafness (father)"."""
        owner = _OWNER_AFTER.match(self.marks, last, last + 24)
        return bool(owner and (not owner["link"] or self.tokens.plain[owner.start("link")] in ("in", "on", "among")))


@dataclass
class Narrative:
    """Follows whom one document is talking about, from each passage to the next."""

    in_family_section: bool = False
    in_aside: bool = False  # "born to a mother with epilepsy", which the sentence's own verb ends
    patient_sex: str | None = None
    relative_sex: str | None = None  # of a relative whom "he" or "she" may mean

    def follow(self, tokens: Tokens, marks: str) -> Subjects:
        places, subjects = [0], [self._default()]
        if self.in_family_section or "R" in marks or "F" in marks:
            for event in _EVENT.finditer(marks):
                subject = self._turn(tokens, marks, event.start(), subjects[-1])
                if subject and subject != subjects[-1]:
                    places.append(event.start())
                    subjects.append(subject)
        return Subjects(tokens, marks, places, subjects)

    def _default(self) -> Subject:
        return "family" if self.in_family_section else "patient"

    def _turn(self, tokens: Tokens, marks: str, place: int, current: Subject) -> Subject | None:
        """Whom the text turns to at `place`, if anyone."""
        match marks[place]:
            case "." | "l":
                self.in_family_section = self.in_family_section and not ends_section(tokens, marks, place)
                self.in_aside = False
                # "Mother:" also heads the line below it.
                return None if marks[place - 2 : place] == "R:" else self._default()
            case "H":
                return self._default() if self.in_aside else None
            case "G":
                return self._pronoun(tokens, place, current)
            case "P":
                return self._patient(tokens, marks, place)
            case "R":
                return self._relative(tokens, marks, place)
            case "F":
                self.in_family_section = self.in_family_section or opens_family_section(marks, place)
                self.in_aside = marks[max(0, place - 3) : place].rstrip("fjN").endswith(("w", "P"))
                return "family"
        if current == "family" and "R" in marks[max(0, place - 2) : place + 5]:
            return None  # "examination of the father"
        self.in_family_section, self.relative_sex = False, None
        return "patient"

    def _patient(self, tokens: Tokens, marks: str, place: int) -> Subject | None:
        word = tokens.plain[place]
        if word.endswith("'s") or "of" in tokens.plain[max(0, place - 2) : place]:
            return None
        if word in _SEXES or word in ("child", "baby", "infant"):  # these may be anyone's
            clause = marks[max(0, place - 6) : place].rpartition(".")[2]
            if self.in_family_section or re.search(r"R_*[WHvwf]+[jp]*$", clause):
                return None
        self.patient_sex = self.patient_sex or _SEXES.get(word)
        self.in_family_section, self.relative_sex = False, None
        return "patient"

    def _relative(self, tokens: Tokens, marks: str, place: int) -> Subject | None:
        words, before = tokens.plain, marks[max(0, place - 7) : place]
        lead = before.rstrip("GKfjxp_").removesuffix("R&").rstrip("GKfjxp_")
        if words[place] == "the" or lead.endswith("C") or before.endswith("wG"):
            return None
        if re.search(r"[PG]_*&[Gfj]*$", before):
            return "patient"  # "he and his brother"
        self.in_aside = lead.endswith(("o", "w")) and lead[-2:] not in ("o", ".o")
        if self.in_aside and not _OWNS.match(marks, place):
            self.in_aside = False
            return None
        self.in_aside = self.in_aside and "W" not in marks[place : place + 4]
        self.relative_sex = _SEXES.get(words[place].removesuffix("'s"))
        return self._default() if _TELLS.match(marks, place) or _IS_WELL.match(marks, place) else "family"

    def _pronoun(self, tokens: Tokens, place: int, current: Subject) -> Subject | None:
        word = tokens.plain[place]
        sex = _SEXES[word]
        if sex != self.relative_sex:
            if self.in_family_section and self.patient_sex != sex and self.relative_sex is None:
                return None
            self.patient_sex = self.patient_sex or sex
        elif self.patient_sex not in (sex, None) or self.in_family_section:
            return "family"
        elif current == "family" and not self.in_aside and tokens.plain[place - 1] not in ("but", "whereas", ","):
            return None
        if word in ("his", "her"):
            return None
        self.relative_sex = None
        return "patient"
