"""Sends requests through pydantic-ai, with a rate limit, a time-out and retries."""

import asyncio
import base64
import os
import random
import re
import threading
import time
import warnings
from collections.abc import Coroutine
from typing import Any, TypeVar

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"

import numpy as np
import pydantic_ai
from pydantic_ai import exceptions, messages
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from bioground.decoding import printable
from bioground.errors import ModelError, NoReply, TooLong
from bioground.models.chat_format import TOO_LONG
from bioground.models.endpoint import OWN_KEY_VARIABLE, Endpoint, without_secrets
from bioground.models.own_server import OwnServer
from bioground.models.requests import Finish, Reply, Request, estimate_tokens

T = TypeVar("T")

pydantic_ai.BANNER_ENABLED = False
warnings.filterwarnings("ignore", message=".*(temperature|[Ss]ampling parameters).*", module="pydantic_ai")

_LONGEST_PAUSE = 600
_FINISHES: dict[str | None, Finish] = {"length": "length", "content_filter": "refusal"}


# In a thread of its own, so that callers need not be asynchronous, and may have a loop already.
_LOOP = asyncio.new_event_loop()
threading.Thread(target=_LOOP.run_forever, name="bioground-requests", daemon=True).start()


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    return asyncio.run_coroutine_threadsafe(work, _LOOP).result()


