"""Serves any number of clients, over streamable HTTP. No request depends on an earlier one."""

from typing import cast, get_args

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from quoth import InvalidInput
from quoth.extras import require
from quoth.model.names import draft_name
from quoth.search import Mode
from quoth.tokens import Role
from quoth_server.access import Service
from quoth_server.mcp.connection import Client, serving
from quoth_server.mcp.runs import Runs
from quoth_server.mcp.server import Server

_PARAMETERS = ("graph", "schema", "mode", "draft")
_OFFERED: tuple[Role, ...] = ("read", "draft", "write")


class Endpoint:
    """An ASGI application, for requests whose `service` a guard has put in their state."""

    def __init__(self, max_body: int) -> None:
        self._max_body, self._runs = max_body, Runs()
        self._servers = {role: Server(role, self._runs) for role in _OFFERED}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        client = _client(Request(scope))
        # A manager of the request's own starts its tasks from here, so they inherit the client.
        manager = self._servers[_offered(client)].over_http(self._max_body)
        with serving(client):
            async with manager.run():
                await manager.handle_request(scope, receive, send)

    def close(self) -> None:
        """End the clients' runs."""
        self._runs.close()


def _offered(client: Client) -> Role:
    """Whose tools to list. A reviewer's agent gets those that write only if it names a draft."""
    service = client.service
    if service.may("draft") and (client.draft is not None or service.caller.role == "draft"):
        return "draft"
    return "write" if service.may("write") else "read"


def _client(request: Request) -> Client:
    service: Service = request.state.service
    given = request.query_params
    if unknown := [name for name in given if name not in _PARAMETERS]:
        # Ignoring a mistyped `graph` would send the agent's writes to another.
        raise InvalidInput(
            f'There is no parameter "{unknown[0][:100]}". Use {", ".join(_PARAMETERS)}.'
        )
    if (mode := given.get("mode", "text")) not in get_args(Mode):
        raise InvalidInput(f"The mode of a search is one of {', '.join(get_args(Mode))}.")
    if mode != "text":
        require("hybrid", f"The search mode {mode}")
    repo, draft = service.graph(given.get("graph")), given.get("draft")
    if draft is not None:
        draft_name(draft)
    agent = service.agent(None)
    return Client(service, repo.graph, agent, given.get("schema"), cast(Mode, mode), draft)
