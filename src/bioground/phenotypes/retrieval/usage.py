"""How much each term is used, which tells a common finding from an obscure one with a similar name."""

from pathlib import Path

import numpy as np

from bioground.phenotypes.retrieval.lexicon import Floats
from bioground.reference import Reference
from bioground.reference.index import Part


def load_usage(reference: Reference) -> dict[str, Floats]:
    """Features for every term, each from 0 to about 1."""
    recipe = [Path(__file__)]
    return reference.compiled(
        "usage", lambda: _compile(reference), "Counting terms", ["ontology", "annotations"], recipe
    )


def _compile(reference: Reference) -> Part:
    ontology = reference.ontology
    own = np.bincount(reference.annotations.term, minlength=len(ontology))
    above, below = ontology.ancestors.values, ontology.ancestors.owners()
    labels = [label.lower() for label in ontology.labels]
    features = {
        "annotations": np.log1p(own) / 8,
        "annotations_below": np.log1p(np.bincount(above, own[below], len(ontology))) / 10,
        "descendants": np.log1p(np.bincount(above, minlength=len(ontology)) - 1) / 8,
        "ancestors": np.log(np.diff(ontology.ancestors.starts)) / 3,
        "category": [label.startswith("abnormal") or label.endswith("abnormality") for label in labels],
        "morphology": ["morpholog" in label for label in labels],
        "physiology": ["physiolog" in label for label in labels],
        "has_umls": [bool(codes) for codes in reference.wording.umls],
    }
    return {name: np.asarray(values, np.float32) for name, values in features.items()}
