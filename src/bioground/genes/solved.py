"""What a lab's own solved cases add to the scores of their genes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bioground.genes.comparison import Comparison, compare
from bioground.genes.entries import propagate
from bioground.genes.findings import solved_findings
from bioground.genes.priors import solved_features
from bioground.genes.profile import SolvedCase
from bioground.genes.query import Query
from bioground.genes.table import MatchTable, compile_table
from bioground.genes.weights import Floats, Weights, weigh
from bioground.reference.ontology import Ontology


class SolvedScorer:
    """The table has a group for each gene with solved cases. It is small, so it is never written to disk."""

    def __init__(self, cases: Sequence[SolvedCase], information: Floats, weights: Weights, ontology: Ontology) -> None:
        counts = Counter(case.symbol for case in cases)
        self.groups = {symbol: group for group, symbol in enumerate(counts)}
        self.sources = [f"solved:{case.id}" for case in cases]
        self.findings = solved_findings(cases, self.groups)
        self.entries = propagate(self.findings, len(counts), ontology)
        self.features = solved_features(np.array(list(counts.values())))
        self._information, self._ontology = information, ontology
        self._table = self.table_with(weights)
        self._priors = weigh(self.features, weights)

    def table_with(self, weights: Weights) -> MatchTable:
        groups = len(self.groups)
        part = compile_table(self.findings, self.entries, groups, self._information, weights, self._ontology)
        return MatchTable(part, self._ontology)

    def compare(self, query: Query) -> Comparison:
        # One patient's finding is too little to hold its absence against another.
        return compare(query, self._table, conflict_weight=0)

    def bonuses(self, comparison: Comparison) -> Floats:
        """For each group. Solved cases that are unlike the patient never count against their gene."""
        return np.maximum(comparison.fit + self._priors, 0)
