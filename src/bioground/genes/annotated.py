"""Scores from HPO's annotations, for every disease and gene."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from bioground.genes.comparison import Comparison, compare
from bioground.genes.entries import information_content, propagate
from bioground.genes.findings import disease_findings, with_gene_groups
from bioground.genes.inheritance import Flags
from bioground.genes.priors import SEXES, disease_features, link_features
from bioground.genes.query import Query
from bioground.genes.scope import Scope, scope_of
from bioground.genes.table import MatchTable, compile_table
from bioground.genes.themes import compile_themes, resemblance
from bioground.genes.weights import WEIGHTS_FILE, Floats, Weights, weigh
from bioground.reference import Reference
from bioground.reference.index import Part
from bioground.reference.ragged import Ragged

# The part of a gene's fit that comes from all its diseases taken as one; the rest comes from each by itself.
POOLED_SHARE = 0.35
# Set, not fitted. Case reports list the absent findings of the diagnosis that they already know, so a fit to them
# would make the lack of a finding count for the genes that cause it.
CONFLICT_WEIGHT = -0.3
# 32-bit odds are several times as quick. With the best at e ** 80, they tell scores apart down to 160 below it.
_HEADROOM = 80

_MODULES = (
    "annotated",
    "entries",
    "findings",
    "hallmarks",
    "inheritance",
    "priors",
    "scope",
    "table",
    "themes",
    "weights",
)
_RECIPE = [WEIGHTS_FILE, *(Path(__file__).with_name(f"{module}.py") for module in _MODULES)]


class Ingredients:
    """All that goes into an `AnnotationScorer` but the weights."""

    def __init__(self, reference: Reference, scope: Scope) -> None:
        self.reference, self.scope = reference, scope
        diseases = len(reference.annotations.disease_ids)
        self.groups = diseases + len(scope.gene_diseases)
        by_disease = disease_findings(reference)
        self.findings = with_gene_groups(by_disease, scope.gene_diseases, diseases)
        self.entries = propagate(self.findings, self.groups, reference.ontology)
        self.information = information_content(self.entries, diseases, len(reference.ontology))
        self.themes = compile_themes(self.entries, self.groups, diseases, self.information)
        self.disease_features = [disease_features(reference, by_disease, sex) for sex in SEXES]
        self.link_features = [link_features(reference, by_disease, sex) for sex in SEXES]

    def compile(self, weights: Weights) -> Part:
        ontology = self.reference.ontology
        return {
            **compile_table(self.findings, self.entries, self.groups, self.information, weights, ontology),
            **self.scope.gene_diseases.to_part("gene_diseases"),
            **self.themes,
            "information": self.information,
            "diseases_in_scope": self.scope.diseases,
            "genes_wholly_in_scope": self.scope.whole_genes,
            "disease_priors": np.array([weigh(features, weights) for features in self.disease_features]),
            "link_priors": np.array([weigh(f, weights)[self.scope.links] for f in self.link_features], np.float32),
            "resemblance_weight": weights["resemblance"],
        }


class AnnotationScorer:
    """The table's groups are the diseases, and then the genes."""

    def __init__(self, part: Part, reference: Reference) -> None:
        self.table = MatchTable(part, reference.ontology)
        self.information: Floats = part["information"]
        self.gene_diseases = Ragged.from_part(part, "gene_diseases")
        self.diseases_in_scope: Flags = part["diseases_in_scope"]
        self.genes_in_scope: Flags = np.diff(self.gene_diseases.starts) > 0
        self.genes_wholly_in_scope: Flags = part["genes_wholly_in_scope"]
        self.first_gene_group = len(self.diseases_in_scope)
        self._link_gene = self.gene_diseases.owners().astype(np.intp)
        self._link_disease = self.gene_diseases.values.astype(np.intp)
        self._link_priors = dict(zip(SEXES, part["link_priors"], strict=True))
        self._disease_priors = dict(zip(SEXES, part["disease_priors"], strict=True))
        self._themes: tuple[Floats, Floats] = part["term_themes"], part["group_themes"]
        self._resemblance_weight: float = part["resemblance_weight"]

    @classmethod
    def load(cls, reference: Reference, modes: Collection[str], weights: Weights) -> "AnnotationScorer":
        """Each choice of modes has its own index, because a gene's pooled findings depend on it."""
        part = reference.compiled(
            "_".join(["ranker", *sorted(modes)]),
            lambda: Ingredients(reference, scope_of(reference, modes)).compile(weights),
            "Indexing the diseases",
            ["ontology", "annotations"],
            _RECIPE,
        )
        return cls(part, reference)

    def compare(self, query: Query) -> Comparison:
        comparison = compare(query, self.table, CONFLICT_WEIGHT)
        np.add(comparison.fit, self._resemblance_weight * self.resemblance(query), out=comparison.fit)
        return comparison

    def resemblance(self, query: Query) -> Floats:
        return resemblance(*self._themes, query.implied)

    def disease_scores(self, query: Query, comparison: Comparison) -> Floats:
        scores: Floats = comparison.fit[: self.first_gene_group] + self._disease_priors[query.sex]
        return scores

    def gene_scores(self, query: Query, comparison: Comparison) -> Floats:
        """The odds of a gene's diseases add up. A gene that is out of scope gets a meaningless, very low score."""
        links = ((1 - POOLED_SHARE) * comparison.fit).take(self._link_disease) + self._link_priors[query.sex]
        best = links.max(initial=0) - _HEADROOM
        odds = np.bincount(self._link_gene, np.exp(links - best), len(self.gene_diseases))
        scores: Floats = np.log(odds + 1e-300) + best
        return scores + POOLED_SHARE * comparison.fit[self.first_gene_group :]

    def diseases_best_first(self, gene: int, comparison: Comparison) -> list[int]:
        diseases = self.gene_diseases[gene]
        return sorted(diseases, key=comparison.fit.item, reverse=True) if len(diseases) > 1 else diseases
