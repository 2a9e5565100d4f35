"""HPO ids as people write them, and what has become of each in the loaded release."""

import re

from bioground.reference.ontology import Ontology

# HP:0001250, HP_0001250, hp:1250, HPO 0001250, and the last part of an OBO address.
HPO_ID = re.compile(r"(?:https?://[\w./]+/)?(?<![a-z0-9])HPO?\s*[:_：]?\s*(\d+)(?!\w)", re.IGNORECASE)


def standard_id(digits: str) -> str:
    return f"HP:{digits.lstrip('0'):0>7}"


def parse_id(text: str) -> str | None:
    """The id that the whole of `text` spells. Seven digits alone are one too."""
    text = text.strip()
    if match := HPO_ID.fullmatch(text):
        return standard_id(match[1])
    return standard_id(text) if re.fullmatch(r"\d{7}", text, re.ASCII) else None


def follow_id(ontology: Ontology, hpo_id: str) -> tuple[int | None, str | None]:
    """The live term for an id, and a message if that took a replacement or there is none."""
    term = ontology.current(hpo_id)
    if term is not None:
        same = ontology.ids[term] == hpo_id
        return term, None if same else f"{hpo_id} is obsolete; it was replaced by {ontology.describe(term)}."
    if hpo_id not in ontology.numbers:
        return None, f"{hpo_id} is not in HPO {ontology.version}: it is mistyped, or newer than that release."
    suggested = (ontology.current(i) for i in ontology.replaced_by.get(hpo_id, []) + ontology.consider.get(hpo_id, []))
    suggestions = " or ".join(ontology.describe(term) for term in suggested if term is not None)
    advice = f"; consider {suggestions}" if suggestions else ""
    return None, f"{ontology.describe(ontology.numbers[hpo_id])} is obsolete and has no direct replacement{advice}."
