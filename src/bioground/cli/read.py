"""`bioground read`."""

from collections.abc import Iterable
from typing import Annotated, BinaryIO

import orjson
import typer

from bioground import api
from bioground.cli import options
from bioground.cli.running import Watched, warn
from bioground.cli.stderr import harmless
from bioground.files.output import Output, Writer
from bioground.papers.paper import Paper

Papers = Annotated[
    list[str], typer.Argument(metavar="PAPER", help="Files, folders, PMIDs, PMCIDs, DOIs, or lists of ids.")
]
Sections = Annotated[
    list[str] | None, typer.Option(metavar="NAME,...", help="Sections to keep, such as abstract, or all.")
]


def read(
    papers: Papers,
    sections: Sections = None,
    offline: options.Offline = False,
    format: Annotated[str | None, typer.Option("--format", "-f", metavar="FORMAT", help="md or jsonl.")] = None,
    output: options.Target = None,
) -> None:
    """Turn papers into Markdown: methods, results, tables, legends and data availability.

    Example: bioground read paper.pdf --sections methods,tables
    """
    writers: dict[str, Writer[Paper]] = {"md": _write_markdown, "jsonl": _write_json_lines}
    destination = Output(writers, format or ("jsonl" if str(output).endswith(".jsonl") else "md"), output, papers)
    results = Watched(api.read_papers(*papers, sections=sections or ()), lambda paper: paper.unreadable)
    destination.write(results)
    raise typer.Exit(results.failed)


def _write_markdown(papers: Iterable[Paper], file: BinaryIO) -> None:
    for number, paper in enumerate(papers):
        warn(paper.id, paper.problems)
        notes = "".join(f"> {problem}\n\n" for problem in paper.problems)
        file.write(harmless("\n---\n\n" * bool(number) + notes + paper.markdown).encode())


def _write_json_lines(papers: Iterable[Paper], file: BinaryIO) -> None:
    for p in papers:
        fields = {"id": p.id, "title": p.title, "markdown": p.markdown, "blocks": p.blocks, "problems": p.problems}
        file.write(orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE))
