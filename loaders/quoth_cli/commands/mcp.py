"""`quoth mcp`"""

import os
import sys
from typing import Annotated, Literal

import typer

from quoth import NeedsDatabase
from quoth_cli import options
from quoth_cli.output import remark


def command(
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The agent on receipts. Default: the client's name."),
    ] = None,
    schema: Annotated[
        str | None, typer.Option(metavar="VERSION", help="The schema of writes that name none.")
    ] = None,
    mode: Annotated[
        Literal["text", "hybrid", "reranked"], typer.Option(help="How to search.")
    ] = "text",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Offer no tool that writes, and record nothing.")
    ] = False,
    draft: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Write into this draft, for review, and read through it."
        ),
    ] = None,
    graph: options.Graph = None,
) -> None:
    """Serve an agent over MCP, on standard input and output. Each connection is a run.

    Your agent's tool starts this: `quoth skills install` shows how.

    Example: `claude mcp add quoth -- quoth mcp --graph team`
    """
    from quoth_server.mcp import serve

    if os.environ.get("QUOTH_URL"):
        raise NeedsDatabase(
            "`quoth mcp` needs the database's password, and QUOTH_URL names a team's server. "
            "Give your agent that server's own address for MCP, which ends in /mcp."
        )
    if sys.stdin.isatty():
        remark("Waiting for an MCP client. `quoth skills install` shows how to set one up.")
    serve(
        graph=graph, agent=agent, schema_version=schema, mode=mode, read_only=read_only, draft=draft
    )
