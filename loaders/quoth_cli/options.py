"""The flags that many commands share, and what they open."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

import quoth
from quoth import Repository, Snapshot, api
from quoth_cli.hints import other_graphs

Graph = Annotated[
    str | None,
    typer.Option("--graph", metavar="NAME", help="The graph. Default: QUOTH_GRAPH, or `default`."),
]
AsOf = Annotated[
    str | None,
    typer.Option(
        "--as-of", metavar="WHEN", help="A commit number or a time. A bare date means its end."
    ),
]
Draft = Annotated[
    str | None, typer.Option("--draft", metavar="NAME", help="Read as if this draft were approved.")
]
IntoDraft = Annotated[
    str | None,
    typer.Option("--draft", metavar="NAME", help="Write into this draft, for review."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and all rows.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="Such as `candidate`, or `all`. Default: `fact`."),
]
Limit = Annotated[
    int | None,
    typer.Option("--limit", metavar="N", min=1, max=10**12, help="Show at most this many."),
]


def pin(repo: Repository, as_of: str | None, **scope: str | None) -> Snapshot:
    """The moment that the flags ask for. If the graph is empty, as a mistyped one is, say so."""
    pinned = api.pin(repo, as_of, **scope)
    if not (pinned.commit or pinned.draft):
        other_graphs(repo)
    return pinned


@contextmanager
def snapshot(graph: str | None, as_of: str | None) -> Iterator[Snapshot]:
    """Connect, and pin the moment that the flags ask for."""
    with quoth.connect(graph=graph) as repo:
        yield pin(repo, as_of)


def refuse_as_a_client(command: str) -> None:
    """For a command that is about the database itself, which a team's server does not offer."""
    if os.environ.get("QUOTH_URL"):
        raise quoth.NeedsDatabase(
            f"`quoth {command}` needs the database's password, and QUOTH_URL names a team's "
            "server. Run it where that server runs, or unset QUOTH_URL."
        )


def choices(given: list[str] | None, default: str) -> Any:
    """The values of a flag that repeats or takes commas. `all` is None."""
    chosen = [part.strip() for each in given or [default] for part in each.split(",")]
    return None if "all" in chosen else chosen
