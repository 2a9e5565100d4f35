"""Turning the matches that were scored into evidence."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from bioground.genes.comparison import Comparison
from bioground.genes.query import Query
from bioground.genes.table import TERM_MASK, MatchTable
from bioground.genes.weights import Floats
from bioground.reference.ontology import Ontology
from bioground.results import Evidence

Match = Literal["exact", "narrower", "broader", "related", "conflict"]
Sources = Callable[[int], str]  # the id of each of a table's sources

# Two findings are not alike for sharing an ancestor that more than a quarter of all diseases have.
_LEAST_INFORMATION = math.log(4)


class Witness(NamedTuple):
    """A group that a score was taken from."""

    comparison: Comparison
    group: int
    sources: Sources


class Explainer:
    def __init__(self, ontology: Ontology, information: Floats) -> None:
        self._ontology, self._information = ontology, information
        self._depth = lru_cache(maxsize=len(ontology))(self._find_depth)
        self._evidence = lru_cache(maxsize=30_000)(self._describe)

    def explain(self, query: Query, witnesses: list[Witness]) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
        """The evidence, and the ids of the unexplained terms.

        The first witness that has a term itself speaks for it, or else the first with a partial match.
        """
        evidence, unexplained = [], []
        for position, term in query.as_given:
            found = None
            for comparison, group, sources in witnesses:
                code = comparison.matches[position][group]
                via = code & TERM_MASK
                if code and (via == term or not found):
                    found = self._evidence(term, via, comparison.table, group, sources)
                    if via == term:
                        break
            if found:
                evidence.append(found)
            else:
                unexplained.append(self._ontology.ids[term])
        evidence += filter(None, (self._conflict(term, witnesses) for term in query.excluded))
        return tuple(evidence), tuple(unexplained)

    def _conflict(self, term: int, witnesses: list[Witness]) -> Evidence | None:
        for comparison, group, sources in witnesses:
            if group in comparison.conflicts.get(term, ()):
                return self._evidence(term, term, comparison.table, group, sources, "conflict")
        return None

    def _describe(
        self, term: int, via: int, table: MatchTable, group: int, sources: Sources, match: Match | None = None
    ) -> Evidence | None:
        """None if `via` is too general to explain anything."""
        if via != term and self._depth(via) < 2:
            return None
        annotation, source, frequency = table.finding(via, group)
        if via == term:
            match = match or ("exact" if annotation == term else "narrower")
        elif via == annotation:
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
            sources(source),
            None if math.isnan(frequency) else round(frequency, 4),
        )

    def _find_depth(self, term: int) -> int:
        """The fewest steps from Phenotypic abnormality: 1 for an organ system."""
        is_phenotype = self._ontology.is_phenotype
        return 1 + min(
            (self._depth(parent) for parent in self._ontology.parents[term] if is_phenotype[parent]), default=0
        )
