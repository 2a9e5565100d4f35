"""Clinical text to HPO terms to ranked genes, offline, with a reason for every result.

The names here are the public API. They load on first use, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bioground.version import __version__ as __version__

if TYPE_CHECKING:
    from bioground.api import (
        ask,
        extract,
        extract_many,
        map_question,
        map_questions,
        phenotype,
        prepare,
        rank,
        rank_many,
        read_cases,
        read_papers,
        read_questions,
        term,
    )
    from bioground.errors import BiogroundError, DataError, DryRun, InputError, ModelError, NoReply, WaitingForBatch
    from bioground.files.case import Case
    from bioground.files.question import Question
    from bioground.models.model import Model
    from bioground.papers.paper import Paper
    from bioground.reference import Reference, load_reference
    from bioground.results import (
        Answer,
        Candidate,
        Disease,
        Evidence,
        Extraction,
        Mapping,
        Mention,
        PaperAnswer,
        Participant,
        Quote,
        RankedDisease,
        RankedGene,
        Ranking,
        Releases,
        Suggestion,
        Term,
        TermInfo,
    )

__all__ = [
    "Answer",
    "BiogroundError",
    "Candidate",
    "Case",
    "DataError",
    "Disease",
    "DryRun",
    "Evidence",
    "Extraction",
    "InputError",
    "Mapping",
    "Mention",
    "Model",
    "ModelError",
    "NoReply",
    "Paper",
    "PaperAnswer",
    "Participant",
    "Question",
    "Quote",
    "RankedDisease",
    "RankedGene",
    "Ranking",
    "Reference",
    "Releases",
    "Suggestion",
    "Term",
    "TermInfo",
    "WaitingForBatch",
    "ask",
    "extract",
    "extract_many",
    "load_reference",
    "map_question",
    "map_questions",
    "phenotype",
    "prepare",
    "rank",
    "rank_many",
    "read_cases",
    "read_papers",
    "read_questions",
    "term",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in ("errors", "results", "api", "papers.paper", "models.model"):  # lightest first
            if value := getattr(import_module(f"bioground.{module}"), name, None):
                return value
    raise AttributeError(f"module 'bioground' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
