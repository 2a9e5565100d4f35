"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bioground.cli import stderr
from bioground.network import go_offline


def _in_panel(panel: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, show_default=False, **settings)


def column_option(what: str) -> Any:
    return _in_panel("Input tables", metavar="NAME", help=f"The column that holds {what}.")


def format_option(own: str = "") -> Any:
    formats = f"table, tsv, csv, jsonl, json, xlsx, html{own}"
    return _in_panel("Output", "--format", "-f", metavar="FORMAT", help=f"One of {formats}.")


Inputs = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Files, folders, or - for standard input.", show_default=False),
]
Target = Annotated[
    str | None, _in_panel("Output", "--output", "-o", metavar="FILE", help="Write here; the extension sets the format.")
]
Verbose = Annotated[
    bool, _in_panel("Output", "--verbose", callback=stderr.set_verbose, help="Say more on standard error.")
]
IdColumn = Annotated[str | None, column_option("the ids")]
TextColumn = Annotated[str | None, column_option("the text")]
Sheet = Annotated[str | None, _in_panel("Input tables", metavar="NAME", help="The sheet of a workbook to read.")]
Fast = Annotated[bool, typer.Option("--fast", help="Use the dictionary alone.")]
Hpo = Annotated[Path | None, _in_panel("Reference data", metavar="DIR", help="A folder with your own HPO release.")]
Hgnc = Annotated[Path | None, _in_panel("Reference data", metavar="FILE", help="Your own HGNC table.")]
Embedder = Annotated[
    str | None, _in_panel("Reference data", metavar="NAME", help="An ONNX embedding model: its name, or a folder.")
]
Offline = Annotated[
    bool,
    _in_panel("Reference data", "--offline", callback=lambda wanted: wanted and go_offline(), help="Download nothing."),
]
