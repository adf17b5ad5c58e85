"""The graph and the moment that a request is about, and the parameters that routes share."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from fastapi import Depends, Header, Query, Request
from pydantic import BaseModel, ConfigDict

from quoth import InvalidInput, Repository, Snapshot
from quoth.model.statement import Kind
from quoth.model.times import parse_time
from quoth.tokens import Role
from quoth_server.access import Service

_T = TypeVar("_T")

MAX_LIMIT = 1_000

Kinds = Annotated[
    list[Literal[Kind, "all"]] | None,
    Query(description="Repeat it for several. `all` is every kind but `system`."),
]
Time = Annotated[str | None, Query(description="An ISO 8601 time or date. With no zone, UTC.")]
AsOf = Annotated[
    str | None, Query(description="A commit number or a time. A bare date means its end.")
]
GraphName = Annotated[str | None, Query(description="Default: the graph being served.")]
# This only describes the header. `Idempotent` acts on it.
_Key = Annotated[str | None, Header(description="A retry with the same key records nothing twice.")]


class Body(BaseModel):
    """What a request sends. An unknown key is refused."""

    model_config = ConfigDict(extra="forbid")


class Result(BaseModel, Generic[_T]):
    """A result, as of `commit`. To read more of the same moment, give that as `as_of`."""

    graph: str
    commit: int
    result: _T


def answer(snapshot: Snapshot, result: Any) -> Any:
    return {"graph": snapshot.graph, "commit": snapshot.commit, "result": result}


def chosen(given: Collection[str] | None, default: str | None) -> Any:
    """The values of a parameter that repeats, as the core takes them: `all` is None."""
    return (None if "all" in given else given) if given else default


def time(text: str | None) -> datetime | None:
    return None if text is None else parse_time(text)


def needs(role: Role) -> dict[str, Any]:
    """A route's `openapi_extra`, to state its role. Without it, GET needs read and POST write."""
    return {"x-role": role}


async def _service(request: Request) -> Service:
    service: Service = request.state.service
    return service


Served = Annotated[Service, Depends(_service)]


def _pinned(service: Served, graph: GraphName = None, as_of: AsOf = None) -> Snapshot:
    return service.pin(graph, as_of=as_of)


async def _writable(
    request: Request, service: Served, graph: GraphName = None, idempotency_key: _Key = None
) -> Repository:
    service.require("review" if _role(request) == "review" else "write")
    return service.graph(graph)


Pinned = Annotated[Snapshot, Depends(_pinned)]
Writable = Annotated[Repository, Depends(_writable)]


async def permitted(request: Request, service: Served) -> None:
    """Refuse a caller who lacks the route's role."""
    service.require(_role(request))


def _role(request: Request) -> Role:
    declared = request.scope["route"].openapi_extra or {}
    role: Role = declared.get("x-role", "read" if request.method == "GET" else "write")
    return role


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
