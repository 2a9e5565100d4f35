"""Looks terms up by their whole name or synonym."""

import re
import unicodedata
from collections import defaultdict

from bioground.reference.index import Part
from bioground.reference.ontology import Ontology
from bioground.reference.wording import Wording

# Signs stay, since "CD4+ T cells" is not "CD4- T cells".
_WORD = re.compile(r"[^\W_]+(?:\+|-(?!\w))?")


def plain(name: str) -> str:
    """A name without letter case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(_WORD.findall("".join(letters)))


class Names:
    def __init__(self, part: Part) -> None:
        self.terms_by_name: dict[str, list[int]] = part["terms_by_name"]

    def terms(self, name: str) -> list[int]:
        """The terms that a name fits best. There are several when it is ambiguous."""
        return self.terms_by_name.get(plain(name), [])


def compile_names(ontology: Ontology, wording: Wording) -> Part:
    # A label wins over an exact synonym, and that over a looser one.
    tiers: list[dict[str, set[int]]] = [defaultdict(set) for _ in range(3)]
    for term, label in enumerate(ontology.labels):
        if term in ontology.obsolete:
            continue
        tiers[0][plain(label)].add(term)
        for synonym in wording.synonyms(term):
            if synonym.kind != "obsolete_synonym":
                tiers[1 if synonym.scope == "EXACT" else 2][plain(synonym.text)].add(term)
    return {"terms_by_name": {name: sorted(terms) for tier in reversed(tiers) for name, terms in tier.items() if name}}
