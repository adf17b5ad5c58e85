"""Drops the views of a graph, which hold copies of what its claims say.

`quoth.views` makes them. All that the ledger knows is how one is found: by a `QuothMark` whose key
starts with the graph's name, and `QuothPlain` nodes whose keys start with the manifest's id.
"""

from collections.abc import Callable
from functools import partial

from quoth.format.encoding import Document
from quoth.model.errors import DatabaseError
from quoth.store.database import Database

_BATCH = 10_000


def drop_views(database: Database, graph: str, id: str = "", *, timeout: float | None) -> None:
    """Drop a graph's views in this database, or the one with this id. If cut short, call it again.

    Whoever is building or moving one of them is stopped at the next batch.
    """
    run = partial(database.run, timeout=timeout)
    for manifest in _despite_others(
        partial(run, "ledger/write/close_views", {"key": f"{graph}/{id}"})
    ):
        some = partial(run, "ledger/write/drop_view_some", {**manifest, "limit": _BATCH})
        while not all(row["done"] for row in _despite_others(some)):
            pass


def _despite_others(statement: Callable[[], list[Document]]) -> list[Document]:
    """A statement fails if another process deletes the manifest whose lock it waits for."""
    try:
        return statement()
    except DatabaseError:
        return statement()
