"""The options of every command that can use a language model."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bioground.cli import stderr
from bioground.errors import InputError

if TYPE_CHECKING:
    from bioground.models.model import Model


def model_option(metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Language model", show_default=False)


def _open_model(
    model: Annotated[str | None, model_option("NAME", "PROVIDER:NAME, or a name at --base-url.")] = None,
    base_url: Annotated[str | None, model_option("URL", "An OpenAI-compatible server.")] = None,
    concurrency: Annotated[int | None, model_option("N", "Requests at a time. Default: 8.")] = None,
    rate: Annotated[float | None, model_option("N", "At most this many requests a minute.")] = None,
    timeout: Annotated[float | None, model_option("SECONDS", "For each attempt. Default: 120.")] = None,
    retries: Annotated[int | None, model_option("N", "After a passing failure. Default: 3.")] = None,
    temperature: Annotated[float | None, model_option("T", "Default: 0, where the model takes one.")] = None,
    max_tokens: Annotated[int | None, model_option("N", "The longest reply.")] = None,
    max_cost: Annotated[float | None, model_option("DOLLARS", "Send nothing that could pass this.")] = None,
    price: Annotated[str | None, model_option("IN,OUT", "Dollars for a million tokens.")] = None,
    batch: Annotated[Path | None, model_option("FILE", "Write missing requests here, and exit with 3.")] = None,
    dry_run: Annotated[bool, model_option(None, "Estimate tokens and cost, and send nothing.", "--dry-run")] = False,
    no_cache: Annotated[bool, model_option(None, "Neither read nor write the reply store.", "--no-cache")] = False,
) -> "Model | None":
    given = {name: value for name, value in locals().items() if value is not None and value is not False}
    if model is None:
        if given:
            raise InputError(f"--{next(iter(given)).replace('_', '-')} needs --model")
        return None
    from bioground.models.model import Model

    return Model(model, **model_settings(given))


def model_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `Model`, from the options that were given."""
    from bioground.models.prices import read_price

    settings = {
        name: value for name, value in options.items() if value is not None and name not in ("model", "no_cache")
    }
    price = {"price": read_price(settings["price"])} if "price" in settings else {}
    return settings | price | {"cache": not options.get("no_cache")}


def model_parameters(*without: str) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(_open_model).parameters
    return {name: parameter for name, parameter in parameters.items() if name not in without}


def with_options(
    command: Callable[..., None], run: Callable[..., None], replaced: str, added: dict[str, inspect.Parameter]
) -> Callable[..., None]:
    """`run` in the guise of `command`, with `added` in the place of one of its parameters."""
    kept = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != replaced]
    parameters = [*kept, *added.values()]
    wrapper = functools.wraps(command)(run)
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def with_model(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command's `model` parameter the model that these options describe, and report on its use."""
    added = model_parameters()

    def run(**arguments: Any) -> None:
        model = _open_model(**{name: arguments.pop(name) for name in added})
        try:
            command(model=model, **arguments)
        finally:
            report_use(model)
        if model and model.usage.failed:
            raise typer.Exit(1)

    return with_options(command, run, "model", added)


def report_use(model: "Model | None") -> None:
    if model and (model.usage.sent or model.usage.failed or (model.usage.stored and not model.waits)):
        stderr.say(model.summary())
