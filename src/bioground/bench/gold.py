"""Reads right answers and other tools' predictions, given as HPO ids or UMLS CUIs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from bioground import progress
from bioground.files.tables import Row
from bioground.reference import Reference
from bioground.reference.ids import HPO_ID, follow_id, standard_id

_CUI = re.compile(r"\bC\d{7}\b")


def codes_in(cells: Iterable[str]) -> list[str]:
    text = " ".join(cells)
    return [*map(standard_id, HPO_ID.findall(text)), *_CUI.findall(text)]


def terms_of(code: str, reference: Reference) -> list[str]:
    """The live ids that a code stands for. A CUI may have several, and an invented code has none."""
    if code.startswith("C"):
        return _by_cui(reference).get(code, [])
    term = reference.ontology.current(code)
    return [] if term is None else [reference.ontology.ids[term]]


def gold_ids(row: Row, column: str, reference: Reference) -> list[str]:
    ids: list[str] = []
    if row.items(column) and not codes_in(row.items(column)):
        raise row.error(f"{' '.join(row.items(column))!r} holds no HPO id or CUI")
    for code in codes_in(row.items(column)):
        if not (terms := terms_of(code, reference)):
            cause = f"{code} has no HPO term." if code.startswith("C") else follow_id(reference.ontology, code)[1]
            progress.log.warning(f"{row.file}, row {row.number}: {cause} No system can get it right.")
        ids += terms or [code]
    return list(dict.fromkeys(ids))


@cache
def _by_cui(reference: Reference) -> dict[str, list[str]]:
    ontology, ids = reference.ontology, defaultdict(list)
    for term, codes in enumerate(reference.wording.umls):
        for code in codes if term not in ontology.obsolete else ():
            ids[code].append(ontology.ids[term])
    return dict(ids)
