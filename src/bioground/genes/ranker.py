"""Ranks genes or diseases for a patient. See docs/rank-method.md."""

from collections import ChainMap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bioground.genes.annotated import AnnotationScorer
from bioground.genes.catalogue import load_catalogue
from bioground.genes.comparison import Comparison, compare
from bioground.genes.evidence import Explainer, Witness
from bioground.genes.fusion import Suggested, fitted, fuse
from bioground.genes.inheritance import MODES, Flags
from bioground.genes.profile import Profile, SolvedCase
from bioground.genes.query import Query, make_query
from bioground.genes.solved import SolvedScorer
from bioground.genes.weights import Floats, Numbers, load_weights
from bioground.reference import Reference
from bioground.reference.ragged import Ragged
from bioground.results import Disease, RankedDisease, RankedGene, Suggestion

_DECIMALS = 3


@dataclass(frozen=True, slots=True)
class GeneScores:
    """A score for every gene, in the order of `Ranker.symbols`, and what is needed to explain it."""

    scores: Floats
    in_scope: Flags
    query: Query
    scorer: AnnotationScorer
    annotations: Comparison
    solved: Comparison | None
    solved_bonuses: Floats  # for each gene


class Ranker:
    """Nothing about one case is kept for the next, so threads may share a ranker."""

    def __init__(self, reference: Reference, solved: Sequence[SolvedCase] = ()) -> None:
        self._reference, self._annotations = reference, reference.annotations
        weights = load_weights()
        self._scorer = lru_cache(maxsize=8)(
            lambda modes: AnnotationScorer.load(reference, modes, weights["annotations"])
        )
        information = self._scorer(frozenset()).information
        self._explainer = Explainer(reference.ontology, information)

        catalogue = load_catalogue(reference)
        self._modes: list[tuple[str, ...]] = catalogue["modes"]
        self._names = list(dict.fromkeys([*catalogue["symbols"], *(case.symbol for case in solved)]))
        self._annotated = len(catalogue["symbols"])
        self.symbols = {symbol: gene for gene, symbol in enumerate(self._names)}
        self._disease = lru_cache(maxsize=len(self._modes))(self._describe_disease)

        self._solved = SolvedScorer(solved, information, weights["solved"], reference.ontology) if solved else None
        self._solved_genes = np.array([self.symbols[symbol] for symbol in self._solved.groups] if self._solved else [])
        self._stand_ins = None
        if self._solved and len(self._names) > self._annotated:
            self._stand_ins = self._solved.table_with(weights["annotations"])

    def rank_genes(
        self,
        profile: Profile,
        top: int | None,
        *,
        inheritance: Collection[str] = (),
        candidates: Collection[str] | None = None,
        suggested: Suggested | None = None,
    ) -> list[RankedGene]:
        scored = self.score_genes(profile, inheritance)
        scores, names = scored.scores, self._names
        wanted = scored.in_scope if candidates is None else scored.in_scope & self._flag_genes(candidates)
        suggestions = {}
        if suggested:
            # A gene that only a suggestion knows starts as a middling one, and has no mode of inheritance.
            new = list(dict.fromkeys(s for symbols in suggested.values() for s in symbols if s not in self.symbols))
            allowed = [not inheritance and (candidates is None or symbol in candidates) for symbol in new]
            scores = np.append(scores, np.full(len(new), np.median(scores)))
            names, wanted = [*names, *new], np.append(wanted, np.array(allowed, bool))
            numbers = ChainMap({symbol: gene for gene, symbol in enumerate(new, len(self._names))}, self.symbols)
            suggestions = fuse(scores, numbers, suggested, fitted())
        return [
            self._ranked_gene(rank, gene, names[gene], score, scored, tuple(suggestions.get(gene, ())))
            for rank, (gene, score) in enumerate(_best(scores, np.flatnonzero(wanted), names, top), 1)
        ]

    def score_genes(self, profile: Profile, inheritance: Collection[str] = ()) -> GeneScores:
        query, scorer = make_query(profile, self._reference.ontology), self._scorer_for(inheritance)
        annotations = scorer.compare(query)
        scores, in_scope = scorer.gene_scores(query, annotations), scorer.genes_in_scope
        solved, bonuses = None, np.zeros(len(self._names))
        if self._solved:
            solved = self._solved.compare(query)
            bonuses[self._solved_genes] = self._solved.bonuses(solved)
            bonuses[: self._annotated] *= scorer.genes_wholly_in_scope
            scores = np.append(scores, self._unannotated_scores(query, scores, annotations)) + bonuses
            # A gene that only solved cases know has no mode of inheritance.
            in_scope = np.append(in_scope, np.full(len(self._names) - self._annotated, not inheritance))
        return GeneScores(scores, in_scope, query, scorer, annotations, solved, bonuses)

    def rank_diseases(
        self,
        profile: Profile,
        top: int | None,
        *,
        inheritance: Collection[str] = (),
        candidates: Collection[str] | None = None,
    ) -> list[RankedDisease]:
        """Solved cases name a gene and no disease, so they play no part here."""
        query, scorer = make_query(profile, self._reference.ontology), self._scorer_for(inheritance)
        comparison, ids = scorer.compare(query), self._annotations.disease_ids
        if candidates is None:
            wanted: Numbers = np.flatnonzero(scorer.diseases_in_scope)
        else:
            links = scorer.gene_diseases
            wanted = np.unique(links.values[self._flag_genes(candidates)[links.owners()]])
        ranked = []
        for rank, (number, score) in enumerate(_best(scorer.disease_scores(query, comparison), wanted, ids, top), 1):
            disease = self._disease(number)
            genes = tuple(sorted(self._names[gene] for gene in self._disease_genes[number]))
            reasons = self._explainer.explain(query, [Witness(comparison, number, ids.__getitem__)])
            ranked.append(RankedDisease(rank, disease.id, disease.name, disease.inheritance, score, genes, *reasons))
        return ranked

    def _unannotated_scores(self, query: Query, scores: Floats, annotations: Comparison) -> Floats:
        """A gene that only solved cases know starts as a middling one, and their findings serve as its annotations."""
        if not self._stand_ins:
            return np.empty(0)
        fit = compare(query, self._stand_ins, conflict_weight=0).fit[self._solved_genes >= self._annotated]
        gains: Floats = np.maximum(fit - np.median(annotations.fit[-self._annotated :]), 0)
        return gains + np.median(scores)

    def _ranked_gene(
        self, rank: int, gene: int, symbol: str, score: float, scored: GeneScores, suggestions: tuple[Suggestion, ...]
    ) -> RankedGene:
        ids = self._annotations.disease_ids
        diseases, witnesses = [], []
        if gene < self._annotated:
            ncbi_id = self._annotations.gene_ncbi_ids[gene]
            diseases = scored.scorer.diseases_best_first(gene, scored.annotations)
            groups = (diseases[0], scored.scorer.first_gene_group + gene)
            witnesses = [Witness(scored.annotations, group, ids.__getitem__) for group in groups]
        else:
            ncbi_id = self._reference.hgnc.ncbi_id(symbol)
        if self._solved and scored.solved and symbol in self._solved.groups and scored.solved_bonuses[gene]:
            witnesses.append(Witness(scored.solved, self._solved.groups[symbol], self._solved.sources.__getitem__))
        reasons = self._explainer.explain(scored.query, witnesses)
        return RankedGene(rank, symbol, ncbi_id, score, tuple(map(self._disease, diseases)), *reasons, suggestions)

    def _scorer_for(self, inheritance: Collection[str]) -> AnnotationScorer:
        if unknown := sorted(set(inheritance) - set(MODES)):
            raise ValueError(f"{unknown[0]!r} is not a mode of inheritance; choose from {', '.join(MODES)}")
        return self._scorer(frozenset(inheritance))

    def _flag_genes(self, symbols: Collection[str]) -> Flags:
        flags = np.zeros(len(self._names), bool)
        flags[[self.symbols[symbol] for symbol in symbols if symbol in self.symbols]] = True
        return flags

    def _describe_disease(self, number: int) -> Disease:
        annotations = self._annotations
        return Disease(annotations.disease_ids[number], annotations.disease_names[number], self._modes[number])

    @cached_property
    def _disease_genes(self) -> Ragged:
        return self._annotations.gene_diseases.inverted(len(self._modes))


def _best(scores: Floats, wanted: Numbers, names: Sequence[str], top: int | None) -> list[tuple[int, float]]:
    """The best of `wanted` with their rounded scores. Equal ones go by name."""
    rounded = scores[wanted].round(_DECIMALS) + 0.0  # adding 0.0 turns -0.0 into 0.0
    if top is not None and 0 < top < len(wanted):
        close = rounded >= np.partition(rounded, -top)[-top]
        wanted, rounded = wanted[close], rounded[close]
    pairs = zip(wanted.tolist(), rounded.tolist(), strict=True)
    return sorted(pairs, key=lambda pair: (-pair[1], names[pair[0]]))[:top]
