"""`bioground quiz`."""

from collections import Counter
from dataclasses import astuple, fields
from functools import partial
from typing import Annotated, Any, get_args

import typer

from bioground.cli import options, stderr, terminal
from bioground.files.output import Output
from bioground.files.writers import Layout, common_writers
from bioground.quiz import generating
from bioground.quiz.banks import read_bank
from bioground.quiz.checking import faults_in
from bioground.quiz.item import Form, Item

app = typer.Typer(help="Check or generate a bank of bioinformatics questions.", no_args_is_help=True)

Format = Annotated[str | None, options.format_option()]

_ITEMS = Layout[Item](
    "Generated questions",
    [field.name for field in fields(Item)],
    lambda item: [[" | ".join(cell) if isinstance(cell, tuple) else cell for cell in astuple(item)]],
)


def _write(layout: Layout[Any], rows: list[Any], format: str | None, output: str | None, inputs: list[str]) -> None:
    Output[Any](
        {"table": partial(terminal.show_layout, layout), **common_writers(layout)}, format, output, inputs
    ).write(rows)


@app.command()
def generate(
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same bank.")] = 1,
    count: Annotated[int, typer.Option(metavar="N", help="How many questions.")] = generating.USUAL_COUNT,
    format: Format = None,
    output: options.Target = None,
) -> None:
    """Write fresh problems with computed answers and worked solutions.

    Example: bioground quiz generate --seed 7 --count 100 -o bank.csv
    """
    _write(_ITEMS, list(generating.generate(seed, count)), format, output, [])


@app.command()
def check(
    banks: Annotated[list[str], typer.Argument(metavar="BANK")], format: Format = None, output: options.Target = None
) -> None:
    """List a bank's faults, and on standard error its coverage. Exits with 1 if a question cannot be graded.

    Example: bioground quiz check bank.csv
    """
    items = read_bank(*banks)
    faults = list(faults_in(items))
    layout = Layout[dict[str, str]]("Faults", ["id", "level", "fault"], lambda row: [list(row.values())])
    _write(
        layout,
        [{"id": f.id, "level": "error" if f.is_fatal else "warning", "fault": f.fault} for f in faults],
        format,
        output,
        banks,
    )
    forms = Counter((item.domain, item.type) for item in items)
    for domain, count in Counter(item.domain for item in items).most_common():
        kinds = ", ".join(f"{forms[domain, form]} {form}" for form in get_args(Form) if forms[domain, form])
        stderr.say(f"{domain or '(no domain)'}: {count} ({count / len(items):.1%}); {kinds}")
    stderr.say(f"{len(items):,} questions, {len(faults):,} faults.")
    raise typer.Exit(any(fault.is_fatal for fault in faults))
