"""Which diseases and genes are left when the mode of inheritance is narrowed."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from bioground.genes.inheritance import MODES, Flags, fitting
from bioground.reference import Reference
from bioground.reference.ragged import Ragged


@dataclass(frozen=True)
class Scope:
    diseases: Flags
    links: Flags  # for each of `Annotations.gene_diseases.values`
    gene_diseases: Ragged  # only those links
    whole_genes: Flags  # genes for which a record with no mode counts too


def scope_of(reference: Reference, modes: Collection[str]) -> Scope:
    """A disease with no mode (any of Orphanet's) counts for a gene if all the gene's diseases that have one fit."""
    annotations = reference.annotations
    every = annotations.gene_diseases
    gene, disease, genes = every.owners(), every.values, len(every)
    if not modes:
        return Scope(np.ones(len(annotations.disease_ids), bool), np.ones(len(gene), bool), every, np.ones(genes, bool))

    fits, has_mode = fitting(reference, modes), fitting(reference, MODES)
    fitting_count = np.bincount(gene[fits[disease]], minlength=genes)
    whole_genes = (fitting_count > 0) & (fitting_count == np.bincount(gene[has_mode[disease]], minlength=genes))
    links = fits[disease] | whole_genes[gene]
    fits[disease[links]] = True
    starts = np.searchsorted(gene[links], np.arange(genes + 1)).astype(np.int32)
    return Scope(fits, links, Ragged(starts, disease[links]), whole_genes)
