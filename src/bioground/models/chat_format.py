"""OpenAI's chat completions as JSON, for batch files and for servers of the user's own."""

import re
from collections.abc import Iterable
from typing import Any

from bioground.decoding import printable
from bioground.models.requests import Reply

TOO_LONG = re.compile(
    r"context.(length|size|window)|too (long|many tokens)|maximum.{0,30}(length|tokens)", re.IGNORECASE
)


def request_body(
    model: str, messages: Iterable[tuple[str, str]], schema: dict[str, Any] | None, temperature: float | None
) -> dict[str, Any]:
    body: dict[str, Any] = {"model": model, "messages": [{"role": role, "content": text} for role, text in messages]}
    if temperature is not None:
        body["temperature"] = temperature
    if schema:
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": schema, "strict": True},
        }
    return body


def read_completion(body: Any) -> Reply:
    """Raises `ValueError` if it is none."""
    try:
        choice, usage = body["choices"][0], body.get("usage") or {}
        refusal, reason = choice["message"].get("refusal"), choice.get("finish_reason")
        return Reply(
            printable(str(refusal or choice["message"].get("content") or "")),
            "refusal" if refusal or reason == "content_filter" else "length" if reason == "length" else "stop",
            int(usage.get("prompt_tokens") or 0),
            int(usage.get("completion_tokens") or 0),
        )
    except (AttributeError, KeyError, IndexError, TypeError):
        raise ValueError("the response holds no reply") from None
