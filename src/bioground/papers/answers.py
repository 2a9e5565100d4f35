"""How answers lie in a table, a workbook and a page."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from bioground.files.html import render
from bioground.files.writers import Cell, Layout, write_sheets
from bioground.papers.questions import answer_text
from bioground.results import PaperAnswer, Quote


def shown(answer: PaperAnswer) -> str:
    return {"not_reported": "Not reported", "failed": "(failed)"}.get(answer.status) or answer_text(answer.answer)


def place_of(quote: Quote) -> str:
    known = (quote.section, quote.page and f"p. {quote.page}")
    return (
        ", ".join(str(part) for part in known if part) or "in the paper" if quote.verified else "NOT FOUND in the paper"
    )


def _quotes(answer: PaperAnswer) -> str:
    return " ".join(f"“{quote.text}” ({place_of(quote)})" for quote in answer.quotes)


def _cells(a: PaperAnswer) -> list[list[Cell]]:
    facts = a.id, a.paper, a.question_id, a.question, a.type, a.status, answer_text(a.answer)
    return [[*facts, "review" * a.review, _quotes(a), " ".join(a.problems), a.model]]


_COLUMNS = (
    "id",
    "paper",
    "question_id",
    "question",
    "type",
    "status",
    "answer",
    "review",
    "quotes",
    "problems",
    "model",
)
ANSWERS = Layout("Each answer", _COLUMNS, _cells)


def by_paper(answers: Iterable[PaperAnswer]) -> list[list[PaperAnswer]]:
    """Each paper has every question, in the same order."""
    papers: list[list[PaperAnswer]] = []
    for answer in answers:
        if not papers or answer.question_id == papers[0][0].question_id:
            papers.append([])
        papers[-1].append(answer)
    return papers


def write_workbook(answers: Iterable[PaperAnswer], file: BinaryIO) -> None:
    papers = by_paper(answers)
    columns = ["paper", *(f"{answer.question_id}. {answer.question}" for answer in papers[0])]

    def cell(answer: PaperAnswer) -> Cell:
        is_number = type(answer.answer) in (int, float) and not answer.review
        return answer.answer if is_number else shown(answer) + " (review)" * answer.review  # type: ignore[return-value]

    grid = Layout[Sequence[PaperAnswer]]("Answers", columns, lambda own: [[own[0].paper, *map(cell, own)]])
    quotes = Layout[Sequence[PaperAnswer]]("Quotes", columns, lambda own: [[own[0].paper, *map(_quotes, own)]])
    write_sheets([(grid, papers), (quotes, papers), (ANSWERS, (answer for own in papers for answer in own))], file)


def write_page(answers: Iterable[PaperAnswer], file: BinaryIO) -> None:
    folder = Path(__file__).with_name("templates")
    render("answers.html", file, folder, title="Answers", papers=by_paper(answers), shown=shown, place_of=place_of)
