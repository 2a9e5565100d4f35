"""The fitted weights, which scripts/fit_mapper.py writes."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Weights = Mapping[str, float]


def load_weights(with_embeddings: bool) -> dict[str, Weights]:
    """A set for each of `screen`, `rank` and `confidence`."""
    tiers: dict[str, dict[str, Weights]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return tiers["embeddings" if with_embeddings else "dictionary"]


def chance(features: Mapping[str, float], weights: Weights) -> float:
    return 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in features.items())))


def log_odds(share: float) -> float:
    share = min(max(share, 0.001), 0.999)
    return math.log(share / (1 - share))
