"""`quoth export`."""

import sys
from pathlib import PurePath
from typing import Annotated, Any

import typer

from quoth_cli.options import AsOf, Graph, Json, snapshot
from quoth_cli.output import emit, remark

_FORMATS = ("jsonl", "csv", "prov-json", "turtle")
_SUFFIXES = {".csv": "csv", ".ttl": "turtle"}


def command(
    file: Annotated[str, typer.Argument(help="Where to write. Default: standard output.")] = "-",
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="jsonl (the whole history, to import), csv (current claims), prov-json or turtle. "
            "Default: jsonl, but for a .csv or .ttl file.",
        ),
    ] = None,
    as_of: AsOf = None,
    graph: Graph = None,
    as_json: Json = False,
) -> None:
    """Back up a graph's whole history, or write its claims for other tools.

    Example: `quoth export backup.jsonl`, or `quoth export --format csv > claims.csv`
    """
    from quoth.archive import export_graph

    chosen: Any = format or _SUFFIXES.get(PurePath(file).suffix.lower(), "jsonl")
    if chosen not in _FORMATS:
        raise typer.BadParameter(f"use one of {', '.join(_FORMATS)}.", param_hint="--format")
    with snapshot(graph, as_of) as pinned:
        done = export_graph(pinned, sys.stdout.buffer if file == "-" else file, format=chosen)
    if as_json and file != "-":
        emit(done)
    else:
        remark(f"Exported graph {done.graph} as of commit {done.commit}. Head: {done.head}")
    if done.drafts:
        remark(f"It leaves out the open drafts: {', '.join(done.drafts)}.")
