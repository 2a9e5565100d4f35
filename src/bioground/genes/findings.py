"""The findings that patients are compared with, in groups: those of a disease, of a gene, of a gene's solved cases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bioground.genes.hallmarks import named_share
from bioground.genes.profile import SolvedCase
from bioground.genes.weights import Floats, Numbers
from bioground.reference import Reference
from bioground.reference.annotations import ANY_SEX
from bioground.reference.ragged import Ragged

_ASSUMED_FREQUENCY = 0.5
# How many patients a frequency stands for when it is not a count, such as "Frequent".
_ASSUMED_COHORT = 10


class Findings(NamedTuple):
    """Columns of a table with one row per finding."""

    group: Numbers
    term: Numbers
    source: Numbers  # the number of the disease or the solved case
    frequency: Floats  # as reported; NaN if unknown
    estimate: Floats  # the frequency to score with, which is never 0 or 1
    sex: Numbers
    hallmark: Floats  # from 0 to 1: how far the disease is named after it

    def take(self, rows: Numbers) -> "Findings":
        return Findings._make(column[rows] for column in self)


def expand(lists: Ragged, rows: Numbers) -> tuple[Numbers, Numbers]:
    """The values of the given rows, end to end, and before them the position in `rows` that each comes from."""
    lengths = np.diff(lists.starts)[rows]
    positions = np.repeat(np.arange(len(rows)), lengths)
    shifts = lists.starts[rows] - (np.cumsum(lengths) - lengths)
    return positions, lists.values[np.arange(len(positions)) + shifts[positions]]


def disease_findings(reference: Reference) -> Findings:
    """One row per disease and phenotype that it has. Reports of the same one are pooled by their size."""
    annotations, terms = reference.annotations, len(reference.ontology)
    rows = np.flatnonzero(reference.ontology.is_phenotype[annotations.term])
    pairs = annotations.disease[rows].astype(np.int64) * terms + annotations.term[rows]
    pairs, first, pair = np.unique(pairs, return_index=True, return_inverse=True)

    reported, cohort, sex = annotations.frequency[rows], annotations.cohort[rows], annotations.sex[rows]
    patients = np.where(np.isnan(reported), 0, np.where(cohort > 0, cohort, _ASSUMED_COHORT))
    seen, affected = np.bincount(pair, patients), np.bincount(pair, patients * np.nan_to_num(reported))
    frequency = np.divide(affected, seen, out=np.full(len(pairs), np.nan), where=seen > 0)
    estimate = (affected + _ASSUMED_FREQUENCY) / (seen + 1)

    positive = reported != 0
    one_sex = np.where(np.bincount(pair, sex != sex[first][pair]) > 0, ANY_SEX, sex[first])
    disease, term = np.divmod(pairs, terms)
    findings = Findings(disease, term, disease, frequency, estimate, one_sex, named_share(reference, disease, term))
    # A count of none outweighs a bare mention, so the frequency must not be 0 either.
    return findings.take(np.flatnonzero((np.bincount(pair, positive) > 0) & (frequency != 0)))


def with_gene_groups(findings: Findings, gene_diseases: Ragged, diseases: int) -> Findings:
    """After the diseases, add a group for each gene that holds the findings of all its diseases."""
    copied, genes = expand(gene_diseases.inverted(diseases), findings.group)
    pooled = findings.take(copied)._replace(group=diseases + genes)
    return Findings._make(np.concatenate(columns) for columns in zip(findings, pooled, strict=True))


def solved_findings(cases: Sequence[SolvedCase], groups: Mapping[str, int]) -> Findings:
    """One row per case and present term, in the group of the case's gene."""
    sizes = Counter(case.symbol for case in cases)
    rows = [
        (groups[case.symbol], term, number, weight / (sizes[case.symbol] + 1))
        for number, case in enumerate(cases)
        for term, weight in case.profile.present.items()
    ]
    table = np.array(rows).reshape(-1, 4)
    group, term, source = table[:, :3].astype(np.int64).T
    frequency, sex, hallmark = (np.full(len(rows), value) for value in (np.nan, ANY_SEX, 0.0))
    return Findings(group, term, source, frequency, table[:, 3], sex, hallmark)
