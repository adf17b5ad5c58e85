"""What is behind the public handles: a snapshot's reader, and a repository's writer."""

from quoth.ledger.read.reader import Reader
from quoth.ledger.repository import AnyRepository, Repository
from quoth.ledger.snapshot import Snapshot
from quoth.ledger.write.writer import ExtraOperations, Holder, Writer


def reader_of(snapshot: Snapshot) -> Reader:
    """Runs named statements at the snapshot's commit."""
    return snapshot._reader


def writer_of(repo: Repository) -> Writer:
    """Commits operations to the repository's graph."""
    return repo._writer


def with_extra_operations(repo: AnyRepository, extra: ExtraOperations) -> AnyRepository:
    """The same graph. What `extra` gives is committed with each write, or not at all."""
    return type(repo)(repo._writer.adding(extra), owns_connection=False)


def discarding(repo: AnyRepository) -> AnyRepository:
    """The same graph for a dry run: each write is planned after the last, and none is committed."""
    return type(repo)(repo._writer.into(Holder()), owns_connection=False)
