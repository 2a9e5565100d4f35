"""The fitted weights, which scripts/fit_ranker.py writes. Every score is a sum of weights times named features."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Floats = NDArray[np.floating[Any]]
Numbers = NDArray[np.integer[Any]]
Features = dict[str, NDArray[Any]]
Weights = Mapping[str, float]


def load_weights() -> dict[str, Weights]:
    """One set for HPO's `annotations`, and one for `solved` cases."""
    weights: dict[str, Weights] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def weigh(features: Features, weights: Weights) -> Floats:
    """The weighted sum of the features that have a weight."""
    total = np.zeros(len(next(iter(features.values()))))
    for name, values in features.items():
        if name in weights:
            total += weights[name] * values
    return total
