"""Reads question banks: MMLU, SciBench, GeneTuring, BioinformaticsBench, our own, and plain tables."""

import csv
import json
import os
import re
from collections.abc import Iterator
from typing import Any

from bioground.errors import InputError
from bioground.files.columns import Schema, squeeze
from bioground.files.grids import find_header
from bioground.files.inputs import InputFile, input_files
from bioground.files.tables import Row, read_table
from bioground.quiz.item import LETTERS, Form, Item
from bioground.quiz.values import read_number, read_truth, undecorated, word_key

_SCHEMA = Schema(
    {
        "id": ("id", "question id", "problemid"),
        "question": ("question", "problem text", "problem"),
        "answer": ("answer", "answer number", "expected", "key", "correct answer"),
        "domain": ("domain", "category", "subject", "topic"),
        "choices": ("choices", "options"),
        **{name: (name,) for name in ("type", "unit", "source", "solution")},
        **{letter: (letter, f"choice {letter}", f"option {letter}") for letter in LETTERS[:10]},
    },
    ["question"],
)
FORMS: dict[str, Form] = {
    **dict.fromkeys(("number", "numeric", "numerical"), "number"),
    **dict.fromkeys(("choice", "multiplechoice", "mcq"), "choice"),
    **dict.fromkeys(("word", "oneword", "singleword", "text", "list"), "word"),
    **dict.fromkeys(("boolean", "truefalse", "yesno"), "boolean"),
}


def read_bank(*paths: str | os.PathLike[str]) -> list[Item]:
    """A faulty question is kept, for `quiz check` to find."""
    with input_files(paths) as files:
        return [item for file in files for item in _read(file, f"{file.stem}:" * (len(files) > 1))]


def _read(file: InputFile, prefix: str) -> Iterator[Item]:
    if file.kind == "json" and (tasks := _by_task(file)):
        pairs = ((task, question, key) for task, keys in tasks.items() for question, key in keys.items())
        for number, (task, question, key) in enumerate(pairs, 1):
            key = ", ".join(map(str, key)) if isinstance(key, list) else "False" if key == "NA" else str(key)
            yield Item(
                id=f"{prefix}{number}",
                domain=task,
                type=_form(key, ()),
                question=question,
                answer=key,
                source=file.stem,
            )
    elif file.kind == "delimited" and _SCHEMA.fit(find_header(file, _SCHEMA.fit)[1]) < 2:
        yield from _without_header(file, prefix)
    else:
        yield from (_item(row, number, prefix) for number, row in enumerate(read_table(file, _SCHEMA), 1))


def _by_task(file: InputFile) -> dict[str, dict[str, Any]] | None:
    """GeneTuring's shape: for each task, the key of each question."""
    try:
        content = json.loads(file.read())
    except (ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) and all(isinstance(keys, dict) for keys in content.values()) else None


def _without_header(file: InputFile, prefix: str) -> Iterator[Item]:
    """MMLU's shape: the question, its choices, and the right letter."""
    domain, number = re.sub(r"_(dev|test|val)$", "", file.stem).replace("_", " "), 0
    separator = find_header(file, lambda cells: len(cells) > 3 and len(cells[-1].strip()) == 1)[0]
    with file.open() as text:
        for row in (reader := csv.reader(text, delimiter=separator)):
            if not any(cells := [cell.strip() for cell in row]):
                continue
            if len(cells) < 4 or not re.fullmatch("[A-Za-z]", cells[-1]):
                cause = "there is no header with `question` and `answer`, nor is this a question, choices and a letter"
                raise InputError(cause, file.name, reader.line_num)
            number += 1
            yield Item(
                id=f"{prefix}{number}",
                domain=domain,
                type="choice",
                question=cells[0],
                choices=tuple(cells[1:-1]),
                answer=cells[-1].upper(),
                source=file.stem,
            )


def choices_of(row: Row) -> tuple[str, ...]:
    listed = row.listed("choices")
    listed = (
        [choice.strip() for choice in re.split(r" \| " if " | " in listed[0] else r"[|\n]", listed[0])]
        if len(listed) == 1
        else listed
    )
    lettered = (row.text(letter) for letter in LETTERS[:10] if letter in row.headers)
    return tuple(filter(None, listed or lettered))


def key_letter(key: str, choices: tuple[str, ...]) -> str:
    """The key as a letter, if it is one or is the words of a choice; otherwise as it stands."""
    if re.fullmatch(r"\(?[A-Za-z]\)?", key) and key.strip("()").upper() in LETTERS[: len(choices) or 10]:
        return key.strip("()").upper()
    return next(
        (letter for letter, choice in zip(LETTERS, choices, strict=False) if word_key(choice) == word_key(key)), key
    )


def _item(row: Row, number: int, prefix: str) -> Item:
    if "answer" not in row.headers:
        raise row.error("there is no `answer`")
    key, choices, stated = ", ".join(row.listed("answer")), choices_of(row), FORMS.get(squeeze(row.text("type")))
    form = stated or _form(key, choices)
    return Item(
        # SciBench's own ids repeat between its books.
        id=prefix
        + (row.text("id") if squeeze(row.headers.get("id", "")) != "problemid" and row.text("id") else str(number)),
        domain=row.text("domain")
        or ("" if stated else row.text("type"))
        or row.text("source") * ("problemid" in row.cells),
        type=form,
        question=row.text("question"),
        choices=choices,
        answer=key_letter(key, choices) if form == "choice" else key,
        unit=undecorated(row.text("unit")),
        source=row.text("source"),
        solution=row.text("solution"),
    )


def _form(key: str, choices: tuple[str, ...]) -> Form:
    if choices:
        return "choice"
    if key.lower() in ("true", "false", "yes", "no") and read_truth(key) is not None:
        return "boolean"
    return (
        "number" if not re.search("[a-df-zA-DF-Z]", key.replace("x", "")) and read_number(undecorated(key)) else "word"
    )
