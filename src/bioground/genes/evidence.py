"""Turning the matches that were scored into evidence."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from bioground.genes.comparison import Comparison
from bioground.genes.query import Query
from bioground.genes.table import TERM_MASK
from bioground.genes.weights import Floats
from bioground.reference.ontology import Ontology
from bioground.results import Evidence

Match = Literal["exact", "narrower", "broader", "related", "conflict"]

# Two findings are not alike for sharing an ancestor that more than a quarter of all diseases have.
_LEAST_INFORMATION = math.log(4)


class Witness(NamedTuple):
    """A group that a score was taken from."""

    comparison: Comparison
    group: int
    sources: Sequence[str]  # the ids of the table's sources


class Explainer:
    def __init__(self, ontology: Ontology, information: Floats) -> None:
        self._ontology, self._information = ontology, information
        self._depth = lru_cache(maxsize=len(ontology))(self._find_depth)

    def explain(self, query: Query, witnesses: list[Witness]) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
        """The evidence, and the ids of the unexplained terms.

        The first witness that has a term itself speaks for it, or else the first with a partial match.
        """
        evidence, unexplained = [], []
        columns = [witness.comparison.matches[:, witness.group].tolist() for witness in witnesses]
        for term, *codes in zip(query.present, *columns, strict=True):
            if found := self._best_evidence(term, codes, witnesses):
                evidence.append(found)
            else:
                unexplained.append(self._ontology.ids[term])
        evidence += filter(None, (self._conflict(term, witnesses) for term in query.excluded))
        return tuple(evidence), tuple(unexplained)

    def _best_evidence(self, term: int, codes: list[int], witnesses: list[Witness]) -> Evidence | None:
        for position, code in enumerate(codes):
            if code and code & TERM_MASK == term:
                return self._evidence(term, term, witnesses[position])
        for position, code in enumerate(codes):
            if code and (found := self._evidence(term, code & TERM_MASK, witnesses[position])):
                return found
        return None

    def _conflict(self, term: int, witnesses: list[Witness]) -> Evidence | None:
        for witness in witnesses:
            if witness.group in witness.comparison.conflicts.get(term, ()):
                return self._evidence(term, term, witness, "conflict")
        return None

    def _evidence(self, term: int, via: int, witness: Witness, match: Match | None = None) -> Evidence | None:
        """None if `via` is too general to explain anything."""
        annotation, source, frequency = witness.comparison.table.finding(via, witness.group)
        if via == term:
            match = match or ("exact" if annotation == term else "narrower")
        elif via == annotation and self._depth(via) > 1:
            match = "broader"
        elif self._depth(via) > 2 and self._information[via] >= _LEAST_INFORMATION:
            match = "related"
        else:
            return None
        ids, labels = self._ontology.ids, self._ontology.labels
        return Evidence(
            ids[term],
            labels[term],
            match,
            ids[annotation],
            labels[annotation],
            ids[via],
            labels[via],
            witness.sources[source],
            None if math.isnan(frequency) else round(frequency, 4),
        )

    def _find_depth(self, term: int) -> int:
        """The fewest steps from Phenotypic abnormality: 1 for an organ system."""
        is_phenotype = self._ontology.is_phenotype
        return 1 + min(
            (self._depth(parent) for parent in self._ontology.parents[term] if is_phenotype[parent]), default=0
        )
