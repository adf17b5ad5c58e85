"""What a tool works on: the client whose call is under way, and that client's graph."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from hashlib import sha256

from quoth import InvalidInput, Repository, Snapshot
from quoth.api import pin
from quoth.search import Mode
from quoth_server.access import Service

_PLAIN_USER = re.compile(r"[A-Za-z0-9_-]{1,40}")


@dataclass(frozen=True)
class Client:
    """Who calls, and with what settings. `schema_version` is for writes that name none.

    It writes into `draft`, and reads through it. If that is the draft of the whole connection, it
    may be read before a write has opened it, and the past is read without it.
    """

    service: Service
    graph: str | None = None
    agent: str | None = None
    schema_version: str | None = None
    mode: Mode = "text"
    draft: str | None = None
    names_draft: bool = False
    """Whether it is this call that names the draft."""

    @property
    def repo(self) -> Repository:
        repo = self.service.graph(self.graph)
        return repo if self.draft is None else repo.draft(self.draft)


_client: ContextVar[Client] = ContextVar("quoth_mcp_client")


@contextmanager
def serving(client: Client) -> Iterator[None]:
    """Make this the client of a block, and of the tasks and threads that the SDK starts in it."""
    before = _client.set(client)
    try:
        yield
    finally:
        _client.reset(before)


class Connection:
    """One of these serves all clients: each of its answers is about the call under way."""

    @property
    def client(self) -> Client:
        return _client.get()

    @property
    def repo(self) -> Repository:
        return self.client.repo

    def pin(self, as_of: int | str | None) -> Snapshot:
        client, moment = self.client, None if as_of is None else str(as_of)
        graph = client.service.graph(client.graph)
        if client.names_draft:
            return pin(graph, moment, client.draft)
        if client.draft is None or moment is None:
            return pin(client.repo, moment)
        try:
            return pin(client.repo, moment)
        except InvalidInput:
            return pin(graph, moment)


def graph_of(user: str, shared: str) -> str:
    """The name of the graph that holds one user's memories, beside a shared graph."""
    if not user.strip():
        raise InvalidInput("`user` is blank. Leave it out to use the shared memory.")
    if not _PLAIN_USER.fullmatch(user):
        # A plain name has no dot, so it cannot be mistaken for one of these.
        digest = sha256(user.encode(errors="surrogatepass")).hexdigest()[:16]
        user = f"{re.sub(r'[^A-Za-z0-9_-]+', '-', user)[:23]}.{digest}"
    return f"{shared}.user.{user}"
