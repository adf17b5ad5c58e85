"""Serves one client, over standard input and output."""

import signal
from contextlib import ExitStack
from typing import Any

import quoth
from quoth.extras import require
from quoth.model.names import draft_name
from quoth.search import Mode
from quoth_server.access import Graphs, Service
from quoth_server.mcp.connection import Client, serving
from quoth_server.mcp.runs import Runs
from quoth_server.mcp.server import Server


def serve(
    *,
    graph: str | None = None,
    agent: str | None = None,
    schema_version: str | None = None,
    mode: Mode = "text",
    read_only: bool = False,
    draft: str | None = None,
) -> None:
    """Serve until the client closes standard input or signals, then end the connection's run.

    Call it from the main thread. `agent` defaults to the client's name, `schema_version` is for
    writes that name none, and `mode` is that of searches. With `draft`, the client writes only into
    that, and reads through it.
    """
    if draft is not None:
        draft_name(draft)
    if mode != "text":
        require("hybrid", f"The search mode {mode}")
    opened, runs = ExitStack(), Runs()
    # Clients give a server only seconds to answer their greeting, and quoth's own Neo4j may have to
    # be fetched first. So the first call of a tool connects, and the agent can read its failure.
    graphs = Graphs(lambda: opened.enter_context(quoth.connect(graph=graph)), read_only)
    server = Server("read" if read_only else "draft" if draft else "write", runs, one_client=True)

    def close() -> None:
        # Clients follow one signal with another, sooner than the run's end can be written.
        _on_signals(signal.SIG_IGN)
        with opened:
            runs.close()

    def stop(number: int, _: object) -> None:
        # An exception could not unwind the SDK, which waits for a thread that is reading stdin.
        try:
            close()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    _on_signals(stop)
    try:
        with serving(Client(Service(graphs), None, agent, schema_version, mode, draft)):
            server.run("stdio")
    finally:
        close()


def _on_signals(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)
