"""`bioground map`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bioground import api
from bioground.cli import options, stderr, terminal
from bioground.cli.model_options import model_option, with_model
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

if TYPE_CHECKING:
    from bioground.models.model import Model


@with_model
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
    every_row: Annotated[bool, model_option(None, "Send every row, not only the doubtful ones.", "--all")] = False,
    without: Annotated[list[str] | None, model_option("NODE", "Switch off a node of the agent.")] = None,
    node_model: Annotated[list[str] | None, model_option("NODE=MODEL", "Give a node another model.")] = None,
    terminology: Annotated[str, model_option("NAME", "Where candidates come from: local or umls.")] = "local",
    trace: Annotated[bool, model_option(None, "Show the agent's steps on standard error.", "--trace")] = False,
    model: "Model | None" = None,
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
    results = api.map_questions(
        questions,
        curated=curated,
        fast=fast,
        embedder=embedder,
        model=model,
        every_row=every_row,
        without=[node.strip() for nodes in without or () for node in nodes.split(",")],
        node_models=_node_models(node_model or [], model),
        terminology=terminology,
        reference=reference,
    )
    fewest = len(questions) + 1 if trace else 2 if model else 100
    destination.write(
        with_progress(_traced(results) if trace else results, "Mapping questions", len(questions), False, fewest)
    )


def _node_models(choices: list[str], model: "Model | None") -> "dict[str, Model]":
    models = {}
    for choice in choices:
        node, _, name = choice.partition("=")
        if not model or not name:
            raise InputError("--node-model takes NODE=MODEL, and needs --model")
        # On a server of the user's own, every node stays there.
        models[node] = model.sibling(
            name, None if model.endpoint.provider else model.endpoint.address, None, model.temperature
        )
    return models


def _traced(results: Iterable[Mapping]) -> Iterator[Mapping]:
    for result in results:
        for step in result.trace:
            stderr.say(f"{result.id}  {step}")
        yield result
