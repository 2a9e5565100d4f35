"""The verbs of the Python API. The command line is a thin front over these."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from bioground.errors import InputError
from bioground.files.case import Case, as_tuple
from bioground.reference import Reference, load_reference
from bioground.results import Extraction, Ranking, Releases, TermInfo

if TYPE_CHECKING:
    from bioground.phenotypes.notes import Extractor
    from bioground.phenotypes.search import TermSearch

Names = str | Iterable[str]


def extract(text: str, *, nested: bool = False, fast: bool = False, reference: Reference | None = None) -> Extraction:
    """Find the phenotypes in a clinical text. `nested` adds the mentions that lie inside others."""
    return next(extract_many([text], nested=nested, fast=fast, reference=reference))


def extract_many(
    notes: Iterable[str | Case], *, nested: bool = False, fast: bool = False, reference: Reference | None = None
) -> Iterator[Extraction]:
    """Like `extract`, with one result for each note, in order. `fast` asks for the dictionary alone."""
    if isinstance(notes, str):
        raise InputError("extract_many takes a list of notes; for one, use extract")
    reference = reference or load_reference()
    extractor, releases = _extractor(reference), Releases(reference.ontology.version)

    def result(number: int, note: str | Case) -> Extraction:
        case = note if isinstance(note, Case) else Case(id=str(number), text=note)
        empty = () if case.text.strip() or case.unreadable else ("There is no text.",)
        return Extraction(case.id, tuple(extractor.find(case.text, nested)), case.problems + empty, releases)

    return (result(number, note) for number, note in enumerate(notes, 1))


def rank(
    hpo_ids: Names = (),
    *,
    text: str = "",
    excluded_hpo_ids: Names = (),
    sex: str | None = None,
    top: int | None = 10,
    by: Literal["gene", "disease"] = "gene",
    inheritance: Names = (),
    candidates: Names | None = None,
    solved: Iterable[Case] | None = None,
    fast: bool = False,
    reference: Reference | None = None,
) -> Ranking:
    """Rank genes for one patient, from HPO ids or term names, from text, or from both. `top=None` keeps all."""
    case = Case(text=text, hpo_ids=as_tuple(hpo_ids), excluded_hpo_ids=as_tuple(excluded_hpo_ids), sex=sex or "")
    rankings = rank_many(
        [case],
        top=top,
        by=by,
        inheritance=inheritance,
        candidates=candidates,
        solved=solved,
        fast=fast,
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
    )
    return map(ranker.rank, cases)


def term(query: str, *, top: int = 10, reference: Reference | None = None) -> list[TermInfo]:
    """Look a term up by its id, or search names and synonyms for some words."""
    if top < 1:
        raise InputError("top must be at least 1")
    return _search(reference or load_reference()).search(query, top)


def read_cases(*paths: str | os.PathLike[str]) -> list[Case]:
    """Read notes, tables, phenopackets and folders of them, as the command line does."""
    from bioground.files.cases import case_schema, open_cases

    with open_cases(paths, case_schema({}), strict=True) as cases:
        return list(cases)


@lru_cache(maxsize=4)
def _extractor(reference: Reference) -> "Extractor":
    from bioground.phenotypes.notes import Extractor

    return Extractor(reference)


@lru_cache(maxsize=4)
def _search(reference: Reference) -> "TermSearch":
    from bioground.phenotypes.search import TermSearch

    return TermSearch(reference)
