"""`quoth import`."""

import sys
from typing import Annotated

import typer

import quoth
from quoth_cli.hints import typed_input
from quoth_cli.options import Graph, Json
from quoth_cli.output import emit


def command(
    file: Annotated[str, typer.Argument(help="An export, or `-` for standard input.")],
    expect: Annotated[
        str | None, typer.Option(metavar="TOKEN", help="A head token that its history must hold.")
    ] = None,
    graph: Graph = None,
    as_json: Json = False,
) -> None:
    """Verify an export, and rebuild it in an empty graph with the same ids, times and head.

    Example: `quoth import backup.jsonl --graph restored`
    """
    from quoth.archive import import_graph

    if file == "-":
        typed_input()
    with quoth.connect(graph=graph) as repo:
        done = import_graph(repo, sys.stdin.buffer if file == "-" else file, expect=expect)
    if as_json:
        emit(done)
    else:
        print(f"Imported graph {done.graph}, up to commit {done.commit}.\nHead: {done.head}")
