"""Puts the routes behind their guards, and MCP and Studio beside them."""

import re
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from threading import Event

from anyio import to_thread
from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.routing import Route

from quoth import InvalidInput, Repository
from quoth.api import OPERATIONS
from quoth.api.remote.messages import PATH
from quoth_server import studio
from quoth_server.access import Graphs
from quoth_server.gate import RATE, Gate
from quoth_server.rest import (
    asking,
    details,
    documents,
    errors,
    finding,
    following,
    guards,
    keeping,
    reading,
    remote,
    writing,
)
from quoth_server.rest.agents import Agents
from quoth_server.rest.context import known_parameters, permitted
from quoth_server.rest.listening import origin
from quoth_server.rest.routes import Routes

MAX_BODY = 10_000_000

_BY_HAND = (reading, writing, asking, following, documents, keeping, details, finding)

_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]{16,}")


def create_app(
    repo: Repository,
    *,
    token: str | None,
    read_only: bool = False,
    max_body: int = MAX_BODY,
    rate: int = RATE,
    proxy: str | None = None,
) -> FastAPI:
    """An ASGI application: the API under /api, MCP at /mcp, and Studio at the root.

    It accepts the database's named tokens, each at `rate` requests a second. `token` is a single
    user's, which opens every graph, and then the application answers only to loopback names. For a
    team, give None, and serve it with TLS or behind a proxy whose address is `proxy`.

    `repo`'s graph is the default, and `max_body` is in bytes. The caller keeps the repository
    open, and closes it.
    """
    if token is not None and not _TOKEN.fullmatch(token):
        raise InvalidInput(
            "A token is at least 16 letters, digits or characters of ._~+/=-. "
            "Unset QUOTH_TOKEN to have one made."
        )
    if rate < 1:
        raise InvalidInput("The rate is at least 1 request a second.")
    gate, agents = Gate(Graphs(lambda: repo, read_only), token, rate), Agents(max_body)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await to_thread.run_sync(agents.close)

    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan)
    app.add_middleware(guards.SameOrigin, local=token is not None, proxy=proxy and origin(proxy))
    errors.install(app)
    calls = guards.Bearer(remote.Calls(max_body), gate)
    app.router.routes.append(Route(PATH + "/{name}", calls, methods=["POST"]))
    app.mount("/api", api := _api(gate, max_body))
    # `listening.serve` sets it, so that feeds which are followed end.
    app.state.stopping = api.state.stopping = Event()
    app.router.routes.append(Route("/mcp", guards.Bearer(agents, gate)))
    studio.mount(app)
    return app


def _api(gate: Gate, max_body: int) -> FastAPI:
    api = FastAPI(
        title="quoth",
        version=version("quoth"),
        summary="A fact graph where every claim carries a receipt and nothing is edited.",
        openapi_tags=[{"name": "Studio", "description": "For Studio alone. They may change."}],
        # FastAPI's documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # The scheme only describes the token. `Bearer` checks it, before any body is read.
        dependencies=[
            Depends(HTTPBearer(auto_error=False)),
            Depends(permitted),
            Depends(known_parameters),
        ],
        responses={
            "4XX": {"model": errors.Error, "description": "Refused."},
            "5XX": {"model": errors.Error, "description": "The database is busy or has failed."},
        },
        generate_unique_id_function=lambda route: route.name,
    )
    for router in _routers():
        api.include_router(router)
    with warnings.catch_warnings():
        # FastAPI silences this false alarm, but not for a model that is built on first use.
        warnings.filterwarnings("ignore", "The 'alias' attribute with value 'body'")
        api.openapi()
    errors.install(api)
    # A request meets these from the last to the first.
    api.add_middleware(guards.JsonBody, limit=max_body)
    api.add_middleware(guards.Bearer, gate=gate)
    return api


@cache
def _routers() -> list[APIRouter]:
    """The routes that are written by hand, and one for each other operation that has a path."""
    routers: list[APIRouter] = [module.router for module in _BY_HAND]
    served = {getattr(route, "name", "") for router in routers for route in router.routes}
    reads, writes = Routes(tags=["Reading"]), Routes(tags=["Writing"])
    for operation in OPERATIONS.values():
        if operation.route and operation.name not in served:
            (reads if operation.reads else writes).serve(operation)
    return [reads, writes, *routers]
