"""Every refusal is JSON with a stable `code` and a `message`."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

import quoth
from quoth_server.access import Forbidden, NoGraphNamed, ReadOnly, discreet
from quoth_server.gate import RateLimited, Unauthorized


class Error(BaseModel):
    """A refusal. With the code `already_superseded`, `successor_id` names the winner.

    If the request must name a graph, `graphs` lists those that the token opens.
    """

    code: str
    message: str
    successor_id: str | None = None
    graphs: list[str] | None = None


_STATUSES: dict[type, int] = {
    Unauthorized: 401,
    RateLimited: 429,
    ReadOnly: 403,
    Forbidden: 403,
    quoth.NotFound: 404,
    quoth.Conflict: 409,
    quoth.InvalidInput: 422,
    quoth.AmbiguousId: 422,
    quoth.MissingExtra: 422,
    quoth.NoView: 409,
    quoth.Busy: 503,
    quoth.Unavailable: 503,
    quoth.QuothError: 500,
}


def refusal(
    status: int, code: str, message: str, headers: Mapping[str, str] | None = None, **more: object
) -> Response:
    body = json.dumps({"code": code, "message": message, **more})
    return Response(body, status, headers, "application/json")


def install(app: FastAPI) -> None:
    app.exception_handler(quoth.QuothError)(refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(HTTPException)(_unrouted)
    app.exception_handler(Exception)(_crashed)


def refused(request: Request, error: quoth.QuothError) -> Response:
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    # Until a token has been accepted, nothing is said of the database.
    service = getattr(request.state, "service", None)
    message = service.message(error) if service else discreet(error)
    if isinstance(error, quoth.AlreadySuperseded):
        return refusal(status, error.code, message, successor_id=error.successor_id)
    if isinstance(error, NoGraphNamed):
        return refusal(status, error.code, message, graphs=error.graphs)
    if isinstance(error, Unauthorized):
        return refusal(status, error.code, message, {"WWW-Authenticate": "Bearer"})
    retry = {"Retry-After": "1"} if isinstance(error, quoth.Busy | RateLimited) else None
    return refusal(status, error.code, message, retry)


def _malformed(request: Request, error: RequestValidationError) -> Response:
    problems = [
        f"{'.'.join(str(part)[:100] for part in problem['loc'][:6])}: {problem['msg'][:300]}"
        for problem in error.errors()[:10]
    ]
    if isinstance(error.body, bytes):
        problems = ["send the body with Content-Type: application/json"]
    return refusal(422, quoth.InvalidInput.code, f"Invalid request: {'; '.join(problems)}.")


def _unrouted(_: Request, error: HTTPException) -> Response:
    code = HTTPStatus(error.status_code).name.lower()
    message = f"{error.detail}. /api/openapi.json lists the routes."
    return refusal(error.status_code, code, message, error.headers)


def _crashed(_: Request, error: Exception) -> Response:
    return refusal(500, "internal_error", "quoth failed unexpectedly. Its log has the cause.")
