"""The mapping file: what `map` writes, a curator corrects, and `--curated` and `phenotype` read."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bioground.files.columns import Schema, squeeze
from bioground.files.inputs import input_file
from bioground.files.question import Question
from bioground.files.surveys import QUESTION_COLUMNS, question_in
from bioground.files.tables import Row, read_table
from bioground.files.writers import Cell, Layout
from bioground.reference.ids import HPO_ID, standard_id
from bioground.results import MAPPING_FORMAT, Mapping

_COLUMNS = (
    *("id", "section", "question", "status", "hpo_id", "label", "relation", "confidence", "reason", "candidates"),
    *("umls", "subject", "answers", "type", "options", "shown_if", "source", "problems", "hpo_release", "embedder"),
    "mapping_format",
)
_SCHEMA_COLUMNS = {
    **QUESTION_COLUMNS,
    "question": [name for name in QUESTION_COLUMNS["question"] if name != "label"],
    "hpo_id": ("hpo id", "hpo ids", "hpo", "hpo code", "hpo term id", "hpo term"),
    "label": ("label", "hpo label", "hpo name"),
    **{
        name: (name,) for name in ("status", "relation", "subject", "answers", "candidates", "source", "mapping_format")
    },
}


def _cells(m: Mapping) -> list[Cell]:
    candidates = "; ".join(f"{c.hpo_id} {c.label} ({c.score:.2f})" for c in m.candidates)
    return [
        *(m.id, m.section, m.question, m.status, m.hpo_id, m.label, m.relation, m.confidence, m.reason, candidates),
        *("; ".join(m.umls), m.subject, m.answers, m.type, m.options, m.shown_if, m.source, " ".join(m.problems)),
        *(m.releases.hpo, m.releases.embedder, m.mapping_format),
    ]


MAPPINGS: Layout[Mapping] = Layout("Mapping", _COLUMNS, lambda mapping: [_cells(mapping)])


def beside_own_columns(questions: Sequence[Question]) -> Layout[Mapping]:
    """The user's columns, then ours. One of theirs with the name of one of ours is renamed, unless it says the same."""
    ours = {squeeze(name): name for name in _COLUMNS}

    def is_repeated(name: str) -> bool:
        field = {"question": "text", "id": "id", "section": "section"}.get(squeeze(name))
        return bool(field) and all(q.cells.get(name) == getattr(q, str(field)) for q in questions)

    names = dict.fromkeys(name for question in questions for name in question.cells)
    repeated = {squeeze(name) for name in names if is_repeated(name)}
    headers = [f"{name} (original)" if squeeze(name) in ours.keys() - repeated else name for name in names]
    kept = [number for number, name in enumerate(_COLUMNS) if squeeze(name) not in repeated]
    remaining = iter(questions)

    def rows_of(mapping: Mapping) -> Iterator[Sequence[Cell]]:
        own, cells = next(remaining).cells, _cells(mapping)
        yield [*(None if own.get(name) is None else str(own[name]) for name in names), *(cells[n] for n in kept)]

    return Layout("Mapping", [*headers, *(_COLUMNS[number] for number in kept)], rows_of)


@dataclass(frozen=True, slots=True)
class MappingRow:
    """A row as it stands in the file. Nothing is checked against HPO yet."""

    row: Row
    question: Question
    proposed: str | None  # the id that `map` put first; "" if it had none, None if the file does not say


def read_mapping_rows(path: str | os.PathLike[str]) -> list[MappingRow]:
    with input_file(path) as file:
        rows = list(read_table(file, Schema(_SCHEMA_COLUMNS, ["hpo_id"]), lambda record: "hpo_id" in record))
    for row in rows:
        if not row.text("question") and not row.text("id"):
            raise row.error("the row has neither a `question` nor an `id`")
        if row.text("mapping_format").removesuffix(".0") not in ("", str(MAPPING_FORMAT)):
            raise row.error(f"its mapping_format is {row.text('mapping_format')}; upgrade bioground to read it")
    return [MappingRow(row, question_in(row, str(number)), _proposed(row)) for number, row in enumerate(rows, 1)]


def _proposed(row: Row) -> str | None:
    if "candidates" not in row.headers:
        return None
    first = HPO_ID.search(str(row.cells[row.headers["candidates"]]))
    return standard_id(first[1]) if first else ""
