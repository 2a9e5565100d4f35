"""`bioground ask`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from bioground import api
from bioground.cli import options, terminal
from bioground.cli.model_options import with_model
from bioground.cli.read import Papers, Sections
from bioground.cli.running import Watched, with_progress
from bioground.files.inputs import input_file
from bioground.files.letters import read_letter
from bioground.files.output import Output, Writer
from bioground.files.writers import common_writers
from bioground.papers import answers
from bioground.results import PaperAnswer

if TYPE_CHECKING:
    from bioground.models.model import Model


@with_model
def ask(
    papers: Papers,
    questions: Annotated[Path, typer.Option(metavar="FILE", help="A table with `question` and `type`.")],
    instructions: Annotated[Path | None, typer.Option(metavar="FILE", help="An instruction sheet.")] = None,
    one_by_one: Annotated[bool, typer.Option("--one-by-one", help="A request for each question.")] = False,
    repeats: Annotated[int, typer.Option(metavar="N", help="Ask this often, and flag disagreement.")] = 1,
    context: Annotated[int, typer.Option(metavar="TOKENS", help="The most of a paper to send.")] = 100_000,
    sections: Sections = None,
    offline: options.Offline = False,
    format: Annotated[str | None, options.format_option()] = None,
    output: options.Target = None,
    model: "Model | None" = None,
) -> None:
    """Ask typed questions of papers, with checked quotes. With no model, show the best passages.

    Example: bioground ask papers --questions questions.csv --model openai:gpt-4.1 -o answers.xlsx
    """
    writers: dict[str, Writer[PaperAnswer]] = {
        "table": _show,
        **common_writers(answers.ANSWERS),
        "xlsx": answers.write_workbook,
        "html": answers.write_page,
    }
    destination, sheet = Output(writers, format, output, [*papers, questions, instructions]), ""
    if instructions:
        with input_file(instructions) as file:
            sheet = read_letter(file)[0]
    asked = api.ask(
        *papers,
        questions=questions,
        model=model,
        instructions=sheet,
        one_by_one=one_by_one,
        repeats=repeats,
        context=context,
        sections=sections or (),
    )
    results = Watched(asked, lambda answer: answer.status == "failed")
    destination.write(with_progress(results, "Asking", 0, destination.on_terminal, fewest=0))
    if results.failed:
        raise typer.Exit(1)


def _show(results: Iterable[PaperAnswer], file: BinaryIO) -> None:
    with terminal.console_on(file) as console:
        for a in results:
            heading = (a.paper, "dim"), (a.question, ""), (answers.shown(a), "bold"), ("review" * a.review, "yellow")
            console.print(terminal.styled(*heading, separator="  "))
            for quote in a.quotes:
                place = answers.place_of(quote), "dim" if quote.verified else "red"
                console.print(terminal.styled((f"  “{quote.text}”", "italic"), place, separator=" "))
            terminal.show_problems(console, a.problems)
            console.print()
