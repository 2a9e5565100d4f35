"""The package's two scorers, with each score spelled out as features times weights.

Which match is best depends on the weights, so the features hold only near the weights that they were made with.
"""

from collections.abc import Sequence

import numpy as np

from bioground.genes.annotated import POOLED_SHARE, AnnotationScorer, Ingredients
from bioground.genes.comparison import Comparison
from bioground.genes.entries import Entries, group_features, match_features
from bioground.genes.findings import Findings, expand
from bioground.genes.priors import SEXES
from bioground.genes.profile import SolvedCase
from bioground.genes.query import Query
from bioground.genes.scope import scope_of
from bioground.genes.solved import SolvedScorer
from bioground.genes.table import TERM_BITS, TERM_MASK
from bioground.genes.weights import Features, Floats, Numbers, Weights
from bioground.reference import Reference
from bioground.reference.ragged import Ragged
from ranker_fit.softmax import Choice

# Each case is fitted against its strongest rivals and a sample of the other genes.
_RIVALS, _SAMPLED = 80, 60
# The true gene counts this many times, so that the fit seeks a place among the first few more than the very first.
_GOOD_RANK = 5


def _matrix(features: Features) -> Floats:
    return np.column_stack(list(features.values())).astype(np.float32)


class FitFeatures:
    """The features behind `Comparison.fit`."""

    def __init__(self, findings: Findings, entries: Entries, groups: int, information: Floats) -> None:
        by_match, by_group = match_features(entries, findings, information), group_features(findings, groups)
        self.names = [f"{kind}.{name}" for kind in ("own", "ancestor") for name in by_match]
        self.names += ["ancestor.patient_information", *by_group]
        self._by_match, self._by_group = _matrix(by_match), _matrix(by_group)
        self._keys, self._groups, self._information = entries.term * groups + entries.group, groups, information

    def of(self, query: Query, comparison: Comparison, groups: Numbers) -> Floats:
        codes = np.array([np.asarray(row)[groups] for row in comparison.matches])
        via = (codes & TERM_MASK).astype(np.int64)
        matched = codes >> TERM_BITS > 1  # the least value is a floor, which no weight moves
        own = via == np.array(query.present)[:, None]
        counted = np.array(query.weights, np.float32)[:, None] * matched
        features = np.zeros((*codes.shape, self._by_match.shape[1]), np.float32)
        features[matched] = self._by_match[np.searchsorted(self._keys, (via * self._groups + groups)[matched])]
        return np.column_stack(
            [
                *(np.einsum("tg,tgf->gf", counted * kind, features) for kind in (own, ~own)),
                self._information[query.present] @ (counted * ~own),
                self._by_group[groups] * sum(query.weights),
            ]
        )


class AnnotationModel:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._ingredients = parts = Ingredients(reference, scope_of(reference, ()))
        self.information = parts.information
        self._fit = FitFeatures(parts.findings, parts.entries, parts.groups, parts.information)
        self._priors = dict(zip(SEXES, map(_matrix, parts.link_features), strict=True))
        links = parts.scope.gene_diseases
        self._gene_links = Ragged(links.starts, np.arange(len(links.values), dtype=np.int32))
        self.names = [*self._fit.names, "resemblance", *parts.link_features[0]]
        self.cohort_priors = [name for name in parts.link_features[0] if "sharing" not in name and "sex" not in name]

    def use(self, weights: Weights) -> None:
        self._scorer = AnnotationScorer(self._ingredients.compile(weights), self._reference)

    def scores(self, query: Query) -> Floats:
        return self._scorer.gene_scores(query, self._scorer.compare(query))

    def choice(self, query: Query, gene: int, random: np.random.Generator) -> Choice:
        comparison = self._scorer.compare(query)
        genes, offsets = _shortlist(self._scorer.gene_scores(query, comparison), gene, random)
        owners, links = expand(self._gene_links, genes)
        resemblance = self._scorer.resemblance(query)
        diseases, pooled = (
            np.column_stack([self._fit.of(query, comparison, groups), resemblance[groups]])
            for groups in (self._scorer.gene_diseases.values[links], self._scorer.first_gene_group + genes)
        )
        fit = (1 - POOLED_SHARE) * diseases + POOLED_SHARE * pooled[owners]
        return Choice(np.hstack([fit, self._priors[query.sex][links]]), offsets[owners], np.flatnonzero(owners == 0))


class SolvedModel:
    """Adds to the scores of `base`, whose weights stay as they are."""

    def __init__(self, base: AnnotationModel, reference: Reference, cases: Sequence[SolvedCase], genes: dict[str, int]):
        self._base, self._ontology = base, reference.ontology
        self._cases = [case for case in cases if case.symbol in genes]
        self.use({})
        scorer = self._scorer
        self._genes = np.array([genes[symbol] for symbol in scorer.groups])
        self._group_of = np.full(len(genes), -1)
        self._group_of[self._genes] = np.arange(len(self._genes))
        self._fit = FitFeatures(scorer.findings, scorer.entries, len(self._genes), base.information)
        self._priors = _matrix(scorer.features)
        self.names = [*self._fit.names, *scorer.features]

    def use(self, weights: Weights) -> None:
        self._scorer = SolvedScorer(self._cases, self._base.information, weights, self._ontology)

    def scores(self, query: Query) -> Floats:
        scores = self._base.scores(query)
        scores[self._genes] += self._scorer.bonuses(self._scorer.compare(query))
        return scores

    def choice(self, query: Query, gene: int, random: np.random.Generator) -> Choice:
        comparison, base = self._scorer.compare(query), self._base.scores(query)
        bonuses = np.zeros(len(base))
        bonuses[self._genes] = self._scorer.bonuses(comparison)
        genes, offsets = _shortlist(base + bonuses, gene, random)
        helped = bonuses[genes] > 0
        groups = self._group_of[genes[helped]]
        features = np.zeros((len(genes), len(self.names)))
        features[helped] = np.hstack([self._fit.of(query, comparison, groups), self._priors[groups]])
        return Choice(features, base[genes] + offsets, np.array([0]))


def _shortlist(scores: Floats, gene: int, random: np.random.Generator) -> tuple[Numbers, Floats]:
    """The true gene and its rivals, each with the log of the number of genes that it stands for."""
    others = np.argsort(-scores)
    others = others[others != gene]
    rest = others[_RIVALS:]
    stride = max(len(rest) // _SAMPLED, 1)
    genes = np.concatenate([[gene], others[:_RIVALS], rest[random.integers(stride) :: stride]])
    offsets = np.where(np.arange(len(genes)) > _RIVALS, np.log(stride), 0.0)
    offsets[0] = np.log(_GOOD_RANK)
    return genes, offsets
