"""Typed questions about papers, and how an answer to each type is read."""

import os
import re
from dataclasses import dataclass

from bioground.files.columns import Schema, squeeze
from bioground.files.inputs import input_file
from bioground.files.question import choices_in
from bioground.files.tables import Row, read_table
from bioground.results import AnswerValue

_SCHEMA = Schema(
    {
        "id": ("id", "question id", "qid"),
        "question": ("question", "text"),
        "type": ("type", "answer type", "question type"),
        "choices": ("choices", "options"),
    },
    ["question"],
)
_TYPES = {
    **dict.fromkeys(("boolean", "bool", "yesno"), "boolean"),
    **dict.fromkeys(("number", "numeric", "numerical", "integer", "count"), "number"),
    **dict.fromkeys(("list", "categorical"), "list"),
    **dict.fromkeys(("choice", "fixedchoice"), "choice"),
    **dict.fromkeys(("text", "shorttext", "string"), "text"),
}
NOT_REPORTED = re.compile(
    r"\W*(?:null|n/?a|nr|unknown|unspecified|unclear|no (?:data|information|mention)\b.*|"
    r"not (?:explicitly |clearly )?"
    r"(?:reported|specified|stated|mentioned|provided|available|applicable|given|found|described|known)\b.*)?\W*",
    re.IGNORECASE | re.DOTALL,
)
NONE = re.compile(
    r"\W*(?:no|none|nil|nothing|0|zero|empty(?: list)?|false|none (?:were |was )?\w+ed)\W*", re.IGNORECASE
)
_NUMBER = re.compile(
    r"(?<![\w.])(?<![A-Za-z]-)(?:(?<!\d)[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?"
)
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True, slots=True)
class PaperQuestion:
    id: str
    text: str
    type: str
    choices: tuple[str, ...] = ()


def read_paper_questions(path: str | os.PathLike[str]) -> list[PaperQuestion]:
    questions: dict[str, PaperQuestion] = {}
    with input_file(path) as file:
        for number, row in enumerate(read_table(file, _SCHEMA), 1):
            choices = tuple(label for _, label in choices_in(" | ".join(row.listed("choices"))))
            question = PaperQuestion(row.text("id") or str(number), row.text("question"), question_type(row), choices)
            if not question.text or question.id in questions:
                raise row.error("an earlier question has this id" if question.text else "the question is empty")
            if question.type == "choice" and len(choices) < 2:
                raise row.error("a fixed choice needs `choices`, such as: cohort | trial | case report")
            questions[question.id] = question
    return list(questions.values())


def question_type(row: Row) -> str:
    if (kind := _TYPES.get(squeeze(row.text("type")))) is None:
        raise row.error(f"the `type` {row.text('type')!r} is not boolean, number, list, choice or text")
    return kind


def numbers_in(text: str) -> list[int | float]:
    values = [float(found.replace(",", "").replace("−", "-")) for found in _NUMBER.findall(text[:2000])]
    values = values or [
        float(_NUMBER_WORDS.index(word)) for word in text.lower().strip(" .").split()[:1] if word in _NUMBER_WORDS
    ]
    return [int(value) if value.is_integer() and abs(value) < 1e15 else value for value in values]


def boolean_in(text: str) -> bool | None:
    found = re.match(r"[\W_]*(?:answer\W*)?(yes|true|no|false)\b", text, re.IGNORECASE)
    return found[1].lower() in ("yes", "true") if found else None


def typed_answer(value: object, question: PaperQuestion) -> AnswerValue:
    """None means not reported. Raises `ValueError` if the value does not fit the question's type."""
    texts = [str(item).strip() for item in (value if isinstance(value, list) else [value]) if str(item).strip()]
    text = "; ".join(texts)
    if matching := [choice for choice in question.choices if squeeze(choice) == squeeze(text)]:
        return (matching[0],) if question.type == "list" else matching[0]
    if value is None or (value != [] and NOT_REPORTED.fullmatch(text)):
        return None
    if question.type == "boolean" and (flag := boolean_in(text)) is not None:
        return flag
    if question.type == "number" and len(numbers := [0] if NONE.fullmatch(text) else numbers_in(text)) == 1:
        return numbers[0]
    if question.type == "list" and value is not True:
        items = texts if isinstance(value, list) else re.split(r";\s*|,\s+", text)
        return () if NONE.fullmatch(text) else tuple(dict.fromkeys(items))
    if question.type == "text" and text and not isinstance(value, bool):
        return text
    raise ValueError(f"{text[:60]!r} is not an answer of the type {question.type}")


def answer_text(answer: AnswerValue) -> str:
    if isinstance(answer, bool):
        return "Yes" if answer else "No"
    return "" if answer is None else ("; ".join(answer) or "None") if isinstance(answer, tuple) else str(answer)
