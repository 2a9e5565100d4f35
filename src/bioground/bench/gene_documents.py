"""Retrieval for the gene study: a document for each gene or each phenotype, found by embedding."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

import numpy as np

from bioground import progress
from bioground.errors import InputError
from bioground.genes.findings import disease_findings
from bioground.models.embedder_files import DEFAULT_EMBEDDER, find_embedder
from bioground.models.embedding import Embedder, Vectors, unit
from bioground.models.model import Model
from bioground.reference import Reference

_NEAREST = 10
_MOST_ITEMS = 40  # in a document, so that ten fit into a prompt
_BATCH = 64


class Documents:
    def __init__(self, reference: Reference, kind: Literal["g2p", "p2g"], model: Model | None) -> None:
        self.texts, self._reference, self._kind, self._model = _texts(reference, kind), reference, kind, model
        self._local = None if model else Embedder(find_embedder(DEFAULT_EMBEDDER), threads=2)
        self._vectors: Vectors | None = None

    def load(self) -> None:
        """An API's vectors are kept in the reply store, since they cost money, and local ones in the index."""
        if self._local:
            local, description = self._local, f"Embedding the {self._kind} documents"

            def build() -> dict[str, Vectors]:
                with progress.step(f"{len(self.texts):,} documents", len(self.texts)) as advance:
                    return {"vectors": local.embed_many(self.texts, advance)}

            part = self._reference.compiled(
                self._kind, build, description, ["ontology", "annotations"], [Path(__file__)]
            )
            self._vectors = part["vectors"]
        elif model := self._model:
            batches = [self.texts[start : start + _BATCH] for start in range(0, len(self.texts), _BATCH)]
            if model.defers:
                raise InputError("an API's embeddings cannot be batched or estimated; use the local embedding model")
            self._vectors = unit(np.vstack(list(model.each(model.embed, batches))))

    def nearest(self, query: str) -> list[str]:
        assert self._vectors is not None
        vector = self._local.embed(query) if self._local else self._model.embed([query])[0]  # type: ignore[union-attr]
        return [self.texts[number] for number in np.argsort(-(self._vectors @ vector), kind="stable")[:_NEAREST]]


def _texts(reference: Reference, kind: str) -> list[str]:
    """Each lists its most frequent items."""
    annotations, labels, findings = reference.annotations, reference.ontology.labels, disease_findings(reference)
    genes_of = annotations.gene_diseases.inverted(len(annotations.disease_ids))
    items: dict[str, Counter[str]] = defaultdict(Counter)
    for disease, term, share in zip(
        findings.group.tolist(), findings.term.tolist(), findings.estimate.tolist(), strict=True
    ):
        for gene in genes_of[disease]:
            pair = annotations.gene_symbols[gene], labels[term]
            subject, item = pair if kind == "g2p" else pair[::-1]
            items[subject][item] += share
    verb = "can cause" if kind == "g2p" else "is linked to"
    return [
        f"{subject} {verb}: {'; '.join(i for i, _ in own.most_common(_MOST_ITEMS))}."
        for subject, own in sorted(items.items())
    ]
