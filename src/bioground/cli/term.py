"""`bioground term`."""

from functools import partial
from typing import Annotated

import typer

from bioground import api
from bioground.cli import options, stderr, terminal
from bioground.decoding import printable
from bioground.files import layouts
from bioground.files.output import Output, Writer
from bioground.files.writers import common_writers
from bioground.reference import load_reference
from bioground.reference.ids import parse_id
from bioground.results import TermInfo


def term(
    words: Annotated[list[str], typer.Argument(metavar="WORDS_OR_ID", help="An HPO id, or words to search for.")],
    top: Annotated[int, typer.Option(metavar="N", help="How many terms to list.")] = 10,
    format: Annotated[str | None, options.format_option()] = None,
    output: options.Target = None,
    hpo: options.Hpo = None,
) -> None:
    """Look up an HPO term.

    Example: bioground term small head
    """
    reference = load_reference(hpo)
    writers: dict[str, Writer[TermInfo]] = {
        "table": partial(terminal.show_terms, reference.ontology),
        **common_writers(layouts.TERMS),
    }
    destination = Output(writers, format, output)
    queries = words if all(map(parse_id, words)) else [printable(" ".join(words))]
    found = [info for query in queries for info in api.term(query, top=top, reference=reference)]
    if not found:
        stderr.say(f"No term of HPO {reference.ontology.version} matches {queries[0]!r}.")
    destination.write(found)
