"""The default tier of extraction: generous candidates, and a small trained scorer. See docs/extract-method.md."""

from bioground.phenotypes.scoring.extractor import ScoredExtractor

__all__ = ["ScoredExtractor"]
