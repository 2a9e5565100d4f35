"""What the verbs return. Field names are also the keys of `--format jsonl`.

The types that come in thousands have no slots, since orjson writes a `__dict__` twice as fast.
"""

from dataclasses import dataclass
from typing import Literal

Status = Literal["present", "excluded", "uncertain"]
Subject = Literal["patient", "family"]
Sex = Literal["female", "male"]


@dataclass(frozen=True, slots=True)
class Releases:
    """The reference data behind a result."""

    hpo: str
    hgnc: str | None = None


@dataclass(frozen=True)
class Mention:
    """A phenotype in a text. `start` and `end` count code points, so `text == note[start:end]`."""

    hpo_id: str
    label: str
    text: str
    start: int
    end: int
    status: Status
    subject: Subject


@dataclass(frozen=True, slots=True)
class Extraction:
    id: str
    mentions: tuple[Mention, ...]
    problems: tuple[str, ...]
    releases: Releases


@dataclass(frozen=True, slots=True)
class Term:
    """One of the patient's terms, as it was used for ranking."""

    hpo_id: str
    label: str
    status: Status


@dataclass(frozen=True)
class Evidence:
    """How one of the patient's terms meets an annotation.

    `match` tells how they are related, and `via` is the most specific term that both fall under:

    - `exact`: they are the same term.
    - `narrower`: the annotation is a kind of the patient's term.
    - `broader`: the patient's term is a kind of the annotation.
    - `related`: they only share the ancestor `via`.
    - `conflict`: the patient is said to lack a finding that is annotated, which counts against the gene.

    `source` is the id of the annotated disease, or `solved:` and the id of a solved case.
    `frequency` is the share of patients who have the annotated finding, where it is known.
    """

    hpo_id: str
    label: str
    match: Literal["exact", "narrower", "broader", "related", "conflict"]
    annotation_id: str
    annotation_label: str
    via_id: str
    via_label: str
    source: str
    frequency: float | None


@dataclass(frozen=True)
class Disease:
    id: str
    name: str
    inheritance: tuple[str, ...]


@dataclass(frozen=True)
class RankedGene:
    """A candidate gene. Its best-fitting disease comes first; `unexplained` holds HPO ids."""

    rank: int
    symbol: str
    ncbi_id: str
    score: float
    diseases: tuple[Disease, ...]
    evidence: tuple[Evidence, ...]
    unexplained: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RankedDisease:
    rank: int
    id: str
    name: str
    inheritance: tuple[str, ...]
    score: float
    genes: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    unexplained: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Ranking:
    """One case's result. `diseases` is filled when ranking by disease, `mentions` when the case had text."""

    id: str
    terms: tuple[Term, ...]
    genes: tuple[RankedGene, ...]
    diseases: tuple[RankedDisease, ...]
    mentions: tuple[Mention, ...]
    problems: tuple[str, ...]
    releases: Releases


@dataclass(frozen=True, slots=True)
class TermInfo:
    """An HPO term, looked up. `matched` is the name, synonym or id that the search found."""

    hpo_id: str
    label: str
    matched: str
    definition: str
    synonyms: tuple[str, ...]
    parents: tuple[str, ...]
    children: tuple[str, ...]
    umls: tuple[str, ...]
    problems: tuple[str, ...]
