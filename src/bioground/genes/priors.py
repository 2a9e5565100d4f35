"""Features of diseases and genes that say how likely each is before any finding is seen."""

import numpy as np
from numpy.typing import ArrayLike

from bioground.genes.findings import Findings
from bioground.genes.inheritance import annotated_with
from bioground.genes.weights import Features, Floats, Numbers
from bioground.reference import Reference
from bioground.results import Sex

SEXES: tuple[Sex | None, ...] = (None, "female", "male")

# OMIM has numbered its entries in order since 1994; the first and a recent number of that series.
_FIRST_SERIAL, _RECENT_SERIAL = 600_000, 621_000


def disease_features(reference: Reference, findings: Findings, sex: Sex | None) -> Features:
    annotations = reference.annotations
    diseases = len(annotations.disease_ids)
    largest_cohort = np.zeros(diseases)
    np.maximum.at(largest_cohort, annotations.disease, annotations.cohort.astype(float))
    x_linked = annotated_with(reference, "x-linked")
    mostly_male = annotated_with(reference, "y-linked") | x_linked & ~annotated_with(reference, "x-linked-dominant")
    return {
        "disease.findings": np.log1p(np.bincount(findings.group, minlength=diseases)),
        "disease.largest_cohort": np.log1p(largest_cohort),
        "disease.recency": np.array([_recency(name) for name in annotations.disease_ids]),
        "disease.orphanet": np.array([name.startswith("ORPHA") for name in annotations.disease_ids]),
        "disease.dominant": annotated_with(reference, "autosomal-dominant"),
        "disease.recessive": annotated_with(reference, "autosomal-recessive"),
        "disease.x_linked": x_linked,
        "disease.unlikely_sex": mostly_male & (sex == "female"),
    }


def link_features(reference: Reference, findings: Findings, sex: Sex | None) -> Features:
    """For each pair of a gene and one of its diseases, in the order of `Annotations.gene_diseases`."""
    links = reference.annotations.gene_diseases
    gene, disease = links.owners(), links.values
    features = {name: values[disease] for name, values in disease_features(reference, findings, sex).items()}
    sharing = np.bincount(disease)[disease]
    own_findings = np.expm1(features["disease.findings"]) / sharing
    orphanet = features["disease.orphanet"]
    earliest = np.ones(len(links))
    np.minimum.at(earliest, gene[~orphanet], features["disease.recency"][~orphanet])

    def gene_total(values: ArrayLike) -> Floats:
        return np.bincount(gene, values)[gene].astype(np.float64)

    return features | {
        "gene.sharing_the_disease": np.log(sharing),
        "gene.diseases": np.log(np.bincount(gene)[gene]),
        "gene.own_diseases": np.log1p(gene_total(1 / sharing)),
        "gene.own_findings": np.log1p(gene_total(own_findings)),
        "gene.own_orphanet_findings": np.log1p(gene_total(own_findings * orphanet)),
        "gene.cohorts": np.log1p(gene_total(np.expm1(features["disease.largest_cohort"]))),
        "gene.only_orphanet": gene_total(~orphanet) == 0,
        "gene.recency": earliest[gene],
        "gene.dominant": gene_total(features["disease.dominant"]) > 0,
        "gene.unlikely_sex": gene_total(features["disease.unlikely_sex"]) > gene_total(~orphanet) / 2,
    }


def solved_features(cases: Numbers) -> Features:
    """For each gene with solved cases, from their number."""
    return {"gene.solved": np.ones(len(cases)), "gene.solved_cases": np.log(cases)}


def _recency(disease_id: str) -> float:
    """From 0 for a disease that has long been known, and so tends to be commoner, to 1 for a new one."""
    source, _, number = disease_id.partition(":")
    if source != "OMIM" or not number.isdecimal() or int(number) < _FIRST_SERIAL:
        return 0.0
    return min((int(number) - _FIRST_SERIAL) / (_RECENT_SERIAL - _FIRST_SERIAL), 1.0)
