"""`bioground cache`."""

import datetime
from pathlib import Path
from typing import Annotated

import typer

from bioground.cli import stderr
from bioground.models.batch import import_results
from bioground.models.store import ReplyStore

app = typer.Typer(help="Inspect, fill or clear the store of models' replies.", invoke_without_command=True)


@app.callback()
def _by_default(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        status()


@app.command()
def status() -> None:
    """Show what the store holds for each model.

    Example: bioground cache status
    """
    store = ReplyStore()
    holdings = store.holdings()
    print(f"{store.path}: {sum(holding.replies for holding in holdings):,} replies")
    for h in holdings:
        tokens = f"{h.input_tokens:,} input and {h.output_tokens:,} output tokens"
        print(
            stderr.harmless(
                f"{h.model}: {h.replies:,} replies, {tokens}, last on {datetime.date.fromtimestamp(h.newest)}"
            )
        )


@app.command("import")
def import_(results: Annotated[list[Path], typer.Argument(help="A batch's output and error files.")]) -> None:
    """Store the replies of a batch, from OpenAI or `vllm run-batch`.

    Example: bioground cache import results.jsonl
    """
    store, failed = ReplyStore(), False
    for path in results:
        new, known, failures = import_results(path, store)
        print(f"{path}: {new:,} replies stored, {known:,} were there already.")
        for cause, count in failures.most_common():
            stderr.say(f"{count:,} failed, and will be in the next batch: {cause}")
            failed = True
    raise typer.Exit(failed)


@app.command()
def clear(
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this model's, as `status` names it.")] = None,
    older_than: Annotated[float, typer.Option(metavar="DAYS", help="Only those older than this.")] = 0,
    failed: Annotated[bool, typer.Option("--failed", help="Only refusals and cut-off replies.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete stored replies, leaving no copy in the file.

    Example: bioground cache clear --older-than 90 --yes
    """
    if not yes:
        typer.confirm("Deleted replies must be paid for again. Delete them?", abort=True, err=True)
    print(f"{ReplyStore().clear(model, older_than, failed):,} replies were deleted.")
