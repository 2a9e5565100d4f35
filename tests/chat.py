"""A stand-in for an OpenAI-compatible server."""

import json
from contextlib import contextmanager

from loopback import serving

JSON = {"Content-Type": "application/json"}


def completion(content, finish="stop", **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "mock",
        "choices": [
            {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def answer(content, finish="stop", **message):
    return 200, json.dumps(completion(content, finish, **message)).encode(), JSON


def failure(status, message, headers=(), **fields):
    return status, json.dumps({"error": {"message": message, **fields}}).encode(), JSON | dict(headers)


def fields_of(body):
    return body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})


def sensible(body):
    """A fitting reply to any of our requests: the first choice, where there is one."""
    usual = {
        "genes": ["CBS", "NOTAGENE1", "OR4F5"],
        "mappable": True,
        "term": "ataxia",
        "inverted": False,
        "confidence": 0.95,
        "findings": [{"quote": "Drunken  walk", "term": "wobbling", "status": "present", "subject": "patient"}],
    }
    return {name: field["enum"][0] if "enum" in field else usual[name] for name, field in fields_of(body).items()}


class Chat:
    def __init__(self):
        self.bodies, self.headers, self.address = [], [], ""

    @property
    def options(self):
        return "--model", "mock", "--base-url", self.address


@contextmanager
def chatting(reply=sensible):
    """`reply(body)` gives the content of the answer, or a tuple for a whole HTTP response."""
    chat = Chat()

    def respond(request):
        body = json.loads(request.body)
        chat.bodies.append(body)
        chat.headers.append(dict(request.headers))
        content = reply(body)
        return content if isinstance(content, tuple) else answer(content)

    with serving(respond) as chat.address:
        yield chat
