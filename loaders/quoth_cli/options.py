"""The flags that many commands share, and what they open."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

import quoth
from quoth import Repository, Snapshot
from quoth.model.times import parse_as_of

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
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and all rows.")]


def pin(repo: Repository, as_of: str | None) -> Snapshot:
    return repo.now() if as_of is None else repo.as_of(parse_as_of(as_of))


@contextmanager
def snapshot(graph: str | None, as_of: str | None) -> Iterator[Snapshot]:
    """Connect, and pin the moment that the flags ask for."""
    with quoth.connect(graph=graph) as repo:
        yield pin(repo, as_of)
