"""Who is calling, and what they may reach. REST and MCP both ask here, and nowhere else."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from threading import Lock
from typing import Any, get_args

from pydantic_core import to_jsonable_python

from quoth import (
    DatabaseError,
    InvalidInput,
    NotFound,
    OutcomeUnknown,
    QuothError,
    Repository,
    Snapshot,
    Unavailable,
)
from quoth.api import Operation, pin
from quoth.context import Context
from quoth.context.assembling import assemble
from quoth.graphs import Graph, list_graphs, open_graph
from quoth.model.base import Frozen
from quoth.search import Results, search
from quoth.tokens import Role, Token
from quoth.tokens.authority import authorised
from quoth.tokens.idempotency import Attempt
from quoth.tokens.values import opens

_log = logging.getLogger("quoth.server")


class Forbidden(QuothError):
    """The token lacks the role, or does not open the graph."""

    code = "forbidden"


class NoGraphNamed(Forbidden):
    """The request names no graph, and the token has only patterns. It opens these `graphs`."""

    def __init__(self, message: str, graphs: list[str]) -> None:
        super().__init__(message)
        self.graphs = graphs


class ReadOnly(QuothError):
    """The server takes no writes."""

    code = "read_only"


class Caller(Frozen):
    """The bearer of a token. The single user's has no `name`, and opens every graph."""

    name: str | None = None
    role: Role = "write"
    graphs: tuple[str, ...] = ("*",)
    expires_at: datetime | None = None


class Graphs:
    """The graphs of one server. `connect` is called when the first of them is needed."""

    def __init__(self, connect: Callable[[], Repository], read_only: bool) -> None:
        self.read_only = read_only
        self._connect, self._connecting = connect, Lock()
        self._served: Repository | None = None
        # A repository keeps its graph's schemas, and lets concurrent writes share a transaction.
        self.open = lru_cache(maxsize=1_024)(self._open)

    @property
    def served(self) -> Repository:
        """The graph of requests that name none."""
        with self._connecting:
            self._served = self._served or self._connect()
            return self._served

    def _open(self, name: str, token: Token | None) -> Repository:
        if token:
            return authorised(self.open(name, None), token)
        return self.served if name == self.served.graph else open_graph(self.served, name)


