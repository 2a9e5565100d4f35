"""A pydantic-ai model for an OpenAI-compatible server at the user's own address.

It posts the JSON itself. OpenAI's SDK takes 3.5 ms of CPU time for a request, too much to keep a large server busy,
and it reads keys and account names from the environment that are not this server's business.
"""

import os
import ssl
from functools import cache
from typing import Any

import httpx2
import orjson
from pydantic_ai import exceptions, messages
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from bioground.models.chat_format import read_completion, request_body
from bioground.models.endpoint import OWN_KEY_VARIABLE, Endpoint

_FINISHES: dict[str, messages.FinishReason] = {"stop": "stop", "length": "length", "refusal": "content_filter"}


class OwnServer(Model):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(profile=ModelProfile(supports_json_schema_output=True))
        self._endpoint = endpoint
        key = os.environ.get(OWN_KEY_VARIABLE, "").strip()
        headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
        # A redirect or a proxy would take patients' text somewhere that the user did not name.
        self._http = httpx2.AsyncClient(
            headers=headers,
            timeout=None,
            follow_redirects=False,
            trust_env=not endpoint.is_local,
            verify=_certificates(),
        )

    @property
    def model_name(self) -> str:
        return self._endpoint.name

    @property
    def system(self) -> str:
        return "own-server"

    async def request(
        self,
        history: list[messages.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> messages.ModelResponse:
        settings, output = model_settings or {}, model_request_parameters.output_object
        roles = {"system-prompt": "system", "user-prompt": "user", "text": "assistant"}
        turns = [(roles[part.part_kind], str(getattr(part, "content", ""))) for m in history for part in m.parts]
        schema = output.json_schema if output else None
        if schema and model_request_parameters.output_mode == "prompted":
            turns[-1] = "user", f"{turns[-1][1]}\n\nThe reply's JSON schema: {orjson.dumps(schema).decode()}"
            schema = None
        body = request_body(self.model_name, turns, schema, settings.get("temperature"))
        # Ollama knows only the older name, and OpenAI's reasoning models only the newer.
        body["max_completion_tokens" if self._endpoint.reasons else "max_tokens"] = settings.get("max_tokens")
        reply = read_completion(await self.post("chat/completions", body))
        usage = RequestUsage(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        return messages.ModelResponse(
            [messages.TextPart(reply.text)], usage=usage, finish_reason=_FINISHES[reply.finish]
        )

    async def post(self, path: str, body: dict[str, Any]) -> Any:
        try:
            response = await self._http.post(f"{self._endpoint.address}/{path}", content=orjson.dumps(body))
        except httpx2.TransportError as error:
            raise exceptions.ModelConnectionError(self.model_name, str(error) or type(error).__name__) from None
        if response.status_code == 200:
            return orjson.loads(response.content)
        try:
            said = orjson.loads(response.content)
        except ValueError:
            said = response.reason_phrase
        raise exceptions.ModelHTTPError(response.status_code, self.model_name, said, headers=response.headers)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
