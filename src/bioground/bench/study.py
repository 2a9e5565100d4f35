"""Reads a study file, and names any mistake in it."""

import difflib
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bioground.errors import InputError
from bioground.files.inputs import input_file

_KEYS: dict[str, Any] = {
    **{"task": str, "cases": (str, list), "repeats": int, "seed": int, "limit": int, "round": int},
    **{"factors": dict, "models": dict, "predictions": dict, "options": dict},
}
_MODEL_KEYS: dict[str, Any] = {"name": str, "base_url": str, "temperature": (int, float), "price": list}
_KIND_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}


@dataclass(frozen=True)
class Study:
    path: Path
    text: str
    task: str
    cases: list[str]
    factors: dict[str, list[str]]
    repeats: int = 1
    seed: int = 0
    limit: int | None = None
    round: int = 1
    models: dict[str, dict[str, Any]] = field(default_factory=dict)
    predictions: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # those that it has used so far

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path)

    def file(self, name: str) -> Path:
        """Names are relative to the study file."""
        path = self.path.parent / Path(name).expanduser()
        if not path.exists():
            raise self.error(f"there is no file {str(path)!r}")
        return self.files.setdefault(name, path)

    def check(self, table: Mapping[str, Any], kinds: Mapping[str, Any], place: str) -> None:
        for key, value in table.items():
            if key not in kinds:
                raise self.error(f"{place}{key!r} is not known{suggestion(key, kinds)}")
            wanted = kinds[key] if isinstance(kinds[key], tuple) else (kinds[key],)
            if type(value) not in wanted:
                raise self.error(f"{place}{key!r} must be {' or '.join(_KIND_NAMES[kind] for kind in wanted)}")


def suggestion(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word, known, 1)
    return f"; did you mean {close[0]!r}?" if close else f"; use {', '.join(known) or 'none here'}"


def read_study(path: Path) -> Study:
    with input_file(path) as file:
        text = file.read()
    try:
        content = tomllib.loads("\n".join(text.splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}", path) from None
    blank = Study(path, text, "", [], {})
    blank.check(content, _KEYS, "")
    if "task" not in content:
        raise blank.error("it names no `task`")
    for key in ("repeats", "limit", "round"):
        if content.get(key, 1) < 1:
            raise blank.error(f"{key!r} must be at least 1")
    for name, model in content.get("models", {}).items():
        blank.check({name: model}, {name: dict}, "in [models], ")
        blank.check(model, _MODEL_KEYS, f"in [models.{name}], ")
        price = model.get("price", [0, 0])
        if len(price) != 2 or not all(type(part) in (int, float) and part >= 0 for part in price):
            raise blank.error(f"in [models.{name}], 'price' must be dollars for a million tokens: [input, output]")
    predictions = content.get("predictions", {})
    blank.check(predictions, dict.fromkeys(predictions, str), "in [predictions], ")
    factors = {
        name: [_level(level) for level in as_list(levels)] for name, levels in content.get("factors", {}).items()
    }
    for name, levels in factors.items():
        if not levels or len(set(levels)) < len(levels):
            raise blank.error(f"the factor {name!r} must have one or more levels, each once")
    content |= {"cases": [str(name) for name in as_list(content.get("cases", []))], "factors": factors}
    return Study(path, text, **content)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _level(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).strip()
