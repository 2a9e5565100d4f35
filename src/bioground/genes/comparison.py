"""One patient against every group of a table."""

from dataclasses import dataclass

import numpy as np

from bioground.genes.query import Query
from bioground.genes.table import VALUE_UNIT, MatchTable
from bioground.genes.weights import Floats, Numbers


@dataclass(frozen=True, slots=True)
class Comparison:
    table: MatchTable
    matches: list[memoryview]  # for each present term, a code for each group
    conflicts: dict[int, Numbers]  # for each excluded term, the groups that it counts against
    fit: Floats  # for each group


def compare(query: Query, table: MatchTable, conflict_weight: float) -> Comparison:
    fit = table.cost_per_term * np.float32(sum(query.weights))
    matches = []
    for term, weight in zip(query.present, query.weights, strict=True):
        codes, values = table.matches(term)
        matches.append(codes)
        fit += values * np.float32(weight * VALUE_UNIT)
    conflicts = {}
    for term in query.excluded if conflict_weight else ():
        conflicts[term], strengths = table.conflicts(term, query.other_sex)
        fit[conflicts[term]] += conflict_weight * query.excluded_weight * strengths
    return Comparison(table, matches, conflicts, fit)
