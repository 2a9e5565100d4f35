"""HPO, its annotations and HGNC: releases, the compiled index and look-ups."""

from bioground.reference.loading import Reference, load_reference

__all__ = ["Reference", "load_reference"]
