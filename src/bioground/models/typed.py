"""Typed replies: the schema that is sent, and the check of what comes back."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, TypeVar

import pydantic


class Typed(pydantic.BaseModel):
    """The base of a reply's type. Give no field a default: strict providers want them all required."""


R = TypeVar("R", bound=Typed)


def one_of(values: Sequence[str | int]) -> Any:
    return Literal[tuple(values)]


def reply_type(**fields: Any) -> type[Typed]:
    """For a reply whose fields, or whose allowed values, depend on the request."""
    return _reply_type(tuple(fields.items()))


@lru_cache(maxsize=256)
def _reply_type(fields: tuple[tuple[str, Any], ...]) -> type[Typed]:
    definitions: dict[str, Any] = {name: (kind, ...) for name, kind in fields}
    return pydantic.create_model("Reply", __base__=Typed, **definitions)


@lru_cache(maxsize=256)
def schema_of(kind: type[Typed]) -> dict[str, Any]:
    """Whole in itself, and with nothing that varies between pydantic's releases, since it is part of a reply's key."""
    schema = kind.model_json_schema()

    def tidy(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return tidy(schema["$defs"][node["$ref"].rpartition("/")[2]])
        kept: dict[str, Any] = {name: node[name] for name in ("type", "enum", "maxItems") if name in node}
        if "const" in node:
            kept["enum"] = [node["const"]]
        if "items" in node:
            kept["items"] = tidy(node["items"])
        if "anyOf" in node:
            kept["anyOf"] = [tidy(choice) for choice in node["anyOf"]]
        if "properties" in node:
            fields = {name: tidy(field) for name, field in node["properties"].items()}
            kept |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return kept

    return tidy(schema)


def parse(text: str, kind: type[R]) -> R | str:
    """The reply, or what is wrong with it. Thinking, a code fence or a remark around the JSON does no harm."""
    answer = text.rpartition("</think>")[2]
    braces = re.search(r"\{.*\}", answer, re.DOTALL) if "}" in answer else None
    try:
        return kind.model_validate_json(braces[0] if braces else answer)
    except pydantic.ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc'])) or 'the reply'}: {e['msg'][:200]}" for e in error.errors()[:3])
        return "; ".join(faults)
