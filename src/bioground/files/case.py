"""A patient, as the user described them."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bioground.results import Sex

_SEXES: dict[str, Sex | None] = {
    **dict.fromkeys(("female", "f", "woman", "girl", "xx"), "female"),
    **dict.fromkeys(("male", "m", "man", "boy", "xy"), "male"),
    **dict.fromkeys(("", "u", "unknown", "unknown_sex", "other", "other_sex"), None),
}
_LISTS = ("hpo_ids", "excluded_hpo_ids", "uncertain_hpo_ids", "candidate_genes", "suggested_genes", "causal_genes")


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """Nothing here is checked yet. Each item of a list may hold several ids or names, as a table's cell does."""

    id: str = "1"
    text: str = ""
    hpo_ids: Sequence[str] = ()
    excluded_hpo_ids: Sequence[str] = ()
    uncertain_hpo_ids: Sequence[str] = ()
    sex: str = ""
    candidate_genes: Sequence[str] = ()
    suggested_genes: Sequence[str] = ()  # the best first
    causal_genes: Sequence[str] = ()  # of a solved case
    problems: tuple[str, ...] = ()
    unreadable: bool = False  # stands in for a file that could not be read

    def __post_init__(self) -> None:
        for name in _LISTS:
            if type(items := getattr(self, name)) is not tuple:
                object.__setattr__(self, name, as_tuple(items))


def as_tuple(items: str | Iterable[str]) -> tuple[str, ...]:
    """A lone string is one item, not a list of letters."""
    if isinstance(items, str):
        return (items,) if items else ()
    return tuple(items)


def read_sex(text: str) -> tuple[Sex | None, list[str]]:
    """Codes such as 1 and 2 are not guessed at, since registries disagree about them."""
    key = unicodedata.normalize("NFKC", text).strip().rstrip(".").lower()
    if key in _SEXES:
        return _SEXES[key], []
    return None, [f"The sex {text!r} was not understood and is not used; write female or male."]
