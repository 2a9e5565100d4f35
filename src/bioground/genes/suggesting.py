"""Asks a language model for genes."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from bioground.models.model import Model
from bioground.models.requests import fill
from bioground.models.typed import Typed
from bioground.results import Sex, Term

_TEMPLATE = Path(__file__).with_name("prompts") / "suggest.j2"
_COUNT = 10  # as in the lists that the fusion was fitted to
_MOST_CANDIDATES_SHOWN = 300


class Genes(Typed):
    genes: Annotated[list[str], Field(max_length=3 * _COUNT)]


def suggest(model: Model, terms: Sequence[Term], sex: Sex | None, text: str, candidates: Collection[str]) -> list[str]:
    """The names as the model gave them, unchecked."""
    prompt = fill(
        _TEMPLATE,
        count=_COUNT,
        sex=sex,
        findings={s: [term.label for term in terms if term.status == s] for s in ("present", "uncertain", "excluded")},
        candidates=sorted(candidates) if len(candidates) <= _MOST_CANDIDATES_SHOWN else (),
        text=text.strip(),
    )
    return model.ask(prompt, Genes).genes
