"""Reading the tables of cases whose gene is known."""

import csv
from pathlib import Path
from typing import cast

from bioground.genes.profile import Profile, SolvedCase
from bioground.reference.ontology import Ontology
from bioground.results import Sex


def read_cases(path: Path, ontology: Ontology) -> list[SolvedCase]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [SolvedCase(row["id"], row["gene"], _profile(row, ontology)) for row in rows]


def _profile(row: dict[str, str], ontology: Ontology) -> Profile:
    present = _phenotypes(row["hpo_ids"], ontology)
    implied = {ancestor for term in present for ancestor in ontology.ancestors[term]}
    excluded = [term for term in _phenotypes(row.get("excluded_hpo_ids", ""), ontology) if term not in implied]
    sex = cast(Sex, row["sex"]) if row.get("sex") in ("female", "male") else None
    return Profile(dict.fromkeys(present, 1.0), tuple(excluded), sex)


def _phenotypes(cell: str, ontology: Ontology) -> list[int]:
    terms = {ontology.current(hpo_id) for hpo_id in cell.split(",")}
    return sorted(term for term in terms if term is not None and ontology.is_phenotype[term])
