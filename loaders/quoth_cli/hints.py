"""Why an answer may be empty. Hints go to standard error."""

import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

from quoth import NotFound, QuothError, Repository, Snapshot
from quoth.graphs import list_graphs
from quoth_cli.output import remark

_GRAPHS_NAMED = 5

_told: WeakSet[Repository] = WeakSet()


def other_graphs(repo: Repository) -> None:
    """If nothing was ever written to this graph, say so, and name those that hold something."""
    if repo in _told:
        return
    _told.add(repo)
    graphs = [graph.name for graph in list_graphs(repo) if graph.commit]
    if repo.graph in graphs:
        return
    remark(f"Nothing has been written to graph {repo.graph}.")
    if graphs:
        more = ", ..." if len(graphs) > _GRAPHS_NAMED else ""
        remark(f"Choose another with --graph: {', '.join(graphs[:_GRAPHS_NAMED])}{more}")
    else:
        remark("Try `quoth demo`, or `quoth load FILE`.")


def no_claims(repo: Repository, snapshot: Snapshot, filters: Mapping[str, Any]) -> None:
    """Say that no claim passed the filters, and which wider question has an answer."""
    remark(f"No claims match in graph {snapshot.graph}, as of commit {snapshot.commit}.")
    if not snapshot.commit:
        return
    wider = {
        "kind": "Claims of other kinds do: add --kind all.",
        "status": "Claims with another status do: add --status all.",
        "valid_at": "Some hold at other times: leave out --valid-at.",
    }
    for name, hint in wider.items():
        if filters.get(name) is not None and _any(snapshot, {**filters, name: None}):
            remark(hint)
    now = repo.now()
    if now.commit > snapshot.commit and _any(now, filters):
        remark("Some were recorded later: leave out --as-of.")


@contextmanager
def mistaken(snapshot: Snapshot, id: str | None) -> Iterator[None]:
    """If the block finds no claim `id`, and an entity or a run has that name, say so."""
    try:
        yield
    except NotFound as error:
        if id and (hint := _what_it_names(snapshot, id)):
            raise NotFound(f"{error}\n{hint}") from None
        raise


def _what_it_names(snapshot: Snapshot, name: str) -> str | None:
    from quoth.query import entity
    from quoth.trace import tree

    word = shlex.quote(name)
    with suppress(QuothError):
        entity(snapshot, name, limit=1)
        return f"That is an entity. For its claims and their ids: quoth entity {word} --history"
    with suppress(QuothError):
        tree(snapshot, name, depth=0)
        return f"That is a run: see `quoth trace {word}`. To undo it: quoth revert --run {word}"
    return None


def what_next(repo: Repository, name: str) -> None:
    """After a write into a draft: what that holds, and how to go on."""
    try:
        draft = repo.get_draft(name)
    except NotFound:
        draft = None
    if not draft or draft.commit is not None:
        remark(f"Nothing changed, so there is no draft {name}.")
        return
    remark(
        f"Draft {name} holds {draft.created:,} created, {draft.superseded:,} superseded and "
        f"{draft.retracted:,} retracted. The graph has none of it yet.\n"
        f"Review it with `quoth draft show {name}`, then `quoth draft approve {name}`."
    )


def typed_input() -> None:
    """Say why nothing happens, when `-` was given and nothing is piped in."""
    if sys.stdin.isatty():
        remark("Reading standard input. Ctrl-D ends it.")


def _any(snapshot: Snapshot, filters: Mapping[str, Any]) -> bool:
    return any(True for _ in snapshot.claims(**{**filters, "limit": 1}))
