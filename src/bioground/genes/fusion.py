"""Adds suggested genes to the ranker's scores. Annotations and models fail on different patients."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bioground.genes.weights import Floats
from bioground.results import Suggestion

FUSION_FILE = Path(__file__).with_name("fusion.json")

Suggested = Mapping[str, Sequence[str]]  # from each source, approved symbols with the best first


class Fusion(NamedTuple):
    bonus: float  # for the first gene of a list
    decay: float  # by the log of the place in the list
    floor: float  # the log of the share of all odds that the first gene gets, however badly it fits


@cache
def fitted() -> Fusion:
    return Fusion(**json.loads(FUSION_FILE.read_text(encoding="utf-8")))


def fuse(scores: Floats, genes: Mapping[str, int], suggested: Suggested, fusion: Fusion) -> dict[int, list[Suggestion]]:
    """Raise `scores` in place. Two lists that name a gene are seldom independent, so only its best place counts."""
    total = float(np.logaddexp.reduce(scores))
    places: dict[int, list[tuple[int, str]]] = {}
    for source, symbols in suggested.items():
        for place, symbol in enumerate(symbols, 1):
            places.setdefault(genes[symbol], []).append((place, source))
    suggestions = {}
    for gene, listed in places.items():
        fall = fusion.decay * math.log(min(listed)[0])
        fused = np.logaddexp(scores[gene] + max(fusion.bonus - fall, 0), total + fusion.floor - fall)
        gains = [round(float(fused - scores[gene]), 3), *[0.0] * len(listed)]
        suggestions[gene] = [
            Suggestion(s, place, gain) for (place, s), gain in zip(sorted(listed), gains, strict=False)
        ]
        scores[gene] = fused
    return suggestions
