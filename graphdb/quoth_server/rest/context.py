"""What all routes share: the shapes of a body and an answer, and the checks of a request."""

from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from quoth import InvalidInput
from quoth_server.access import Service

_T = TypeVar("_T")

MAX_LIMIT = 1_000


class Body(BaseModel):
    """What a request sends. An unknown key is refused."""

    model_config = ConfigDict(extra="forbid")


class Result(BaseModel, Generic[_T]):
    """A result, as of `commit`. To read more of the same moment, give that as `as_of`."""

    graph: str
    commit: int
    result: _T


async def _service(request: Request) -> Service:
    service: Service = request.state.service
    return service


Served = Annotated[Service, Depends(_service)]


async def permitted(request: Request, service: Served) -> None:
    """Refuse a caller who lacks the route's role."""
    roles = request.scope["route"].openapi_extra
    in_draft = "draft" in request.query_params and roles.get("x-role-in-draft")
    service.require(in_draft or roles["x-role"])


async def known_parameters(request: Request) -> None:
    """Refuse a parameter that FastAPI would ignore: a mistyped one, or one value too many.

    Ignoring `asof`, for example, would pass the present off as the past.
    """
    route = request.app.openapi()["paths"][request.scope["route"].path]
    declared = route[request.method.lower()].get("parameters", ())
    known = {each["name"]: each["schema"] for each in declared if each["in"] == "query"}
    for name in request.query_params:
        if name not in known:
            raise InvalidInput(f'There is no parameter "{name[:100]}". Use {", ".join(known)}.')
        if len(set(request.query_params.getlist(name))) > 1 and not _is_list(known[name]):
            raise InvalidInput(f'The parameter "{name}" takes one value here, and has several.')


def _is_list(schema: dict[str, Any]) -> bool:
    return any(each.get("type") == "array" for each in schema.get("anyOf", [schema]))