@dataclass(frozen=True)
class Service:
    """What one request may reach. Routes and tools get at a graph only through `graph` and `pin`.

    `token` is None for the single user. `check` raises if the token has since been revoked or has
    expired, so a long answer calls it as it goes.
    """

    _graphs: Graphs
    token: Token | None = None
    check: Callable[[], object] = lambda: None
    _attempt: Attempt | None = None

    @property
    def caller(self) -> Caller:
        if self.token is None:
            return Caller()
        return Caller(**{name: getattr(self.token, name) for name in Caller.model_fields})

    @property
    def read_only(self) -> bool:
        """Whether the server may write nothing, not even a cache. For the caller, see `may`."""
        return self._graphs.read_only

    @property
    def confined(self) -> bool:
        """Whether the caller must learn nothing of the rest of the database, even from an error."""
        return self.token is not None

    def may(self, role: Role) -> bool:
        roles, own = get_args(Role), self.token.role if self.token else "write"
        return roles.index(role) <= roles.index("read" if self.read_only else own)

    def require(self, role: Role) -> None:
        if self.may(role):
            return
        if self.read_only:
            raise ReadOnly("This server is read-only. To write, start it without --read-only.")
        own = self.caller.role
        hint = " It may write only into a draft." if (role, own) == ("write", "draft") else ""
        raise Forbidden(f"That needs the role {role}. This token has the role {own}.{hint}")

    def agent(self, given: str | None) -> str | None:
        """Who a write is by: the token's name, else whoever the client says."""
        return self.token.name if self.token else given

    def graph(self, name: str | None) -> Repository:
        """A graph that the caller may open. By default the served one, else the token's first."""
        name = self._default() if name is None else name
        if not self._opens(name):
            # The answer is the same whether or not that graph exists.
            raise Forbidden(
                f"This token does not open that graph. It opens {', '.join(self.caller.graphs)}."
            )
        if self._attempt and self._attempt.repo.graph == name:
            return self._attempt.repo
        return self._graphs.open(name, self.token)

    def graphs(self) -> list[Graph]:
        return [each for each in list_graphs(self._graphs.served) if self._opens(each.name)]

    def pin(self, graph: str | None, **scope: str | None) -> Snapshot:
        """A graph at a moment. A mistyped name is refused, so that it does not read as empty."""
        repo = self.graph(graph)
        snapshot = pin(repo, **scope)
        expected = (self._graphs.served.graph, *self.caller.graphs)
        unknown = not snapshot.commit and repo.graph not in expected
        if unknown and all(each.name != graph for each in self.graphs()):
            raise NotFound(f"There is no graph {graph}. /api/status lists the graphs.")
        return snapshot

    def handle(self, operation: Operation, scope: dict[str, Any]) -> Any:
        """The snapshot or repository on which a request's operation works.

        It refuses a caller who lacks the role, and a draft that the operation would ignore.
        """
        draft = scope.get("draft")
        if draft is not None and not operation.drafts:
            raise InvalidInput(f"{operation.name} takes no draft.")
        self.require((operation.role if draft is None else operation.role_in_draft) or "write")
        if operation.reads:
            return self.pin(**scope)
        repo = self.graph(scope["graph"])
        return repo if draft is None else repo.draft(draft)

    def search(
        self, snapshot: Snapshot, text: str, *, record: bool = True, **options: Any
    ) -> Results:
        """Search a pinned graph. The retrieval is recorded only if the caller may write."""
        if self.read_only:
            return search(snapshot, text, **options)
        repo = self.graph(snapshot.graph)
        if snapshot.draft:
            return search(repo.draft(snapshot.draft), text, **options)
        # None leaves it to QUOTH_RECORD_RETRIEVALS.
        recording = None if record and self.may("write") else False
        return search(repo, text, as_of=snapshot.commit, record=recording, **options)

    def context(self, snapshot: Snapshot, *, record: bool = True, **asked: Any) -> Context:
        """The context of a question in a pinned graph. It is recorded as a search is."""
        repo = None if self.read_only else self.graph(snapshot.graph)
        recording = None if record and self.may("write") else False
        return assemble(snapshot, repo, record=recording, **asked)

    def once(
        self,
        graph: str | None,
        key: str,
        request: object,
        work: Callable[["Service"], str],
        draft: str | None = None,
    ) -> tuple[str, bool]:
        """Give what `work` answers, and whether that is replayed from an earlier call with the key.

        `work` gets a service whose writes to the graph, or to `draft`, use the idempotency key up.
        """
        asked = json.dumps(to_jsonable_python(request), sort_keys=True).encode()
        attempt = Attempt(self.graph(graph), self.token.id if self.token else "", key, asked, draft)
        return attempt.once(lambda: work(replace(self, _attempt=attempt)))

    def message(self, error: QuothError) -> str:
        """What the caller is told of an error."""
        return discreet(error) if self.confined else str(error)

    def _opens(self, graph: str) -> bool:
        return opens(self.token.graphs if self.token else ["*"], graph)

    def _default(self) -> str:
        served = self._graphs.served.graph
        if self._opens(served):
            return served
        if named := [each for each in self.caller.graphs if not each.endswith("*")]:
            return named[0]
        raise NoGraphNamed(
            f"Name a graph. This token opens {', '.join(self.caller.graphs)}.",
            [each.name for each in self.graphs() if not each.closed],
        )


def discreet(error: QuothError) -> str:
    """An error's message, unless it has the database's own words, which can quote any graph."""
    if not isinstance(error, DatabaseError | Unavailable) or isinstance(error, OutcomeUnknown):
        return str(error)
    _log.error("%s", error)
    return "The database failed, or cannot be reached. The server's log has the cause."
