"""The runs that clients' writes belong to: one for each token, agent and graph."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import Context
from dataclasses import dataclass, field
from hashlib import sha256
from secrets import token_hex
from threading import Lock
from typing import TypeVar

from quoth import OpenRun
from quoth.memory import in_run
from quoth_server.mcp.connection import Client

_T = TypeVar("_T")

_OPEN = 256
"""Runs that are open at once. Past that, the one that was used longest ago ends."""


@dataclass
class _KeptRun:
    run: OpenRun | None = None
    ending: ExitStack = field(default_factory=ExitStack)
    opening: Lock = field(default_factory=Lock)
    calls: int = 0

    def close(self) -> None:
        """End the run: as completed, or as interrupted if a call is still under way."""
        if self.calls:
            cause = KeyboardInterrupt("The client left during a call.")
            self.ending.__exit__(type(cause), cause, None)
        else:
            self.ending.close()


class Runs:
    """It is safe across threads."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str | None, ...], _KeptRun] = OrderedDict()
        self._lock = Lock()
        self._salt = token_hex(16)

    def call_in_draft(self, client: Client, tool: Callable[[], _T]) -> _T:
        """Call a tool in a run that is only an id, since a draft may close before the client."""
        token = client.service.token
        key = (self._salt, token and token.id, client.agent, client.draft)
        id = f"mcp-{sha256(ascii(key).encode()).hexdigest()[:12]}"
        with in_run(client.repo, id, client.agent):
            return tool()

    def call(self, client: Client, tool: Callable[[], _T]) -> _T:
        """Call a tool inside the client's run, which its first call opens."""
        repo, token = client.service.graph(client.graph), client.service.token
        key = (token.id if token else None, client.agent, repo.graph)
        with self._lock:
            kept = self._kept.setdefault(key, _KeptRun())
            self._kept.move_to_end(key)
            kept.calls += 1
            idle = self._surplus()
        try:
            if idle:
                idle.close()
            with kept.opening:
                if kept.run is None:
                    run = repo.run(f"mcp-{token_hex(6)}", name="MCP connection", agent=client.agent)
                    # In a context of its own, the run does not enclose this thread's later work.
                    kept.run = Context().run(kept.ending.enter_context, run)
            return kept.run.wrap(tool)()
        finally:
            with self._lock:
                kept.calls -= 1

    def close(self) -> None:
        # A signal handler calls this, so it takes no lock.
        kept, self._kept = self._kept, OrderedDict()
        with ExitStack() as stack:
            for each in list(kept.values()):
                stack.callback(each.close)

    def _surplus(self) -> _KeptRun | None:
        if len(self._kept) <= _OPEN:
            return None
        key = next((key for key, kept in self._kept.items() if not kept.calls), None)
        return None if key is None else self._kept.pop(key)


def in_own_run(client: Client, tool: Callable[[], _T]) -> _T:
    """Call a tool inside a run that ends with the call."""
    repo = client.service.graph(client.graph)
    with repo.run(f"mcp-{token_hex(6)}", name="MCP call", agent=client.agent):
        return tool()
