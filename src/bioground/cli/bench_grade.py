"""`bioground bench grade`: verdicts on replies from anywhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from bioground.cli import options, terminal
from bioground.errors import InputError
from bioground.files.columns import ID_NAMES, Schema, squeeze
from bioground.files.inputs import input_files
from bioground.files.output import Output
from bioground.files.tables import Row, read_table
from bioground.files.writers import Layout, common_writers, flat
from bioground.reference import load_reference

app = typer.Typer(help="Grade replies that you already have, with no model.", no_args_is_help=True)

Format = Annotated[str | None, options.format_option()]
Synonyms = Annotated[Path | None, typer.Option(metavar="FILE", help="Names that mean the same, a line for each group.")]
Overrides = Annotated[Path | None, typer.Option(metavar="FILE", help="A curator's verdicts, which win.")]
_REPLY = ("reply", "response", "output", "completion")


def _grade_rows(
    inputs: list[str] | None,
    columns: Mapping[str, Sequence[str]],
    required: Sequence[str],
    grade: Callable[[Row], dict[str, Any]],
    format: str | None,
    output: str | None,
) -> None:
    """The user's other columns are kept, so that `bench report` can group by them."""
    schema, results = Schema({"id": ID_NAMES, "reply": _REPLY, **columns}, ["reply"]), []
    with input_files(inputs or ["-"]) as files:
        for number, row in enumerate((row for file in files for row in read_table(file, schema)), 1):
            if missing := [column for column in required if not row.items(column) and column not in row.headers]:
                raise row.error(f"there is no `{missing[0]}`")
            used = (row.headers.get("id"), row.headers.get("reply"))
            own = {name: cell for name, cell in row.cells.items() if name not in used}
            results.append({**{"id": ""}, **own, **grade(row), "id": row.text("id") or str(number)})
    names = list(dict.fromkeys(name for result in results for name in result))
    layout = Layout[dict[str, Any]]("Verdicts", names, lambda result: [[flat(result.get(name)) for name in names]])
    Output[dict[str, Any]](
        {"table": partial(terminal.show_layout, layout), **common_writers(layout)}, format, output, inputs
    ).write(results)


@app.command()
def genes(
    inputs: options.Inputs = None, format: Format = None, output: options.Target = None, hgnc: options.Hgnc = None
) -> None:
    """Grade lists of genes. The columns are `reply`, `gene` and `top`.

    Example: bioground bench grade genes replies.jsonl -o verdicts.csv
    """
    from bioground.bench.grading.genes import grade_genes

    table = load_reference(None, hgnc).hgnc

    def grade(row: Row) -> dict[str, Any]:
        top, gene = row.text("top").removesuffix(".0"), row.text("gene")
        if not top.isdecimal() or not int(top) or not gene:
            raise row.error("a reply needs its true `gene`, and as `top` the number of genes that were asked for")
        problems = [] if table.resolve(gene).symbols else [f"The true gene {gene!r} is not in HGNC."]
        return {**asdict(grade_genes(row.raw("reply"), gene, int(top), table)), "problems": problems}

    columns = {"gene": ("gene", "true gene", "expected"), "top": ("top", "top n", "k")}
    _grade_rows(inputs, columns, ["gene", "top"], grade, format, output)


@app.command()
def papers(
    inputs: options.Inputs = None,
    strict: Annotated[bool, typer.Option("--strict", help="A list must have all the right items.")] = False,
    synonyms: Synonyms = None,
    verdicts: Overrides = None,
    format: Format = None,
    output: options.Target = None,
) -> None:
    """Grade answers about papers. The columns are `reply`, `expected` and `type`.

    Example: bioground bench grade papers replies.jsonl --strict
    """
    from bioground.bench.grading.papers import PaperGrader, read_overrides, read_synonyms
    from bioground.papers.questions import question_type

    grader = PaperGrader(
        strict, read_synonyms(synonyms) if synonyms else [], read_overrides(verdicts) if verdicts else []
    )

    def grade(row: Row) -> dict[str, Any]:
        facts = {name: row.text(name) for name in ("id", "paper", "question", "model")}
        reply, expected = ("; ".join(row.listed(name)) for name in ("reply", "expected"))
        return grader.grade(reply, expected, question_type(row), facts) | {"problems": []}

    columns = {name: (name,) for name in ("expected", "type", "paper", "question", "model")}
    _grade_rows(inputs, columns, ["expected", "type"], grade, format, output)


@app.command()
def quiz(
    inputs: options.Inputs = None,
    strict: Annotated[bool, typer.Option("--strict", help="Only a boxed answer counts.")] = False,
    format: Format = None,
    output: options.Target = None,
) -> None:
    """Grade replies to quiz questions. The columns are `reply`, `expected`, `type` and `choices`.

    Example: bioground bench grade quiz replies.jsonl
    """
    from bioground.bench.grading.quiz import grade_quiz
    from bioground.quiz.banks import FORMS, choices_of, key_letter

    def grade(row: Row) -> dict[str, Any]:
        kind, key, choices = FORMS.get(squeeze(row.text("type"))), ", ".join(row.listed("expected")), choices_of(row)
        if not kind or not key:
            raise row.error("a reply needs `expected`, and as `type` one of number, choice, word and boolean")
        if kind == "choice" and not (len(key := key_letter(key, choices)) == 1 and key.isalpha()):
            raise row.error(f"the key {key!r} is not among the choices")
        try:
            return asdict(grade_quiz(row.raw("reply"), key, kind, choices, row.text("unit"), strict)) | {"problems": []}
        except InputError as error:
            raise row.error(error.cause) from None

    columns = {name: (name,) for name in ("expected", "type", "choices", "unit")}
    _grade_rows(inputs, columns, ["expected", "type"], grade, format, output)
