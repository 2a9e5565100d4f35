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
    """The reference data and the models behind a result."""

    hpo: str
    hgnc: str | None = None
    embedder: str | None = None
    model: str | None = None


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
    source: Literal["offline", "model", "both"] = "offline"
    confidence: float | None = None  # that the term is the right one; None with `fast`, and from a model alone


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


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A model or the `suggested_genes` column had the gene in this place, which added `gain` to its score."""

    source: str
    place: int
    gain: float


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
    suggestions: tuple[Suggestion, ...] = ()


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


MappingStatus = Literal["mapped", "review", "not_mappable", "no_match"]
Relation = Literal["exact", "close", "broader", "narrower", "related"]

MAPPING_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Candidate:
    """`score` is this candidate's share of the belief that one of them is right."""

    hpo_id: str
    label: str
    score: float
    umls: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Mapping:
    """A survey item and its term.

    `confidence` is the chance that `hpo_id` is right, or for `not_mappable` that the item has no term.
    `relation` is that of the term to the question, and decides what an answer can say:

    - `exact`: they mean the same, so "yes" gives the term and "no" excludes it.
    - `close`: they seem to mean the same. "Yes" gives the term, and "no" says nothing.
    - `broader`: the term covers more. "Yes" gives the term, and "no" says nothing.
    - `narrower`: the term covers less. "No" excludes it, and "yes" says nothing.
    - `related`: they only overlap, and no answer says anything.

    `answers` is the rule for what each answer means, such as `Never=absent | Often=present`.
    """

    id: str
    section: str = ""
    question: str
    status: MappingStatus
    hpo_id: str | None = None
    label: str | None = None
    relation: Relation | None = None
    confidence: float
    reason: str
    umls: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    subject: Subject = "patient"
    answers: str = ""
    type: str = ""
    options: str = ""
    shown_if: str = ""
    source: str = "automatic"  # or "curator", or a model's name
    problems: tuple[str, ...] = ()
    releases: Releases
    trace: tuple[str, ...] = ()  # the agent's steps
    mapping_format: int = MAPPING_FORMAT


@dataclass(frozen=True, slots=True)
class Answer:
    """What a participant said that gave a term. `item` is the id of the mapping's row."""

    hpo_id: str
    label: str
    status: Status
    item: str
    question: str
    answer: str
    file: str
    row: int


@dataclass(frozen=True, slots=True)
class Participant:
    id: str
    sex: Sex | None
    hpo_ids: tuple[str, ...]
    excluded_hpo_ids: tuple[str, ...]
    uncertain_hpo_ids: tuple[str, ...]
    answers: tuple[Answer, ...]
    problems: tuple[str, ...]
    releases: Releases


AnswerValue = bool | int | float | str | tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class Quote:
    """`verified` says that it stands in the paper; `text` is then the paper's own. Only a PDF has a `page`."""

    text: str
    section: str | None
    page: int | None
    verified: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class PaperAnswer:
    """`answer` is None unless `status` is `answered`. With no model the status is `passages`, and `quotes` has them."""

    id: str
    paper: str
    question_id: str
    question: str
    type: str
    status: Literal["answered", "not_reported", "failed", "passages"]
    answer: AnswerValue = None
    review: bool = False
    quotes: tuple[Quote, ...] = ()
    model: str | None = None
    problems: tuple[str, ...] = ()
