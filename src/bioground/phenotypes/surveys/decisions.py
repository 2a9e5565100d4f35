"""Reads what a mapping file decides about each item, after a curator may have edited it."""

import os
from dataclasses import dataclass, replace
from typing import cast, get_args

from bioground.errors import InputError
from bioground.files.mappings import MappingRow, read_mapping_rows
from bioground.files.question import Question
from bioground.files.tables import Row
from bioground.phenotypes.surveys.answer_rules import Rule, read_rule
from bioground.reference import Reference
from bioground.reference.ids import HPO_ID, follow_id, parse_id, standard_id
from bioground.results import MappingStatus, Relation, Subject

_SPELLINGS = {
    **dict.fromkeys(("accepted", "accept", "approved", "confirmed", "curated", "ok"), "mapped"),
    **dict.fromkeys(("rejected", "reject", "unmappable"), "not_mappable"),
    "broad": "broader",
    "narrow": "narrower",
    "participant": "patient",
    "relative": "family",
}


@dataclass(frozen=True, slots=True)
class Decision:
    """What the file leaves empty is None."""

    question: Question
    status: MappingStatus
    term: int | None
    relation: Relation | None
    subject: Subject | None
    rule: Rule | None
    by_curator: bool = False
    problems: tuple[str, ...] = ()
    model: str = ""  # that made the choice in the file

    @property
    def is_open(self) -> bool:
        return self.status in ("review", "no_match") and not self.by_curator


def read_decisions(path: str | os.PathLike[str], reference: Reference) -> list[Decision]:
    return [_decision(row, reference) for row in read_mapping_rows(path)]


def _decision(source: MappingRow, reference: Reference) -> Decision:
    row, ontology = source.row, reference.ontology
    proposed = ontology.current(source.proposed) if source.proposed else None
    term, problems = _term(row, proposed, reference)
    try:
        rule = read_rule(row.text("answers")) if row.text("answers") else None
    except InputError as error:
        raise row.error(error.cause) from None
    decision = Decision(
        source.question,
        cast(MappingStatus, _one_of(row, "status", get_args(MappingStatus)) or "mapped"),
        term,
        cast(Relation | None, _one_of(row, "relation", get_args(Relation))),
        cast(Subject | None, _one_of(row, "subject", get_args(Subject))),
        rule,
        row.text("source") == "curator",
        tuple(problems),
        "" if row.text("source") in ("automatic", "curator") else row.text("source"),
    )
    if term is None:
        if problems:  # its id is of no use in this release
            return replace(decision, status="no_match", relation=None)
        return replace(decision, status="no_match" if decision.status == "no_match" else "not_mappable", relation=None)
    if decision.status == "not_mappable" and source.proposed != "":
        if term != proposed:
            raise row.error("it is not_mappable, yet has an hpo_id; clear the id, or set the status to mapped")
        return replace(decision, term=None, relation=None)
    # Curators often correct the id and leave the rest of the row as it was.
    if decision.status in ("no_match", "not_mappable") or (source.proposed is not None and term != proposed):
        decision = replace(decision, status="mapped", by_curator=True)
        if proposed is not None and term in ontology.ancestors[proposed] and decision.relation == "exact":
            note = "The new term is above the one that was exact, so it counts as broader."
            decision = replace(decision, relation="broader", problems=(*problems, note))
    return decision


def _term(row: Row, proposed: int | None, reference: Reference) -> tuple[int | None, list[str]]:
    ontology, cell = reference.ontology, " ".join(row.items("hpo_id"))
    ids = [parse_id(cell)] if parse_id(cell) else [standard_id(digits) for digits in HPO_ID.findall(cell)]
    if len(ids) > 1:
        raise row.error(f"{cell!r} holds several ids; a row takes one, such as their common ancestor")
    if not ids:
        named = reference.names.terms(cell)
        if cell and len(named) != 1:
            raise row.error(f"{cell!r} is not an HPO id, or the name of one term")
        return next(iter(named), None), []
    term, message = follow_id(ontology, str(ids[0]))
    if term is None and ids[0] not in ontology.numbers:
        raise row.error(str(message).rstrip("."))
    labelled = reference.names.terms(row.text("label"))
    if term is not None and labelled and term not in labelled and proposed not in labelled:
        raise row.error(
            f"the label {row.text('label')!r} is not that of {ontology.describe(term)}; correct or clear it"
        )
    return term, [message] if message else []


def _one_of(row: Row, column: str, allowed: tuple[str, ...]) -> str | None:
    word = "_".join(row.text(column).lower().replace("-", " ").split())
    word = _SPELLINGS.get(word, word)
    if word and word not in allowed:
        raise row.error(f"the {column} {row.text(column)!r} is not one of {', '.join(allowed)}")
    return word or None
