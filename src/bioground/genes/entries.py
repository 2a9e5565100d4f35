"""Findings carried up the ontology, with the features that say what a match with each is worth."""

from dataclasses import dataclass

import numpy as np

from bioground.genes.findings import Findings, expand
from bioground.genes.weights import Features, Floats, Numbers
from bioground.reference.ontology import Ontology


@dataclass(frozen=True)
class Entries:
    """One row per term and group with a finding at or below the term, sorted by term and then by group."""

    term: Numbers
    group: Numbers
    finding: Numbers  # the one to show: the term itself if it is annotated, else the most frequent below it
    count: Numbers  # of findings at or below the term
    frequency: Floats  # the chance of having any of them
    hallmark: Floats  # the highest among them


def propagate(findings: Findings, groups: int, ontology: Ontology) -> Entries:
    frequent_first = np.argsort(-findings.estimate, kind="stable")
    positions, terms = expand(ontology.ancestors, findings.term[frequent_first])
    phenotypes = ontology.is_phenotype[terms]
    rows, terms = frequent_first[positions[phenotypes]], terms[phenotypes].astype(np.int64)

    keys = terms * groups + findings.group[rows]
    order = np.argsort(2 * keys + (findings.term[rows] != terms), kind="stable")
    rows, keys = rows[order], keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    frequency = 1 - np.multiply.reduceat(1 - findings.estimate[rows], firsts)
    count = np.diff(firsts, append=len(keys))
    hallmark = np.maximum.reduceat(findings.hallmark[rows], firsts)
    return Entries(keys[firsts] // groups, keys[firsts] % groups, rows[firsts], count, frequency, hallmark)


def information_content(entries: Entries, diseases: int, terms: int) -> Floats:
    """For each term, minus the log of the share of diseases that have it."""
    counts = np.bincount(entries.term[entries.group < diseases], minlength=terms)
    return np.log((diseases + 1) / (counts + 1))


def group_features(findings: Findings, groups: int) -> Features:
    """A group with many findings matches many patients by chance. These count once per present term."""
    return {
        "group.findings": np.log1p(np.bincount(findings.group, minlength=groups)),
        "group.expected_findings": np.log1p(np.bincount(findings.group, findings.estimate, groups)),
    }


def match_features(entries: Entries, findings: Findings, information: Floats) -> Features:
    """Each feature has one weight for a match with the patient's own term, and one for a match with an ancestor."""
    specificity = information[entries.term]
    annotation = findings.term[entries.finding]
    annotated = annotation == entries.term
    size = np.log1p(np.bincount(findings.group))[entries.group]
    prominence = specificity * np.sqrt(entries.frequency)
    length = np.sqrt(1 + np.bincount(entries.group, prominence**2))[entries.group]
    return {
        "constant": np.ones(len(annotated)),
        "information": specificity,
        "information_squared": specificity**2 / 10,
        "annotated": annotated,
        "annotated_information": annotated * specificity,
        "distance": information[annotation] - specificity,
        "frequency": entries.frequency,
        "frequency_information": entries.frequency * specificity,
        "frequency_unknown": np.isnan(findings.frequency[entries.finding]),
        "count": np.log(entries.count),
        "group_size": size,
        "prominence": 10 * prominence / length,
        "hallmark": entries.hallmark,
        "hallmark_information": entries.hallmark * specificity,
    }


def conflict_strength(entries: Entries, findings: Findings) -> Floats:
    """How surprising it is to lack each entry's term. Lacking an occasional finding says next to nothing."""
    return findings.estimate[entries.finding] ** 2
