"""`bioground map`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bioground import api
from bioground.cli import options, terminal
from bioground.cli.running import with_progress
from bioground.decoding import printable
from bioground.errors import InputError
from bioground.files.mappings import MAPPINGS, beside_own_columns
from bioground.files.output import Output, Writer
from bioground.files.question import Question
from bioground.files.sssom import write_sssom
from bioground.files.surveys import question_schema, read_questions
from bioground.files.writers import common_writers
from bioground.reference import load_reference
from bioground.results import Mapping


def map(
    inputs: options.Inputs = None,
    text: Annotated[list[str] | None, typer.Option(metavar="QUESTION", help="A question, instead of a file.")] = None,
    curated: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A corrected mapping, whose decisions win.")
    ] = None,
    fast: options.Fast = False,
    embedder: options.Embedder = None,
    offline: options.Offline = False,
    format: Annotated[str | None, options.format_option(", sssom")] = None,
    output: options.Target = None,
    id_column: options.IdColumn = None,
    question_column: Annotated[str | None, options.column_option("the questions")] = None,
    section_column: Annotated[str | None, options.column_option("the headings")] = None,
    sheet: options.Sheet = None,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
) -> None:
    """Map survey questions to HPO terms, from a table or a REDCap data dictionary.

    Example: bioground map --text "Does your child bruise easily?"
    """
    reference = load_reference(hpo, hgnc)
    if text and inputs:
        raise InputError(f"give files or --text, not both (quote words with spaces: {inputs[0]!r})")
    if text:
        questions = [Question(id=str(number), text=printable(one)) for number, one in enumerate(text, 1)]
    elif not inputs and sys.stdin.isatty():
        raise InputError("there is nothing to read; give a file or --text")
    else:
        columns = {"id": id_column, "question": question_column, "section": section_column}
        questions = read_questions(inputs or ["-"], question_schema(columns, sheet))
    writers: dict[str, Writer[Mapping]] = {
        "table": terminal.show_mappings,
        **common_writers(MAPPINGS),
        "xlsx": common_writers(beside_own_columns(questions))["xlsx"],
        "sssom": write_sssom,
    }
    destination = Output(writers, format, output, [*(inputs or ()), curated])
    results = api.map_questions(questions, curated=curated, fast=fast, embedder=embedder, reference=reference)
    destination.write(with_progress(results, "Mapping questions", len(questions), on_terminal=False, fewest=100))
