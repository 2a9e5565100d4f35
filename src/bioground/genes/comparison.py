"""One patient against every group of a table."""

from dataclasses import dataclass

import numpy as np

from bioground.genes.query import Query
from bioground.genes.table import TERM_BITS, VALUE_UNIT, Codes, MatchTable
from bioground.genes.weights import Floats, Numbers


@dataclass(frozen=True, slots=True)
class Comparison:
    table: MatchTable
    matches: list[Codes]  # for each present term, a code for each group
    conflicts: dict[int, Numbers]  # for each excluded term, the groups that it counts against
    fit: Floats  # for each group


def compare(query: Query, table: MatchTable, conflict_weight: float) -> Comparison:
    matches = [table.matches(term) for term in query.present]
    fit = table.cost_per_term * np.float32(sum(query.weights))
    for row, weight in zip(matches, query.weights, strict=True):
        if weight:
            fit += np.multiply(row >> TERM_BITS, np.float32(weight * VALUE_UNIT), dtype=np.float32, casting="unsafe")
    conflicts = {}
    for term in query.excluded if conflict_weight else ():
        conflicts[term], strengths = table.conflicts(term, query.other_sex)
        fit[conflicts[term]] += conflict_weight * query.excluded_weight * strengths
    return Comparison(table, matches, conflicts, fit)
