"""The verbs of the Python API. The command line is a thin front over these."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from bioground.errors import InputError
from bioground.files.case import Case, as_tuple
from bioground.files.question import Question
from bioground.reference import Reference, load_reference
from bioground.results import Extraction, Mapping, PaperAnswer, Participant, Ranking, Releases, TermInfo

if TYPE_CHECKING:
    from bioground.models.model import Model
    from bioground.papers.paper import Paper
    from bioground.phenotypes.search import TermSearch
    from bioground.phenotypes.surveys.mapper import Mapper

Names = str | Iterable[str]
FileName = str | os.PathLike[str]


def extract(
    text: str,
    *,
    nested: bool = False,
    fast: bool = False,
    min_confidence: float | None = None,
    model: "Model | None" = None,
    reference: Reference | None = None,
) -> Extraction:
    """Find the phenotypes in a clinical text. `nested` adds the mentions that lie inside others."""
    return next(
        extract_many([text], nested=nested, fast=fast, min_confidence=min_confidence, model=model, reference=reference)
    )


def extract_many(
    notes: Iterable[str | Case],
    *,
    nested: bool = False,
    fast: bool = False,
    min_confidence: float | None = None,
    model: "Model | None" = None,
    reference: Reference | None = None,
) -> Iterator[Extraction]:
    """Like `extract`, with one result for each note, in order. `fast` asks for the dictionary alone."""
    if isinstance(notes, str):
        raise InputError("extract_many takes a list of notes; for one, use extract")
    reference = reference or load_reference()
    from bioground.phenotypes.tiers import extractor_for

    extractor, reader = extractor_for(reference, fast, min_confidence), None
    releases = Releases(reference.ontology.version, model=model.name if model else None)
    if model:
        from bioground.phenotypes.agent.reading_notes import NoteReader

        reader = NoteReader(mapper_for(reference, fast, None).offline, model)

    def result(case: Case) -> Extraction:
        problems = [*case.problems, *(() if case.text.strip() or case.unreadable else ["There is no text."])]
        mentions = extractor.find(case.text, nested)
        if reader:
            mentions = reader.read(case.text, mentions, nested, problems)
        return Extraction(case.id, tuple(mentions), tuple(problems), releases)

    cases = (note if isinstance(note, Case) else Case(id=str(n), text=note) for n, note in enumerate(notes, 1))
    return model.each(result, cases) if model else map(result, cases)


def rank(
    hpo_ids: Names = (),
    *,
    text: str = "",
    excluded_hpo_ids: Names = (),
    sex: str | None = None,
    suggested_genes: Names = (),
    top: int | None = 10,
    by: Literal["gene", "disease"] = "gene",
    inheritance: Names = (),
    candidates: Names | None = None,
    solved: Iterable[Case] | None = None,
    fast: bool = False,
    model: "Model | None" = None,
    reference: Reference | None = None,
) -> Ranking:
    """Rank genes for one patient, from HPO ids or term names, from text, or from both. `top=None` keeps all."""
    case = Case(
        text=text,
        hpo_ids=as_tuple(hpo_ids),
        excluded_hpo_ids=as_tuple(excluded_hpo_ids),
        sex=sex or "",
        suggested_genes=as_tuple(suggested_genes),
    )
    rankings = rank_many(
        [case],
        top=top,
        by=by,
        inheritance=inheritance,
        candidates=candidates,
        solved=solved,
        fast=fast,
        model=model,
        reference=reference,
    )
    return next(rankings)


def rank_many(
    cases: Iterable[Case],
    *,
    top: int | None = 10,
    by: Literal["gene", "disease"] = "gene",
    inheritance: Names = (),
    candidates: Names | None = None,
    solved: Iterable[Case] | None = None,
    fast: bool = False,
    model: "Model | None" = None,
    reference: Reference | None = None,
) -> Iterator[Ranking]:
    """Like `rank`, with one result for each case, in order."""
    from bioground.genes.cases import CaseRanker

    ranker = CaseRanker(
        reference or load_reference(),
        top=top,
        by=by,
        inheritance=as_tuple(inheritance),
        candidates=None if candidates is None else as_tuple(candidates),
        solved=solved,
        fast=fast,
        model=model,
    )
    return model.each(ranker.rank, cases) if model else map(ranker.rank, cases)


def map_question(
    question: str,
    *,
    section: str = "",
    type: str = "",
    options: str = "",
    fast: bool = False,
    embedder: str | None = None,
    model: "Model | None" = None,
    reference: Reference | None = None,
) -> Mapping:
    """Map one survey question to an HPO term. `embedder` is the name or the folder of an embedding model."""
    item = Question(text=question, section=section, type=type, options=options)
    return next(map_questions([item], fast=fast, embedder=embedder, model=model, reference=reference))


def map_questions(
    questions: Iterable[str | Question],
    *,
    curated: FileName | None = None,
    fast: bool = False,
    embedder: str | None = None,
    model: "Model | None" = None,
    every_row: bool = False,
    without: Names = (),
    node_models: "dict[str, Model] | None" = None,
    terminology: str = "local",
    reference: Reference | None = None,
) -> Iterator[Mapping]:
    """One result for each question, in order. `curated` is a corrected mapping file, whose decisions win.

    A `model` gets the doubtful rows, or `every_row`. The last three options are its agent's; see docs/models.md.
    """
    from bioground.phenotypes.surveys.decisions import read_decisions
    from bioground.phenotypes.surveys.mapper import Curated

    if isinstance(questions, str):
        raise InputError("map_questions takes a list of questions; for one, use map_question")
    reference = reference or load_reference()
    decisions = Curated(read_decisions(curated, reference)) if curated else None
    mapper = mapper_for(reference, fast, embedder)
    items = (q if isinstance(q, Question) else Question(id=str(n), text=q) for n, q in enumerate(questions, 1))
    if not model:
        if every_row or without or node_models or terminology != "local":
            raise InputError("the agent's options need a model")
        return (mapper.map(item, decisions) for item in items)
    from bioground.phenotypes.agent.graph import Agent

    agent = Agent(
        mapper.offline,
        model,
        without=as_tuple(without),
        node_models=node_models,
        terminology=terminology,
        every_row=every_row,
    )
    return model.each(lambda item: mapper.map(item, decisions, agent), items)


def phenotype(
    *records: FileName,
    mapping: FileName,
    include_review: bool = False,
    id_column: str | None = None,
    sheet: str | None = None,
    fast: bool = False,
    reference: Reference | None = None,
) -> Iterator[Participant]:
    """Apply a mapping file to files of answers. There is one result for each participant."""
    from bioground.files.inputs import input_files
    from bioground.phenotypes.surveys.decisions import read_decisions
    from bioground.phenotypes.surveys.participants import Phenotyper

    reference = reference or load_reference()
    mapper = mapper_for(reference, True, None)
    mappings = [mapper.as_decided(decision.question, decision) for decision in read_decisions(mapping, reference)]
    with input_files(records) as files:
        return Phenotyper(reference, mappings, include_review).participants(files, id_column, sheet)


def read_papers(*papers: FileName, sections: Names = ()) -> "Iterator[Paper]":
    """Read files and folders, or fetch by PMID, PMCID or DOI. Among several, one that fails is marked `unreadable`."""
    from bioground.papers import reading

    return reading.read_papers(papers, as_tuple(sections))


def ask(
    *papers: FileName,
    questions: FileName,
    model: "Model | None" = None,
    instructions: str = "",
    one_by_one: bool = False,
    repeats: int = 1,
    context: int = 100_000,
    sections: Names = (),
) -> Iterator[PaperAnswer]:
    """Ask each paper the questions in a file. `context` is the most tokens of a paper that a request may hold."""
    from bioground.papers.asking import Asker
    from bioground.papers.questions import read_paper_questions

    asker = Asker(read_paper_questions(questions), model, instructions, one_by_one, repeats, context)
    return asker.ask_all(read_papers(*papers, sections=sections))


def prepare(*, embedder: str | None = None, reference: Reference | None = None) -> None:
    """Download and compile all that first use would. Unlike first use, it fails if the model cannot be had."""
    from bioground.models.embedder_files import DEFAULT_EMBEDDER
    from bioground.phenotypes.retrieval import Space

    reference = reference or load_reference()
    Space(reference, embedder or DEFAULT_EMBEDDER)
    map_question("Seizures", embedder=embedder, reference=reference)
    rank("Seizure", text="Ataxia.", reference=reference)


def term(query: str, *, top: int = 10, reference: Reference | None = None) -> list[TermInfo]:
    """Look a term up by its id, or search names and synonyms for some words."""
    if top < 1:
        raise InputError("top must be at least 1")
    return _search(reference or load_reference()).search(query, top)


def read_cases(*paths: FileName) -> list[Case]:
    """Read notes, tables, phenopackets and folders of them, as the command line does."""
    from bioground.files.cases import case_schema, open_cases

    with open_cases(paths, case_schema({}), strict=True) as cases:
        return list(cases)


def read_questions(*paths: FileName) -> list[Question]:
    """Read tables of questions and REDCap data dictionaries, as the command line does."""
    from bioground.files import surveys

    return surveys.read_questions(paths, surveys.question_schema({}))


@lru_cache(maxsize=4)
def mapper_for(reference: Reference, fast: bool, embedder: str | None) -> "Mapper":
    from bioground.phenotypes.surveys.mapper import Mapper

    return Mapper(reference, fast=fast, embedder=embedder)


@lru_cache(maxsize=4)
def _search(reference: Reference) -> "TermSearch":
    from bioground.phenotypes.search import TermSearch

    return TermSearch(reference)
