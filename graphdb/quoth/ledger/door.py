"""How the rest of quoth reaches behind a snapshot or a repository. It is not public."""

from quoth.ledger.read.reader import Reader
from quoth.ledger.repository import Repository
from quoth.ledger.snapshot import Snapshot
from quoth.ledger.writer import Writer


def reader(snapshot: Snapshot) -> Reader:
    """Runs named statements at the snapshot's commit."""
    return snapshot._reader


def writer(repo: Repository) -> Writer:
    """Commits operations to the repository's graph."""
    return repo._writer
