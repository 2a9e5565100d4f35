"""Modes of inheritance, and which diseases have them."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from bioground.reference import Reference

MODES = {
    "autosomal-dominant": "HP:0000006",
    "autosomal-recessive": "HP:0000007",
    "x-linked": "HP:0001417",
    "x-linked-dominant": "HP:0001423",
    "x-linked-recessive": "HP:0001419",
    "y-linked": "HP:0001450",
    "mitochondrial": "HP:0001427",
}
_X_LINKED_KINDS = ("x-linked-dominant", "x-linked-recessive")

Flags = NDArray[np.bool_]


def annotated_with(reference: Reference, mode: str) -> Flags:
    """For each disease, whether HPO gives it this mode or a kind of it."""
    ontology, annotations = reference.ontology, reference.annotations
    flags = np.zeros(len(annotations.disease_ids), bool)
    if (term := ontology.current(MODES[mode])) is not None:
        rows = np.isin(annotations.term, ontology.descendants[term]) & (annotations.frequency != 0)
        flags[annotations.disease[rows]] = True
    return flags


def fitting(reference: Reference, modes: Collection[str]) -> Flags:
    """For each disease, whether it has any of `modes`. One that is only said to be X-linked fits both kinds."""
    flags = _with_any(reference, modes)
    if set(modes) & set(_X_LINKED_KINDS):
        flags |= annotated_with(reference, "x-linked") & ~_with_any(reference, _X_LINKED_KINDS)
    return flags


def mode_names(reference: Reference) -> list[tuple[str, ...]]:
    """Each disease's modes, as keys of `MODES`."""
    flags = {mode: annotated_with(reference, mode) for mode in MODES}
    flags["x-linked"] &= ~_with_any(reference, _X_LINKED_KINDS)
    rows = np.column_stack(list(flags.values())).tolist()
    return [tuple(mode for mode, has in zip(flags, row, strict=True) if has) for row in rows]


def _with_any(reference: Reference, modes: Collection[str]) -> Flags:
    flags: Flags = np.logical_or.reduce([annotated_with(reference, mode) for mode in modes])
    return flags