class Client:
    def __init__(self, endpoint: Endpoint, timeout: float, retries: int, per_minute: float | None) -> None:
        self._endpoint, self._timeout, self._retries = endpoint, timeout, retries
        self._gap, self._next_start = 60 / per_minute if per_minute else 0.0, 0.0
        self._takes_temperature = self._takes_schema = True
        self._has_answered = False
        self._idle = [self._connect()]
        self.stopped = False

    def send(self, request: Request) -> Reply:
        return wait_for(self._send(request))

    async def _send(self, request: Request) -> Reply:
        failures = 0
        while True:
            await self._turn()
            abilities = self._takes_temperature, self._takes_schema
            try:
                return await self._attempt(request)
            except Exception as error:  # a server that answers nonsense can cause almost any
                if isinstance(error, exceptions.ContentFilterError):
                    return Reply("", "refusal")
                if isinstance(error, exceptions.OutputTokenLimitExceeded):
                    return Reply("", "length", request.estimated_tokens, request.max_tokens)
                if self._gives_way(error, abilities):
                    continue
                self._raise_if_final(error, failures == self._retries)
                asked = getattr(error, "retry_after", None)
                pause = min(asked if asked is not None else 0.5 * 2**failures * random.uniform(1, 1.5), _LONGEST_PAUSE)
                failures += 1
                if asked is not None:  # it is meant for all of our requests
                    self._next_start = max(self._next_start, time.monotonic() + pause)
                await asyncio.sleep(pause)

    async def _turn(self) -> None:
        while (now := time.monotonic()) < self._next_start and not self.stopped:
            await asyncio.sleep(self._next_start - now)
        if self.stopped:
            raise NoReply("the run was stopped")
        self._next_start = now + self._gap

    async def _attempt(self, request: Request) -> Reply:
        settings = ModelSettings(max_tokens=request.max_tokens)
        if request.temperature is not None and self._takes_temperature:
            settings["temperature"] = request.temperature
        # One connection each: httpx looks through its whole pool at every step, which limits the rate.
        model = self._idle.pop() if self._idle else self._connect()
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._timeout):
                if request.messages[0][0] == "embed":
                    return await self._embed([text for _, text in request.messages], model)
                response = await model.request(_history(request), settings, self._parameters(request, model))
        finally:
            self._idle.append(model)
        self._has_answered = True
        refusal = (response.provider_details or {}).get("refusal")
        return Reply(
            without_secrets(printable(str(refusal or response.text or ""))),
            "refusal" if refusal else _FINISHES.get(response.finish_reason, "stop"),
            response.usage.input_tokens,
            response.usage.output_tokens,
            round(time.monotonic() - started, 3),
        )

    async def _embed(self, texts: list[str], model: Model) -> Reply:
        """The reply's text is the vectors, packed."""
        if isinstance(model, OwnServer):
            body = await model.post("embeddings", {"model": self._endpoint.name, "input": texts})
            vectors = [item["embedding"] for item in sorted(body["data"], key=lambda item: item["index"])]
            tokens = body.get("usage", {}).get("prompt_tokens", 0)
        else:
            result = await pydantic_ai.Embedder(str(self._endpoint)).embed_documents(texts)
            vectors, tokens = list(result.embeddings), result.usage.input_tokens
        packed = np.array(vectors, "<f4").reshape(len(texts), -1).tobytes()
        return Reply(base64.b64encode(packed).decode(), "stop", tokens or estimate_tokens("".join(texts)))

    def _parameters(self, request: Request, model: Model) -> ModelRequestParameters:
        if not request.schema:
            return ModelRequestParameters()
        native = self._takes_schema and model.profile.get("supports_json_schema_output", False)
        output = OutputObjectDefinition(request.schema, name="reply", strict=True)
        return ModelRequestParameters(output_mode="native" if native else "prompted", output_object=output)

    def _gives_way(self, error: Exception, abilities: tuple[bool, bool]) -> bool:
        """Do without what a server says that it does not take. Replies are checked against the schema anyway."""
        if getattr(error, "status_code", None) not in (400, 422):
            return False
        said = str(getattr(error, "body", "")).lower()
        if abilities[0] and "temperature" in said:
            self._takes_temperature = False
        elif abilities[1] and ("response_format" in said or "json_schema" in said):
            self._takes_schema = False
        else:
            return False
        return True

    def _raise_if_final(self, error: Exception, is_last: bool) -> None:
        status, cause = getattr(error, "status_code", None), _cause(error)
        if isinstance(error, exceptions.ModelAuthenticationError) or status in (401, 403):
            hint = "" if self._endpoint.provider else f" A key for your own server goes in {OWN_KEY_VARIABLE}."
            raise ModelError(f"The key for {self._endpoint} was refused ({cause}).{hint}") from None
        if isinstance(error, exceptions.ModelNotFoundError) or status == 404:
            raise ModelError(f"The model {self._endpoint} is unknown at that address ({cause}).") from None
        if isinstance(error, exceptions.ModelQuotaExceededError | exceptions.UserError):
            raise ModelError(f"{self._endpoint} cannot be used ({cause}).") from None
        if (
            isinstance(error, exceptions.ModelContextWindowExceededError)
            or status == 413
            or (status == 400 and TOO_LONG.search(str(error)))
        ):
            raise TooLong(f"the prompt is too long for the model ({cause})") from None
        if status and status < 500 and status not in (408, 409, 429):
            raise NoReply(f"the request was rejected ({cause})") from None
        if not is_last:
            return
        unreachable = isinstance(error, exceptions.ModelConnectionError) and not isinstance(
            error, exceptions.ModelTimeoutError
        )
        if unreachable and not self._has_answered:
            raise ModelError(f"{self._endpoint.address or self._endpoint} cannot be reached ({cause}).") from None
        raise NoReply(f"{self._retries + 1} attempts failed ({cause})") from None

    def _connect(self) -> Model:
        endpoint = self._endpoint
        if not endpoint.provider:
            return OwnServer(endpoint)
        # Chat completions, as in batch files, so that both give the same replies.
        provider = "openai-chat" if endpoint.provider == "openai" else endpoint.provider
        try:
            model = infer_model(f"{provider}:{endpoint.name}")
        except ImportError:
            raise ModelError(
                f"That provider is an extra: pip install 'pydantic-ai-slim[{endpoint.provider.partition('-')[0]}]'"
            ) from None
        except Exception as error:  # each provider's library has its own errors for a missing key
            cause = re.split(r" or pass it|\. Did you", without_secrets(str(error)))[0].rstrip(".")
            hint = " For your own server, add --base-url." if "nknown" in cause else ""
            raise ModelError(f"{endpoint} cannot be used: {cause}.{hint}") from None
        if hasattr(client := getattr(model, "client", None), "max_retries"):
            client.max_retries = 0  # type: ignore[union-attr]  # ours would multiply them
        return model


def _history(request: Request) -> list[messages.ModelMessage]:
    history: list[messages.ModelMessage] = []
    parts: list[messages.ModelRequestPart] = []
    for role, text in request.messages:
        if role == "assistant":
            history += [messages.ModelRequest(parts), messages.ModelResponse([messages.TextPart(text)])]
            parts = []
        else:
            parts.append(messages.SystemPromptPart(text) if role == "system" else messages.UserPromptPart(text))
    return [*history, messages.ModelRequest(parts)]


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError | exceptions.ModelTimeoutError):
        return "timed out"
    body: Any = getattr(error, "body", None) or str(error)
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or str(body)
    status = f"HTTP {code}: " if (code := getattr(error, "status_code", None)) else ""
    return status + without_secrets(printable(str(body)))[:300].rstrip(".")
