"""Who may ask what: the token, Host and Origin, and the size of a request."""

import hmac
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bioground.errors import InputError
from bioground.models.endpoint import is_loopback

MOST_BYTES = 100_000_000
_TOO_LARGE = f"The request is larger than {MOST_BYTES // 1_000_000} MB."
_COOKIE = "bioground_token"
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Access:
    token: str | None
    hosts: frozenset[str]

    @classmethod
    def of(cls, host: str, token: str | None, other_names: Sequence[str]) -> "Access":
        if (not is_loopback(host) or other_names) and not token:
            raise InputError("an address that others can reach needs --token, or BIOGROUND_TOKEN")
        if token and not re.fullmatch(r"[\w.~-]{16,}", token, re.ASCII):
            raise InputError("the token must have at least 16 letters, digits or hyphens")
        own = [] if is_loopback(host) else [socket.gethostname()]
        return cls(token, frozenset(name.lower() for name in (host, *own, *other_names)))

    def knows(self, host: str) -> bool:
        """A hostile page can point its own name at this machine, but it cannot do that with a bare address."""
        name = re.sub(r":\d+$", "", host.lower()).strip("[]")
        return (
            is_loopback(name)
            or name in self.hosts
            or bool(self.token and re.fullmatch(r"[\d.]+|[\da-f]*:[\da-f:]+", name))
        )

    def accepts(self, token: str) -> bool:
        return self.token is None or hmac.compare_digest(token.encode(), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MOST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers: dict[Any, Any] = {name.encode(): value.encode() for name, value in _HEADERS.items()}
                message["headers"] = list((headers | dict(message["headers"])).items())
            await send(message)

        await (self._refusal(Request(scope)) or self._app)(scope, counted, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        access, headers = self._access, request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        if not access.knows(host):
            return JSONResponse({"detail": "This host name is not allowed; see --allow-host."}, 403)
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope_path(request) != "/"
        if from_elsewhere or origin not in (None, f"http://{host}", f"https://{host}"):
            return JSONResponse({"detail": "Requests from other sites are not allowed."}, 403)
        if access.token and access.accepts(request.query_params.get("token", "")) and scope_path(request) == "/":
            response = RedirectResponse("/", 303)
            response.set_cookie(_COOKIE, access.token, httponly=True, samesite="strict")
            return response
        if not access.accepts(
            headers.get("authorization", "").removeprefix("Bearer ") or request.cookies.get(_COOKIE, "")
        ):
            return JSONResponse({"detail": "Open /?token=YOUR_TOKEN, or send it as a bearer token."}, 401)
        length = headers.get("content-length", "")
        return JSONResponse({"detail": _TOO_LARGE}, 413) if length.isdecimal() and int(length) > MOST_BYTES else None


def scope_path(request: Request) -> str:
    return str(request.scope["path"])
