"""Which findings tend to go together, learnt from the annotations by a truncated SVD.

It lets a patient's picture as a whole resemble a disease's, even where the ontology puts their terms far apart.
"""

import numpy as np

from bioground.genes.entries import Entries
from bioground.genes.weights import Floats, Numbers
from bioground.reference.index import Part

_THEMES = 40
_POWER_STEPS = 3


def compile_themes(entries: Entries, groups: int, diseases: int, information: Floats) -> Part:
    """`term_themes` add up to a patient's; `group_themes` have unit length, and a column for each group."""
    values = np.sqrt(entries.frequency) * information[entries.term]
    values /= np.sqrt(np.bincount(entries.group, values**2))[entries.group] + 1e-9
    rows = entries.group < diseases
    term, disease, value = entries.term[rows], entries.group[rows], values[rows]
    basis = np.random.default_rng(0).normal(size=(len(information), _THEMES))
    for _ in range(_POWER_STEPS):
        by_disease = _multiply(disease, term, value, diseases, basis)
        basis = np.linalg.qr(_multiply(term, disease, value, len(information), by_disease)).Q
    themes = _multiply(entries.group, entries.term, values, groups, basis)
    themes /= np.linalg.norm(themes, axis=1, keepdims=True) + 1e-9
    return {
        "term_themes": (basis * information[:, None]).astype(np.float32),
        "group_themes": np.ascontiguousarray(themes.T, np.float32),
    }


def resemblance(term_themes: Floats, group_themes: Floats, terms: list[int]) -> Floats:
    """The cosine between each group and a patient who has `terms`, which include their ancestors."""
    themes = term_themes[terms].sum(axis=0)
    cosines: Floats = (themes / np.float32(np.sqrt(themes @ themes) + 1e-9)) @ group_themes
    return cosines


def _multiply(rows: Numbers, columns: Numbers, values: Floats, height: int, dense: Floats) -> Floats:
    """A sparse matrix times a dense one."""
    return np.column_stack([np.bincount(rows, values * column[columns], height) for column in dense.T.copy()])
