"""What the ranker knows of a patient. Terms are numbers in `Reference.ontology`."""

from collections.abc import Mapping
from dataclasses import dataclass

from bioground.results import Sex


@dataclass(frozen=True)
class Profile:
    """`present` gives each term a weight in (0, 1], which is 1 unless the finding is uncertain."""

    present: Mapping[int, float]
    excluded: tuple[int, ...] = ()
    sex: Sex | None = None


@dataclass(frozen=True)
class SolvedCase:
    """A patient whose gene is known. `symbol` is approved by HGNC, and need not be annotated by HPO."""

    id: str
    symbol: str
    profile: Profile
