"""OpenAI's batch format, which `vllm run-batch` shares."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from bioground.atomic import replacing
from bioground.decoding import printable
from bioground.errors import InputError
from bioground.files.inputs import input_file
from bioground.files.json_records import Record, json_records
from bioground.models.chat_format import TOO_LONG, read_completion, request_body
from bioground.models.endpoint import Endpoint, without_secrets
from bioground.models.requests import Reply, Request
from bioground.models.store import ReplyStore

_MOST_REQUESTS, _MOST_BYTES = 50_000, 190_000_000  # in one of OpenAI's batches


def write_batch(path: Path, waiting: Mapping[str, tuple[Endpoint, Request]]) -> list[Path]:
    """A batch takes one model and has a size limit, so there may be several files."""
    files: list[list[bytes]] = []
    model, size = None, 0
    for key, (endpoint, request) in sorted(waiting.items(), key=lambda item: (str(item[1][0]), item[0])):
        line = orjson.dumps(_line(key, endpoint, request), option=orjson.OPT_APPEND_NEWLINE)
        if endpoint != model or len(files[-1]) == _MOST_REQUESTS or size + len(line) > _MOST_BYTES:
            files.append([])
            model, size = endpoint, 0
        files[-1].append(line)
        size += len(line)
    paths = [path, *(path.with_name(f"{path.stem}.{number}{path.suffix}") for number in range(2, len(files) + 1))]
    for target, lines in zip(paths, files, strict=True):
        target.touch(0o600)  # it holds patients' text
        with replacing(target) as file:
            file.writelines(lines)
    return paths


def _line(key: str, endpoint: Endpoint, request: Request) -> dict[str, Any]:
    body = request_body(endpoint.name, request.messages, request.schema, request.temperature)
    body["max_completion_tokens"] = request.max_tokens
    return {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}


def import_results(path: str | os.PathLike[str], store: ReplyStore) -> tuple[int, int, Counter[str]]:
    """How many replies were new, how many were known, and the causes of those that must be asked again."""
    with input_file(path) as file:
        records = list(json_records(file, lambda record: "custom_id" in record))
    if not records:
        raise InputError("the file is empty", file.name)
    for number, record in records:
        if not re.fullmatch("[0-9a-f]{64}", str(record.get("custom_id"))):
            raise InputError("its `custom_id` is not one that bioground wrote", file.name, number)
        if "response" not in record and "error" not in record:
            raise InputError("this is a request, not a result; give the batch's output", file.name, number)
    new, known, failures = 0, 0, Counter[str]()
    for _, record in records:
        if isinstance(outcome := _outcome(record), str):
            failures[outcome] += 1
        elif store.put(record["custom_id"], *outcome):
            new += 1
        else:
            known += 1
    return new, known, failures


def _outcome(record: Record) -> tuple[str, Reply] | str:
    try:
        body = (record.get("response") or {}).get("body") or {}
        error = record.get("error") or body.get("error")
        while isinstance(error, dict):  # vLLM nests it
            error = error.get("error") or error.get("message") or error.get("code") or "an unnamed error"
        if error:
            cause = without_secrets(printable(str(error)))[:300]
            # Asking again would fail again.
            return (
                ("batch", Reply(f"the prompt is too long ({cause})", "rejected")) if TOO_LONG.search(cause) else cause
            )
        reply = read_completion(body)
        return str(body.get("model") or "batch"), replace(reply, text=without_secrets(reply.text), batched=True)
    except (AttributeError, ValueError):
        return "the result holds no reply"
