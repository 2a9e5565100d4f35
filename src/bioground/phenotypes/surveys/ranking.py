"""Puts the candidates in order."""

from dataclasses import dataclass

import numpy as np

from bioground.phenotypes.surveys.candidates import Retrieved
from bioground.phenotypes.surveys.features import FeatureMaker
from bioground.phenotypes.surveys.weights import Weights

_KEPT = 20
# Set, not fitted: answer keys often predate the term that has the question's very words, which would teach a distrust
# of names.
_NAME_BONUS = 1.0


@dataclass(frozen=True, slots=True)
class Ranked:
    term: int
    share: float
    name: str  # the term's name that fits best
    features: dict[str, float]


def rank(found: Retrieved, maker: FeatureMaker, weights: Weights) -> list[Ranked]:
    if not len(found.terms):
        return []
    features, names = maker.features(found)
    table = np.array(list(features.values()), float).T
    scores = table @ [weights.get(name, 0) for name in features]
    if not found.reading.stem:
        scores += _NAME_BONUS * features["named"]
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    return [
        Ranked(
            int(found.terms[row]), float(shares[row]), names[row], dict(zip(features, table[row].tolist(), strict=True))
        )
        for row in np.argsort(-scores, kind="stable")[:_KEPT]
    ]
