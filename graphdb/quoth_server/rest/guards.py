"""What a request must pass before any route sees it."""

import re
from dataclasses import dataclass
from secrets import compare_digest

from pydantic_core import from_json
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth import InvalidInput, LimitExceeded
from quoth_server.rest.errors import refusal

# Any port will do: a tunnel may change it.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@dataclass
class SameOrigin:
    """Refuses a page of another origin, and a foreign name that was pointed at this machine."""

    app: ASGIApp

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
        if not _LOOPBACK.fullmatch(host):
            app = refusal(403, "foreign_host", "Call this server as 127.0.0.1 or localhost.")
        elif any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            app = refusal(403, "foreign_origin", "Pages of other origins cannot call this server.")
        return await app(scope, receive, with_headers)


@dataclass
class Bearer:
    """Refuses a request that lacks the token."""

    app: ASGIApp
    token: bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        app = self.app
        if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self.token):
            app = refusal(
                401,
                "unauthorized",
                "Send the token that `quoth serve` printed, as Authorization: Bearer TOKEN.",
                {"WWW-Authenticate": "Bearer"},
            )
        await app(scope, receive, send)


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
            from_json(body or b"null", allow_inf_nan=False)
        except ValueError as error:
            return refusal(400, InvalidInput.code, f"The body is not JSON: {error}.")
        return bytes(body)

    def _too_large(self) -> Response:
        message = (
            f"A body may hold {self.limit:,} bytes. Send less at a time, or use `quoth load`. "
            "Nothing was written."
        )
        return refusal(413, LimitExceeded.code, message, {"Connection": "close"})
