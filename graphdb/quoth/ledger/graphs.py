"""The graphs of a database. A graph comes into being with its first commit, or by `create`."""

from datetime import datetime

from quoth.ledger import door
from quoth.ledger.connection import graph_name
from quoth.ledger.repository import Repository
from quoth.ledger.writer import Writer
from quoth.model.base import Frozen
from quoth.model.errors import Conflict, NotFound

_DROP_BATCH = 5_000


class Graph(Frozen):
    """A graph's name and last commit. `closed` says why it cannot be used, if it cannot."""

    name: str
    commit: int
    written_at: datetime | None = None
    closed: str | None = None


def list_graphs(repo: Repository) -> list[Graph]:
    """Every graph in the repository's database, by name."""
    rows = door.writer(repo).database.read("read/graphs", {})
    # A graph that is dropped during the read comes back with its properties gone.
    return [Graph(**row) for row in rows if None not in (row["name"], row["commit"])]


def open_graph(repo: Repository, name: str) -> Repository:
    """Another graph, on the same connection. Closing it leaves the connection open."""
    writer = door.writer(repo)
    other = Writer(writer.database, graph_name(name), writer.timeout)
    return Repository(other, owns_connection=False)


def create_graph(repo: Repository, name: str) -> Repository:
    """Make an empty graph, and open it."""
    if _exists(repo, name):
        raise Conflict(f"Graph {name} exists already.")
    _close(door.writer(repo), name, None)
    return open_graph(repo, name)


def drop_graph(repo: Repository, name: str) -> None:
    """Delete a graph and its whole history, in bounded batches. If cut short, call it again."""
    if not _exists(repo, name):
        raise NotFound(f"There is no graph {name}. `quoth graph list` shows them.")
    writer = door.writer(repo)
    _close(writer, name, "dropped")
    batch = {"graph": name, "limit": _DROP_BATCH}
    deleted = _DROP_BATCH
    while deleted == _DROP_BATCH:
        rows = writer.database.run("write/drop_some", batch, timeout=writer.timeout)
        deleted = rows[0]["deleted"] if rows else 0
    writer.catalog(fresh=True)


def _exists(repo: Repository, name: str) -> bool:
    return bool(door.writer(repo).database.read("read/head", {"graph": graph_name(name)}))


def _close(writer: Writer, name: str, why: str | None) -> None:
    writer.database.run("write/close_graph", {"graph": name, "closed": why}, timeout=writer.timeout)
