"""Fit the ranker's weights, and report them by cross-validation grouped by gene.

    python scripts/fit_ranker.py GENES_FOLDER [--folds 5] [--write]

The folder holds clinic.tsv, published.tsv and solved.tsv. No other file in it is read.
"""

import argparse
import json
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ranker_fit.cases import read_cases
from ranker_fit.models import AnnotationModel, SolvedModel
from ranker_fit.softmax import improve

from bioground.genes.query import Query, make_query
from bioground.genes.ranker import Ranker
from bioground.genes.weights import WEIGHTS_FILE, Weights
from bioground.reference import load_reference

ROUNDS = 4
# How common each gene is differs between cohorts. Fitted on one source and tested on the other, ranks were best
# with the priors at about this share of their fitted size.
PRIOR_SHARE = 0.65
# Rough guesses, so that no fold starts from weights that have seen its test cases.
ANNOTATIONS_START = {"own.constant": 0.5, "own.information": 0.5, "ancestor.information": 0.3, "group.findings": -0.2}
SOLVED_START = {"own.information": 0.2, "gene.solved": 0.5, "gene.solved_cases": 0.5}


class Example(NamedTuple):
    source: str
    symbol: str
    gene: int | None  # None if HPO does not annotate it, which counts as a miss
    query: Query


Model = AnnotationModel | SolvedModel


def fit(model: Model, examples: Sequence[Example], start: Weights) -> Weights:
    """Choose the best matches under the weights, refit the weights to those matches, and repeat."""
    random = np.random.default_rng(0)
    weights = {name: start.get(name, 0.0) for name in model.names}
    for _ in range(ROUNDS):
        model.use(weights)
        choices = [model.choice(e.query, e.gene, random) for e in examples if e.gene is not None]
        values = improve(choices, np.array(list(weights.values())))
        weights = {name: round(value, 4) for name, value in zip(weights, values.tolist(), strict=True)}
    if isinstance(model, AnnotationModel):
        weights |= {name: round(PRIOR_SHARE * weights[name], 4) for name in model.cohort_priors}
    model.use(weights)
    return weights


def rank_of(model: Model, example: Example) -> float:
    if example.gene is None:
        return np.inf
    scores = model.scores(example.query)
    return float((scores >= scores[example.gene]).sum())  # a tie counts against us


def cross_validate(
    base: AnnotationModel, solved: Callable[[], SolvedModel], examples: Sequence[Example], folds: int
) -> None:
    ranks: dict[str, list[float]] = {"clinic": [], "published": [], "clinic, with solved cases": []}
    for fold in range(folds):
        test = [e for e in examples if zlib.crc32(e.symbol.encode()) % folds == fold]
        train = [e for e in examples if zlib.crc32(e.symbol.encode()) % folds != fold]
        fit(base, train, ANNOTATIONS_START)
        fit(with_solved := solved(), [e for e in train if e.source == "clinic"], SOLVED_START)
        for example in test:
            ranks[example.source].append(rank_of(base, example))
            if example.source == "clinic":
                ranks["clinic, with solved cases"].append(rank_of(with_solved, example))
    for name, values in ranks.items():
        shares = (f"top {top}: {np.mean(np.array(values) <= top):.1%}" for top in (1, 10, 50))
        print(f"{name} ({len(values):,} cases)", *shares, sep="; ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5, help="0 skips the cross-validation")
    parser.add_argument("--write", action="store_true", help="fit on all cases, and replace the package's weights")
    arguments = parser.parse_args()

    reference = load_reference()
    ontology, genes = reference.ontology, Ranker(reference).symbols
    examples = [
        Example(source, case.symbol, genes.get(case.symbol), make_query(case.profile, ontology))
        for source in ("clinic", "published")
        for case in read_cases(arguments.folder / f"{source}.tsv", ontology)
        if case.profile.present
    ]
    base, solved_cases = AnnotationModel(reference), read_cases(arguments.folder / "solved.tsv", ontology)

    def solved() -> SolvedModel:
        return SolvedModel(base, reference, solved_cases, genes)

    if arguments.folds:
        cross_validate(base, solved, examples, arguments.folds)
    if arguments.write:
        weights = {"annotations": fit(base, examples, ANNOTATIONS_START)}
        weights["solved"] = fit(solved(), [e for e in examples if e.source == "clinic"], SOLVED_START)
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
