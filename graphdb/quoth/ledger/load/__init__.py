"""Loads of any size: check everything on disk first, then write in bounded commits."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from quoth.ledger import door
from quoth.ledger.load.engine import run_load
from quoth.ledger.load.options import Load
from quoth.ledger.repository import Repository
from quoth.model.load import Item, Report

__all__ = ["Load", "load", "loaded"]


def load(repo: Repository, items: Iterable[Item], options: Load) -> Report:
    """`Repository.record_many`, with all that loading a file needs besides."""
    return run_load(door.writer(repo), items, options)


def loaded(repo: Repository, name: str) -> Iterator[tuple[str, datetime | None, dict[str, Any]]]:
    """The digest, date and details of each finished load of a source, newest first."""
    for claim in reversed(list(repo.now().claims(kind="system", subject=name, predicate="loaded"))):
        at = claim.fields.get("at")
        details = claim.fields.get("details", {})
        yield claim.fields.get("digest", ""), at and datetime.fromisoformat(at), details
