"""Chooses between the two offline ways to read a note."""

from functools import lru_cache

from bioground.errors import InputError
from bioground.phenotypes.notes import Extractor
from bioground.reference import Reference


@lru_cache(maxsize=4)
def extractor_for(reference: Reference, fast: bool, min_confidence: float | None) -> Extractor:
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"the minimum confidence is a number from 0 to 1, not {min_confidence}")
    if not fast:
        from bioground.phenotypes.scoring import ScoredExtractor

        return ScoredExtractor(reference, min_confidence)
    if min_confidence is not None:
        raise InputError("the dictionary alone gives no confidences; leave out --fast or --min-confidence")
    return Extractor(reference)
