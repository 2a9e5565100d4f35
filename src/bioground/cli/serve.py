"""`bioground serve`."""

import socket
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bioground.cli import options, stderr
from bioground.cli.model_options import with_model
from bioground.errors import InputError
from bioground.extras import needs
from bioground.reference import load_reference

if TYPE_CHECKING:
    from bioground.models.model import Model


@with_model
def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8417,
    token: Annotated[str | None, typer.Option(envvar="BIOGROUND_TOKEN", help="Required of every request.")] = None,
    allow_host: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another name of this server.")] = None,
    studies: Annotated[Path, typer.Option(metavar="DIR", help="Where to look for run folders.")] = Path(),
    fast: options.Fast = False,
    offline: options.Offline = False,
    hpo: options.Hpo = None,
    hgnc: options.Hgnc = None,
    model: "Model | None" = None,
) -> None:
    """Start the review app and its REST API.

    Example: bioground serve --port 8417
    """
    with needs("web"):
        import uvicorn

        from bioground.web.app import build_app
        from bioground.web.context import Context
        from bioground.web.guard import Access

    access = Access.of(host, token, allow_host or [])
    if model and model.defers:
        raise InputError("the app needs live replies, so it takes neither --batch nor --dry-run")
    listener = socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
    )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    context = Context.open(load_reference(hpo, hgnc), fast, model, studies)
    shown = f"[{host}]" if ":" in host else host
    stderr.say(f"bioground is at http://{shown}:{listener.getsockname()[1]}/{'?token=YOUR_TOKEN' * bool(token)}")
    # No access log: addresses hold search words and the token.
    uvicorn.Server(uvicorn.Config(build_app(context, access), access_log=False, log_level="warning")).run([listener])
