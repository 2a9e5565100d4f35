"""Routes for mapping a survey and reviewing it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Response, UploadFile
from pydantic import TypeAdapter

from bioground import api
from bioground.errors import InputError
from bioground.files.mappings import MAPPINGS, beside_own_columns
from bioground.files.question import Question
from bioground.files.sssom import write_sssom
from bioground.files.writers import common_writers
from bioground.phenotypes.surveys.answer_rules import read_rule
from bioground.phenotypes.surveys.decisions import Decision
from bioground.phenotypes.surveys.offline import Choice
from bioground.phenotypes.surveys.reading import Reading
from bioground.reference.ids import follow_id, parse_id
from bioground.results import Mapping, Relation, Subject
from bioground.web.cases import Body
from bioground.web.context import Shared, as_download, as_json, uploaded
from bioground.web.saved import Json

router = APIRouter(prefix="/surveys", tags=["Surveys"])

_MAPPING, _QUESTION = TypeAdapter(Mapping), TypeAdapter(Question)


class Verdict(Body):
    """No `hpo_id` rejects the row. What else is left out is worked out as `map` would."""

    hpo_id: str | None
    relation: Relation | None = None
    subject: Subject | None = None
    answers: str | None = None


@router.post("", status_code=202)
def upload_survey(file: UploadFile, context: Shared) -> Json:
    """Start a job that maps a table of questions or a REDCap dictionary."""
    with uploaded([file]) as paths:
        questions = api.read_questions(*paths)

    def work(content: Json) -> Iterator[Json]:
        mappings = api.map_questions(questions, fast=context.fast, model=context.model, reference=context.reference)
        return (
            {"question": question, "mapping": mapping} for question, mapping in zip(questions, mappings, strict=True)
        )

    return context.start("survey", paths[0].name, len(questions), work)


@router.get("/{work}")
def open_survey(work: str, context: Shared) -> Response:
    """The automatic mappings. `/work/{work}/decisions` has the curator's."""
    return as_json(context.finished(work, "survey") | {"rows": [item["mapping"] for item in context.saved.items(work)]})


@router.put("/{work}/rows/{position}")
def decide_row(work: str, position: int, verdict: Verdict, context: Shared) -> Response:
    """Accept, change or reject a row's term."""
    context.finished(work, "survey")
    item, ontology, term = context.saved.item(work, position), context.reference.ontology, None
    question, before = _QUESTION.validate_python(item["question"]), _MAPPING.validate_python(item["mapping"])
    if verdict.hpo_id is not None:
        term, message = follow_id(ontology, parse_id(verdict.hpo_id) or verdict.hpo_id)
        if term is None:
            raise InputError(str(message))
    same = before.hpo_id == verdict.hpo_id
    answers = verdict.answers or (before.answers if before.hpo_id and term is not None else None)
    relation = verdict.relation or (before.relation if same else None)
    decision = Decision(
        question,
        "not_mappable" if term is None else "mapped",
        term,
        relation,
        verdict.subject,
        read_rule(answers) if answers else None,
        True,
    )
    candidates = tuple((ontology.numbers[c.hpo_id], c.score) for c in before.candidates if c.hpo_id in ontology.numbers)
    automatic = Choice(before.status, before.confidence, before.reason, Reading(""), candidates=candidates)
    after = api.mapper_for(context.reference, context.fast, None).as_decided(question, decision, automatic)
    after = replace(after, reason="A curator accepted it." if same else "A curator chose this.")
    return as_json({"id": context.saved.decide(work, position, after), "position": position, "value": after})


@router.get("/{work}/export")
def export_survey(work: str, format: Literal["xlsx", "sssom", "tsv"], context: Shared) -> Response:
    """The mapping with all decisions. `--curated` and `phenotype` read both xlsx and TSV."""
    name = context.finished(work, "survey")["name"].rpartition(".")[0] or "survey"
    items, decisions = context.saved.items(work), context.saved.decisions(work)
    mappings = [
        _MAPPING.validate_python(decisions[n]["value"] if n in decisions else item["mapping"])
        for n, item in enumerate(items)
    ]
    if format == "sssom":
        return as_download(write_sssom, mappings, f"{name}.sssom.tsv")
    layout = (
        beside_own_columns([_QUESTION.validate_python(item["question"]) for item in items])
        if format == "xlsx"
        else MAPPINGS
    )
    return as_download(common_writers(layout)[format], mappings, f"{name}.mapping.{format}")
