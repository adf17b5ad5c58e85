"""What a reader of files needs of the ledger, beyond `Repository.record_many`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from quoth.ledger.handles import writer_of
from quoth.ledger.repository import Repository
from quoth.ledger.write.load.engine import run_load
from quoth.ledger.write.load.memo import RowGroup
from quoth.ledger.write.load.options import Load
from quoth.model.load import Item, Report


def load(repo: Repository, items: Iterable[Item | RowGroup], options: Load) -> Report:
    """`Repository.record_many`, with all that loading a file needs besides."""
    return run_load(writer_of(repo), items, options)


def loaded(repo: Repository, name: str) -> Iterator[tuple[str, datetime | None, dict[str, Any]]]:
    """The digest, date and details of each finished load of a source, newest first."""
    for claim in reversed(list(repo.now().claims(kind="system", subject=name, predicate="loaded"))):
        at = claim.fields.get("at")
        details = claim.fields.get("details", {})
        yield claim.fields.get("digest", ""), at and datetime.fromisoformat(at), details
