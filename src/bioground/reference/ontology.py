"""The HPO graph. In the code a term is a number, its position in `Ontology.ids`."""

from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bioground.errors import InputError
from bioground.reference.index import Part
from bioground.reference.obo import read_obo, unescape
from bioground.reference.ragged import Ragged

PHENOTYPIC_ABNORMALITY = "HP:0000118"


class Ontology:
    def __init__(self, part: Part) -> None:
        self.version: str = part["version"]
        self.ids: list[str] = part["ids"]
        self.labels: list[str] = part["labels"]
        self.parents = Ragged.from_part(part, "parents")
        self.children = Ragged.from_part(part, "children")
        self.ancestors = Ragged.from_part(part, "ancestors")  # each term is among its own
        self.is_phenotype: NDArray[np.bool_] = part["is_phenotype"]  # strictly below HP:0000118
        self.obsolete: set[int] = part["obsolete"]
        self.replaced_by: dict[str, list[str]] = part["replaced_by"]  # from obsolete and alternative ids
        self.consider: dict[str, list[str]] = part["consider"]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {hpo_id: number for number, hpo_id in enumerate(self.ids)}

    @cached_property
    def descendants(self) -> Ragged:
        """Each term is among its own."""
        return self.ancestors.inverted(len(self))

    def current(self, hpo_id: str) -> int | None:
        """The live term that an id stands for, or None if it is unknown or has no single replacement."""
        seen = set()
        while hpo_id not in seen:
            seen.add(hpo_id)
            term = self.numbers.get(hpo_id)
            if term is not None and term not in self.obsolete:
                return term
            if len(replacements := self.replaced_by.get(hpo_id, [])) == 1:
                hpo_id = replacements[0]
        return None

    def describe(self, term: int) -> str:
        return f"{self.ids[term]} ({self.labels[term]})"


def compile_ontology(path: Path) -> Part:
    obo = read_obo(path)
    ids = [values[0] for values in obo.values("id")]
    numbers = {hpo_id: number for number, hpo_id in enumerate(ids)}
    if PHENOTYPIC_ABNORMALITY not in numbers:
        raise InputError(f"lacks {PHENOTYPIC_ABNORMALITY} (Phenotypic abnormality), so it is not a whole HPO", path)
    is_a = obo.values("is_a")
    if missing := sorted({p for row in is_a for p in row if p.startswith("HP:") and p not in numbers}):
        raise InputError(f"{missing[0]} is named as a parent but never defined; the file may be cut short", path)
    parents = [{numbers[parent] for parent in row if parent in numbers} for row in is_a]

    ancestors: list[set[int]] = [{term} for term in range(len(ids))]
    try:
        for term in TopologicalSorter(dict(enumerate(parents))).static_order():
            ancestors[term].update(*(ancestors[parent] for parent in parents[term]))
    except CycleError as error:
        raise InputError(f"{ids[error.args[1][0]]} is its own ancestor", path) from None

    root = numbers[PHENOTYPIC_ABNORMALITY]
    replaced_by = {old: [new] for new, olds in zip(ids, obo.values("alt_id"), strict=True) for old in olds}
    replaced_by |= {old: new for old, new in zip(ids, obo.values("replaced_by"), strict=True) if new}
    return {
        "version": obo.version,
        "ids": ids,
        "labels": [unescape(term.get("name", [""])[0]) for term in obo.terms],
        **Ragged.of(parents).to_part("parents"),
        **Ragged.of(parents).inverted(len(ids)).to_part("children"),
        **Ragged.of(ancestors).to_part("ancestors"),
        "is_phenotype": np.array([root in above and term != root for term, above in enumerate(ancestors)]),
        "obsolete": {term for term, flag in enumerate(obo.values("is_obsolete")) if flag == ["true"]},
        "replaced_by": replaced_by,
        "consider": {old: new for old, new in zip(ids, obo.values("consider"), strict=True) if new},
    }
