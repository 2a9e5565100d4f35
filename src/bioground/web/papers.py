"""Routes for asking papers questions, and correcting the answers."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response, UploadFile
from pydantic import TypeAdapter

from bioground import api
from bioground.errors import InputError
from bioground.files.writers import Layout, common_writers
from bioground.papers import answers
from bioground.papers.asking import Asker
from bioground.papers.paper import Paper
from bioground.papers.passages import PaperIndex
from bioground.papers.questions import PaperQuestion, read_paper_questions, typed_answer
from bioground.quotes import Searchable
from bioground.results import PaperAnswer
from bioground.web.cases import Body
from bioground.web.context import Shared, as_download, as_json, uploaded, without_folder
from bioground.web.saved import Json

router = APIRouter(prefix="/papers", tags=["Papers"])

_ANSWER, _QUESTION = TypeAdapter(PaperAnswer), TypeAdapter(PaperQuestion)
_GOLD = Layout[PaperAnswer](
    "Gold", ("paper", "question", "expected"), lambda a: [[a.paper, a.question_id, answers.shown(a)]]
)


class Correction(Body):
    """As a person would type it: yes, 12, or "a; b". Null is "not reported"."""

    answer: str | None


@router.post("", status_code=202)
def upload_papers(papers: list[UploadFile], questions: UploadFile, context: Shared) -> Json:
    """Start a job that asks each paper the questions. With no model it finds passages."""
    with uploaded([questions]) as (path,):
        asked = read_paper_questions(path)
    with uploaded(papers) as paths:
        read = [_without_paths(paper, paths) for paper in api.read_papers(*paths)]

    def work(content: Json) -> Iterator[PaperAnswer]:
        content |= {
            "questions": asked,
            "papers": [{"id": p.id, "title": p.title, "text": PaperIndex(p).text} for p in read],
        }
        return Asker(asked, context.model).ask_all(read)

    return context.start(
        "papers", f"{path.name}, {len(read)} paper{'s' * (len(read) > 1)}", len(read) * len(asked), work
    )


def _without_paths(paper: Paper, paths: list[Path]) -> Paper:
    return replace(
        paper, id=without_folder(paper.id, paths), problems=tuple(without_folder(p, paths) for p in paper.problems)
    )


@router.get("/{work}")
def open_answers(work: str, context: Shared) -> Response:
    """The answers, paper by paper. `/work/{work}/decisions` has the curator's."""
    facts = context.finished(work, "papers")
    content = facts.pop("content")
    names = [paper["id"] for paper in content["papers"]]
    return as_json(facts | {"questions": content["questions"], "papers": names, "rows": context.saved.items(work)})


@router.get("/{work}/rows/{position}")
def answer_in_paper(work: str, position: int, context: Shared) -> Response:
    """The paper's text, and for each of the answer's quotes its `start` and `end` in code points, or null."""
    content, answer = context.finished(work, "papers")["content"], context.saved.item(work, position)
    text = content["papers"][position // len(content["questions"])]["text"]
    searchable = Searchable(text)
    return as_json(
        {"text": text, "spans": [searchable.find(q["text"]) if q["verified"] else None for q in answer["quotes"]]}
    )


@router.put("/{work}/rows/{position}")
def correct_answer(work: str, position: int, correction: Correction, context: Shared) -> Response:
    """Confirm or correct an answer."""
    questions = context.finished(work, "papers")["content"]["questions"]
    before = _ANSWER.validate_python(context.saved.item(work, position))
    try:
        value = typed_answer(correction.answer, _QUESTION.validate_python(questions[position % len(questions)]))
    except ValueError as error:
        raise InputError(str(error)) from None
    same = value == before.answer and before.status in ("answered", "not_reported")
    note = "Confirmed by a curator." if same else "Set by a curator; the quotes were not chosen for this answer."
    after = replace(
        before, status="not_reported" if value is None else "answered", answer=value, review=False, problems=(note,)
    )
    return as_json({"id": context.saved.decide(work, position, after), "position": position, "value": after})


@router.get("/{work}/export")
def export_answers(work: str, format: Literal["xlsx", "csv", "gold"], context: Shared) -> Response:
    """All answers; or as `gold` for a study, only those that a curator has confirmed or set."""
    context.finished(work, "papers")
    decisions = context.saved.decisions(work)
    rows = [
        _ANSWER.validate_python(decisions[n]["value"] if n in decisions else item)
        for n, item in enumerate(context.saved.items(work))
    ]
    if format == "gold":
        return as_download(common_writers(_GOLD)["csv"], [rows[n] for n in sorted(decisions)], "gold.csv")
    return as_download(
        answers.write_workbook if format == "xlsx" else common_writers(answers.ANSWERS)["csv"],
        rows,
        f"answers.{format}",
    )
