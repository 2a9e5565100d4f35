"""The `bioground` command."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from bioground import __version__
from bioground.cli import stderr
from bioground.errors import BiogroundError, DryRun, WaitingForBatch

# Each is a module here, with a function of the same name or a Typer `app` of subcommands.
COMMANDS = (
    "extract",
    "map",
    "phenotype",
    "rank",
    "read",
    "ask",
    "quiz",
    "bench",
    "serve",
    "mcp",
    "term",
    "data",
    "cache",
)


def build_app(wanted: str = "") -> typer.Typer:
    """If `wanted` is a command, only that one is imported, which keeps the start quick."""
    app = typer.Typer(
        help="Clinical text to HPO terms to ranked genes. Research software, not a diagnostic device.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,  # they would print local variables, which hold patients' text
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        module = import_module(f"bioground.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, name))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"bioground {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    stderr.start()


def main() -> None:
    # Our matrices are too small to gain from threads, and starting them slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Results are many small objects with no cycles; at the usual threshold, looking for cycles takes a tenth of a run.
    gc.set_threshold(100_000)
    try:
        build_app("".join(sys.argv[1:2]))(prog_name="bioground")
    except (DryRun, WaitingForBatch) as outcome:
        stderr.say(str(outcome))
        sys.exit(0 if isinstance(outcome, DryRun) else 3)
    except BiogroundError as error:
        stderr.say(f"Error: {error}")
        sys.exit(2)
    except OSError as error:  # a full disk, or a folder that we may not write to
        stderr.say(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        sys.exit(2)
    finally:
        gc.freeze()  # or Python would look through all of them once more on its way out
