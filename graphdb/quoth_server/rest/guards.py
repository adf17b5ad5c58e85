"""What a request must pass before any route sees it."""

import re
from dataclasses import dataclass

from pydantic_core import from_json
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth import InvalidInput, LimitExceeded, QuothError
from quoth.api.remote.messages import PATH
from quoth_server.gate import Gate
from quoth_server.rest.errors import refusal, refused

# Any port will do: a tunnel may change it.
_LOOPBACK = re.compile(r"(127(\.\d{1,3}){3}|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@dataclass
class SameOrigin:
    """Refuses a page of another origin and, if `local`, a foreign name for this machine.

    A `proxy` may change the Host, so pages of the proxy's origin are the server's own too.
    """

    app: ASGIApp
    local: bool
    proxy: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    sent.setdefault(name, value)
            await send(message)

        headers, app = Headers(scope=scope), self.app
        host = headers.get("host", "")
        own = (f"{scope['scheme']}://{host}", self.proxy)
        if self.local and not _LOOPBACK.fullmatch(host):
            app = refusal(403, "foreign_host", "Call this server as 127.0.0.1 or localhost.")
        elif any(origin not in own for origin in headers.getlist("origin")):
            app = refusal(403, "foreign_origin", "Pages of other origins cannot call this server.")
        # The headers are for browsers. They would only slow each call of quoth's own client.
        is_call = scope["path"].startswith(f"{PATH}/")
        return await app(scope, receive, send if is_call else with_headers)


@dataclass
class Bearer:
    """Refuses a request that lacks a good token, and gives any other its `service`."""

    app: ASGIApp
    gate: Gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        secret = given.strip() if scheme.lower() == "bearer" else ""
        try:
            address = request.client.host if request.client else ""
            request.state.service = await self.gate.admit(secret, address)
        except QuothError as error:
            return await refused(request, error)(scope, receive, send)
        return await self.app(scope, receive, send)


@dataclass
class JsonBody:
    """Reads a body up to `limit` bytes, whatever length it declares, and refuses bad JSON."""

    app: ASGIApp
    limit: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        try:
            body = await self._read(Request(scope, receive))
        except ClientDisconnect:
            return None
        if isinstance(body, Response):
            return await body(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send)

    async def _read(self, request: Request) -> bytes | Response:
        declared, body = request.headers.get("content-length", ""), bytearray()
        if declared.isdecimal() and float(declared) > self.limit:
            return self._too_large()
        async for chunk in request.stream():
            body += chunk
            if len(body) > self.limit:
                return self._too_large()
        try:
            # FastAPI's parser lets through NaN, halves of surrogate pairs and endless nesting.
            request.state.body = from_json(body or b"null", allow_inf_nan=False)
        except ValueError as error:
            return refusal(400, InvalidInput.code, f"The body is not JSON: {error}.")
        return bytes(body)

    def _too_large(self) -> Response:
        message = (
            f"A body may hold {self.limit:,} bytes. Send less at a time, or use `quoth load`. "
            "Nothing was written."
        )
        return refusal(413, LimitExceeded.code, message, {"Connection": "close"})
