"""Clinical text to HPO terms to ranked genes, offline, with a reason for every result.

The names here are the public API. They load on first use, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bioground.api import extract, extract_many, rank, rank_many, read_cases, term
    from bioground.errors import BiogroundError, DataError, InputError
    from bioground.files.case import Case
    from bioground.reference import Reference, load_reference
    from bioground.results import (
        Disease,
        Evidence,
        Extraction,
        Mention,
        RankedDisease,
        RankedGene,
        Ranking,
        Releases,
        Term,
        TermInfo,
    )

__version__ = "0.1.0"

__all__ = [
    "BiogroundError",
    "Case",
    "DataError",
    "Disease",
    "Evidence",
    "Extraction",
    "InputError",
    "Mention",
    "RankedDisease",
    "RankedGene",
    "Ranking",
    "Reference",
    "Releases",
    "Term",
    "TermInfo",
    "extract",
    "extract_many",
    "load_reference",
    "rank",
    "rank_many",
    "read_cases",
    "term",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in ("errors", "results", "api"):  # lightest first
            if value := getattr(import_module(f"bioground.{module}"), name, None):
                return value
    raise AttributeError(f"module 'bioground' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
