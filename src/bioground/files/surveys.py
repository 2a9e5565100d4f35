"""Reads survey questions from any table with a question column, or from a REDCap data dictionary."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bioground.files import redcap
from bioground.files.columns import Schema, squeeze
from bioground.files.grids import find_header
from bioground.files.inputs import InputFile, input_files
from bioground.files.question import Question, with_options_apart
from bioground.files.tables import Row, read_table

QUESTION_COLUMNS = {
    "id": ("id", "question id", "item id", "variable field name", "field name", "variable name", "variable", "field"),
    "question": (
        *("question", "question text", "survey question", "field label", "item text", "item", "questions", "prompt"),
        *("text", "condition", "variable label", "label", "description"),
    ),
    "section": ("section", "section header", "category", "domain", "heading", "group"),
    "type": ("type", "field type", "question type", "response type", "answer type"),
    "options": (
        *("options", "choices calculations or slider labels", "select choices or calculations", "choices"),
        *("answer options", "response options"),
    ),
    **redcap.COLUMNS,
}
_TYPES = {
    **dict.fromkeys(("boolean", "bool", "yn", "binary"), "yesno"),
    **dict.fromkeys(("checkboxes", "multiselect", "selectmultiple", "selectall", "multipleresponse"), "checkbox"),
    **dict.fromkeys(("singlechoice", "singleselect", "selectone", "likert", "scale"), "radio"),
    **dict.fromkeys(("freetext", "string", "shortanswer", "textarea", "paragraph", "open"), "text"),
    **dict.fromkeys(("numeric", "integer", "decimal", "float"), "number"),
    **dict.fromkeys(("datetime", "time"), "date"),
}


def question_schema(chosen: Mapping[str, str | None], sheet: str | None = None) -> Schema:
    return Schema(QUESTION_COLUMNS, ["question"], chosen, sheet)


def read_questions(names: Sequence[str | os.PathLike[str]], schema: Schema) -> list[Question]:
    with input_files(names) as files:
        questions = [q for file in files for q in _read(file, schema, f"{file.stem}:" if len(files) > 1 else "")]
    counts = Counter(question.id for question in questions)
    return [
        replace(q, problems=(f"{counts[q.id]} items have the id {q.id!r}; each needs its own.",))
        if counts[q.id] > 1
        else q
        for q in questions
    ]


def _read(file: InputFile, schema: Schema, prefix: str) -> Iterator[Question]:
    if file.kind in ("document", "unknown") and not schema.fit(find_header(file, schema.fit)[1]):
        lines = filter(None, map(str.strip, file.read().splitlines()))
        yield from (Question(id=f"{prefix}{number}", text=line) for number, line in enumerate(lines, 1))
        return
    rows = list(read_table(file, schema))
    if redcap.is_dictionary(rows[0]):
        yield from redcap.questions(rows)
        return
    for number, row in enumerate(rows, 1):
        yield from with_options_apart(question_in(row, f"{prefix}{number}"))


def question_in(row: Row, default_id: str) -> Question:
    options = row.cells.get(row.headers.get("options", "\0"))
    return Question(
        id=row.text("id") or default_id,
        text=_without_markup(row.text("question")),
        section=_without_markup(row.text("section")),
        type=_TYPES.get(kind := squeeze(row.text("type")), kind),
        options=" | ".join(map(str, options)) if isinstance(options, list) else row.text("options"),
        shown_if=row.text("shown_if"),
        form=row.text("form").replace("_", " "),
        cells=row.cells,
    )


def _without_markup(text: str) -> str:
    return redcap.plain_text(text, ()) if re.search(r"</\w+>|<br ?/?>", text) else text
