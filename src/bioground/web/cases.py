"""Routes for terms and single rows: search, extract, rank, map, and a case's exports."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from bioground import api
from bioground.errors import InputError
from bioground.files import phenopackets
from bioground.files.case import Case, as_tuple, read_sex
from bioground.files.case_report import write_case_report
from bioground.files.question import Question
from bioground.reference.ids import parse_id
from bioground.results import Extraction, Mapping, Mention, Ranking, TermInfo
from bioground.web.context import Shared, as_download, as_json, uploaded

router = APIRouter(tags=["Cases and terms"])

Names = str | list[str]
UseModel = Annotated[bool, Query(alias="model", description="False leaves out the model that was named at start.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_max_length=1_000_000)


class Note(Body):
    id: str = "1"
    text: str
    nested: bool = False


class Patient(Body):
    id: str = "1"
    text: str = ""
    hpo_ids: Names = []
    excluded_hpo_ids: Names = []
    uncertain_hpo_ids: Names = []
    sex: str | None = None
    candidate_genes: Names = []
    suggested_genes: Names = []
    top: int = Field(10, ge=1, le=500)
    by: Literal["gene", "disease"] = "gene"
    inheritance: Names = []


class SurveyItem(Body):
    id: str = "1"
    question: str
    section: str = ""
    type: str = ""
    options: Names = ""


class Reviewed(Body):
    """A case as the page has it: the note, the mentions that count, and the terms to rank."""

    patient: Patient
    note: str = ""
    mentions: list[Mention] = []


class SavedCase(Body):
    name: str = Field(min_length=1, max_length=200)
    state: dict[str, object]


@router.post("/extract", response_model=Extraction)
def extract(note: Note, context: Shared, use_model: UseModel = True) -> Response:
    """Find the phenotypes in a note. Nothing of it is kept."""
    model = context.model.unstored() if context.model and use_model else None
    case = Case(id=note.id, text=note.text)
    return as_json(
        next(api.extract_many([case], nested=note.nested, fast=context.fast, model=model, reference=context.reference))
    )


def _ranking(patient: Patient, context: Shared, use_model: bool) -> Ranking:
    lists = {name: as_tuple(value) for name, value in patient if name.endswith(("_ids", "_genes"))}
    case = replace(Case(id=patient.id, text=patient.text, sex=patient.sex or ""), **lists)  # type: ignore[arg-type]
    model = context.model.unstored() if context.model and use_model and patient.by == "gene" else None
    rankings = api.rank_many(
        [case],
        top=patient.top,
        by=patient.by,
        inheritance=patient.inheritance,
        fast=context.fast,
        model=model,
        reference=context.reference,
    )
    return next(rankings)


@router.post("/rank", response_model=Ranking)
def rank(patient: Patient, context: Shared, use_model: UseModel = True) -> Response:
    """Rank genes for terms or a note. Nothing of it is kept."""
    return as_json(_ranking(patient, context, use_model))


@router.post("/map", response_model=Mapping)
def map_question(item: SurveyItem, context: Shared, use_model: UseModel = True) -> Response:
    """Map one survey question."""
    question = Question(
        id=item.id,
        text=item.question,
        section=item.section,
        type=item.type.lower(),
        options=" | ".join(as_tuple(item.options)),
    )
    model = context.model if use_model else None
    return as_json(next(api.map_questions([question], fast=context.fast, model=model, reference=context.reference)))


@router.get("/terms", response_model=list[TermInfo])
def search_terms(
    q: Annotated[str, Query(max_length=200)], context: Shared, top: Annotated[int, Query(ge=1, le=100)] = 10
) -> Response:
    """Search for terms by words, or by an id."""
    return as_json(api.term(q, top=top, reference=context.reference))


@router.get("/terms/{hpo_id}")
def look_up_term(hpo_id: str, context: Shared) -> Response:
    """A term, with the labels on one `path` down to it."""
    if not parse_id(hpo_id):
        raise InputError(f"{hpo_id!r} is not an HPO id")
    ontology, (found,) = context.reference.ontology, api.term(hpo_id, reference=context.reference)
    path, term = list[str](), ontology.numbers[found.hpo_id]
    while parents := [parent for parent in ontology.parents[term] if len(ontology.ancestors[parent]) > 2]:
        path.insert(0, ontology.labels[term := parents[0]])
    return as_json({"term": found, "path": path})


@router.post("/cases/read")
def read_case(file: UploadFile) -> Response:
    """The one case in a phenopacket, a letter or a table, as a row for `/rank`."""
    with uploaded([file]) as paths:
        cases = api.read_cases(*paths)
    if len(cases) != 1:
        raise InputError(f"the file holds {len(cases)} cases, and this page takes one")
    return as_json(replace(cases[0], sex=read_sex(cases[0].sex)[0] or ""))


@router.post("/cases/export")
def export_case(case: Reviewed, format: Literal["phenopacket", "html"], context: Shared) -> Response:
    """A case as a phenopacket, or as the report."""
    ranking = _ranking(case.patient, context, use_model=False)
    if format == "html":
        return as_download(
            partial(write_case_report, iter([case.note])),
            [replace(ranking, mentions=tuple(case.mentions))],
            "report.html",
        )
    packet = phenopackets.phenopacket(
        ranking.id, ranking.terms, ranking.releases.hpo, read_sex(case.patient.sex or "")[0]
    )
    return as_download(phenopackets.write, [packet], "phenopacket.json")


@router.post("/cases", status_code=201)
def save_case(case: SavedCase, context: Shared) -> dict[str, str]:
    """Keep a case, with its note. `state` is the page's own."""
    return {"id": context.saved.create("case", case.name, "done", case.state)}


@router.put("/cases/{work}", status_code=204)
def update_case(work: str, case: SavedCase, context: Shared) -> None:
    """Replace a saved case, unless another tab has changed it since `state.revision`."""
    with context.saved.transaction():
        if context.saved.get(work, "case")["content"].get("revision", 0) != case.state.get("revision", 0):
            raise HTTPException(
                409, "This case was changed in another tab, so this change was not saved. Reload the page."
            )
        context.saved.replace(work, case.state | {"revision": int(str(case.state.get("revision", 0))) + 1})


@router.get("/cases/{work}")
def open_case(work: str, context: Shared) -> Response:
    """A saved case."""
    return as_json(context.saved.get(work, "case"))
