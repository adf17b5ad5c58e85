"""Appends commits that are already sealed to an empty graph, which is closed meanwhile."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from quoth.ledger import commit, door
from quoth.ledger.format import columns
from quoth.ledger.format.record import CommitRecord
from quoth.ledger.graphs import create_graph, drop_graph
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.state import Needs
from quoth.ledger.read.reader import Reader
from quoth.ledger.repository import Repository
from quoth.ledger.writer import Writer
from quoth.model.errors import Conflict, QuothError
from quoth.store.database import retrying

BATCH = 5_000
"""Entries in one transaction, counting a thousand characters as one. A larger commit goes alone."""


def import_records(
    repo: Repository, records: Iterable[tuple[CommitRecord, int]], check: Callable[[Reader], None]
) -> None:
    """Write a verified chain, each record with its size in bytes. `check` it, and open the graph.

    On any failure, what was written is dropped.
    """
    writer, asked = door.writer(repo), {"graph": repo.graph}
    database = writer.database
    existed = bool(database.read("read/head", asked))
    if not database.run("write/begin_import", asked, timeout=writer.timeout):
        raise Conflict(
            f"Graph {repo.graph} is not empty, or is in use by another import. Import into a new "
            f"graph with --graph NAME, or first run `quoth graph drop {repo.graph}`."
        )
    try:
        last = 0
        for batch in _batches(records):
            _append(writer, batch)
            last = batch[-1].number
        check(Reader(database, repo.graph, last, database.pin("read/head", asked)[1]))
        database.run("write/close_graph", {**asked, "closed": None}, timeout=writer.timeout)
    except BaseException:
        # If the server is gone, the graph stays closed, and its errors say how to drop it.
        with suppress(QuothError):
            if any(head["closed"] == "imported" for head in database.read("read/head", asked)):
                drop_graph(repo, repo.graph)
                if existed:
                    create_graph(repo, repo.graph)
        raise
    writer.catalog(fresh=True)


def _batches(records: Iterable[tuple[CommitRecord, int]]) -> Iterator[list[CommitRecord]]:
    batch: list[CommitRecord] = []
    total = 0
    for record, size in records:
        weight = max(1 + len(record.claims) + len(record.receipts), size // 1_000)
        if batch and total + weight > BATCH:
            yield batch
            batch, total = [], 0
        batch.append(record)
        total += weight
    if batch:
        yield batch


def _append(writer: Writer, batch: list[CommitRecord]) -> None:
    after = {**columns.head_after(batch[-1]), "catalog": batch[-1].id}

    def attempt() -> None:
        with writer.database.transaction(writer.timeout) as transaction:
            head = commit.lock(transaction, Needs(writer.graph), Catalog(None, (), ())).read["head"]
            if head.get("closed") != "imported" or head.get("hash") != batch[0].previous:
                raise Conflict(f"Graph {writer.graph} was dropped while it was being imported.")
            for name, parameters in columns.statements(writer.graph, batch, after):
                transaction.run(name, parameters)
            transaction.commit()

    retrying(attempt)
