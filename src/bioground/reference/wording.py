"""The words that HPO gives each term: synonyms, a definition and UMLS codes."""

from pathlib import Path
from typing import NamedTuple

from bioground.reference.index import Part
from bioground.reference.obo import read_obo, split_quoted


class Synonym(NamedTuple):
    text: str
    scope: str  # EXACT, BROAD, NARROW or RELATED
    kind: str  # layperson, abbreviation, uk_spelling, plural_form, obsolete_synonym or empty


class Wording:
    def __init__(self, part: Part) -> None:
        self._synonyms: list[list[tuple[str, str, str]]] = part["synonyms"]
        self.definitions: list[str] = part["definitions"]
        self.umls: list[list[str]] = part["umls"]

    def synonyms(self, term: int) -> list[Synonym]:
        return [Synonym(*synonym) for synonym in self._synonyms[term]]


def compile_wording(path: Path) -> Part:
    obo = read_obo(path)
    return {
        "synonyms": [[_synonym(value) for value in term.get("synonym", ())] for term in obo.terms],
        "definitions": [split_quoted(term.get("def", [""])[0])[0] for term in obo.terms],
        "umls": [[code[5:] for code in codes if code.startswith("UMLS:")] for codes in obo.values("xref")],
    }


def _synonym(value: str) -> tuple[str, str, str]:
    text, qualifiers = split_quoted(value)
    return text, qualifiers[0] if qualifiers else "RELATED", qualifiers[1] if len(qualifiers) > 1 else ""
