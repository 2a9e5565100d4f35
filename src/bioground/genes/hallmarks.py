"""A finding that a disease is named after is its hallmark, whatever frequency the annotations give it."""

import math
import re
from collections import Counter

import numpy as np

from bioground.genes.weights import Floats, Numbers
from bioground.reference import Reference

# Enough to tell words apart, and short enough to join "epilepsy" with "epileptic".
_STEM_LENGTH = 6


def named_share(reference: Reference, diseases: Numbers, terms: Numbers) -> Floats:
    """For each pair, how much of the term's label is in the disease's name. Rare words count for more."""
    labels = [_stems(label) for label in reference.ontology.labels]
    names = [_stems(name) for name in reference.annotations.disease_names]
    counts = Counter(stem for label in labels for stem in label)
    rarity = {stem: math.log(1 + len(labels) / count) for stem, count in counts.items()}

    def total(stems: set[str]) -> float:
        return math.fsum(rarity[stem] for stem in stems)

    pairs = zip(diseases.tolist(), terms.tolist(), strict=True)
    return np.array([total(both) / total(labels[t]) if (both := labels[t] & names[d]) else 0.0 for d, t in pairs])


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LENGTH] for word in re.findall("[a-z]{4,}", text.lower())}
