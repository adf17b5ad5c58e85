"""The graphs of a database. A graph comes into being with its first commit, or by `create`."""

from datetime import datetime

from pydantic import ValidationError

from quoth.format.encoding import Document
from quoth.forwarding import forwarded
from quoth.ledger.caches import drop_views
from quoth.ledger.handles import writer_of
from quoth.ledger.repository import AnyRepository, Repository
from quoth.ledger.write.writer import Writer
from quoth.local.answers import erase_answers
from quoth.model.base import Frozen
from quoth.model.errors import Conflict, NotFound
from quoth.model.names import graph_name
from quoth.store.database import retrying

_DROP_BATCH = 5_000


class Graph(Frozen):
    """A graph's name and last commit. `closed` says why it cannot be used, if it cannot."""

    name: str
    commit: int
    written_at: datetime | None = None
    closed: str | None = None


@forwarded
def list_graphs(repo: Repository) -> list[Graph]:
    """Every graph in the repository's database, by name."""
    rows = writer_of(repo).database.read("ledger/read/graphs", {})
    # A graph that is dropped during the read comes back with its properties gone.
    return [_listed(row) for row in rows if None not in (row["name"], row["commit"])]


def _listed(row: Document) -> Graph:
    try:
        return Graph(**row)
    except ValidationError:
        # Its head was edited, which an audit reports. That must not hide the other graphs.
        return Graph(name=row["name"], commit=row["commit"])


def open_graph(repo: AnyRepository, name: str) -> AnyRepository:
    """Another graph, on the same connection. Closing it leaves the connection open."""
    writer = writer_of(repo)
    other = Writer(writer.database, graph_name(name), writer.timeout)
    return type(repo)(other, owns_connection=False)


def create_graph(repo: AnyRepository, name: str) -> AnyRepository:
    """Make an empty graph, and open it."""
    if _exists(repo, name):
        raise Conflict(f"Graph {name} exists already.")
    created = open_graph(repo, name)
    writer_of(created).maintain("ledger/write/close_graph", closed=None)
    return created


def drop_graph(repo: Repository, name: str) -> None:
    """Delete a graph, its history and its views here, in batches. If cut short, call it again."""
    if not _exists(repo, name):
        raise NotFound(f"There is no graph {name}. `quoth graph list` shows them.")
    writer = writer_of(open_graph(repo, name))
    writer.maintain("ledger/write/close_graph", closed="dropped")
    erase_answers(name)
    drop_views(writer.database, name, timeout=writer.timeout)
    while retrying(lambda: _drop_some(writer)):
        pass
    writer_of(repo).catalog(fresh=True)


def _drop_some(writer: Writer) -> bool:
    """Delete one batch, and say whether more is left. The head goes with the last."""
    asked = {"graph": writer.graph, "limit": _DROP_BATCH}
    with writer.database.transaction(writer.timeout) as transaction:
        if not (head := transaction.run("ledger/write/lock_closed", asked)):
            return False
        nodes = transaction.run("ledger/write/droppable", asked)[0]["nodes"]
        is_last = len(nodes) < _DROP_BATCH
        transaction.run("ledger/write/drop_some", {"nodes": nodes + [head[0]["node"]] * is_last})
        transaction.commit()
    return not is_last


def _exists(repo: Repository, name: str) -> bool:
    return bool(writer_of(repo).database.read("ledger/read/head", {"graph": graph_name(name)}))
