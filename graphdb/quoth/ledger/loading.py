"""What a reader of files needs of the ledger, beyond `Repository.record_many`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from quoth.forwarding import forwarded
from quoth.ledger.handles import writer_of
from quoth.ledger.held.steps import Placed
from quoth.ledger.read.reader import Reader
from quoth.ledger.repository import Repository
from quoth.ledger.write.load.engine import run_load
from quoth.ledger.write.load.memo import RowGroup
from quoth.ledger.write.load.options import Load
from quoth.model.claim import Claim
from quoth.model.load import Item, Report


def load(repo: Repository, items: Iterable[Item | RowGroup], options: Load) -> Report:
    """`Repository.record_many`, with all that loading a file needs besides."""
    return run_load(writer_of(repo), items, options)


def loaded(reader: Reader, name: str) -> Iterator[tuple[str, datetime | None, dict[str, Any]]]:
    """The digest, date and details of each finished load of a source, newest first."""
    for fields in noted(reader, name, "loaded"):
        at = fields.get("at")
        yield fields.get("digest", ""), at and datetime.fromisoformat(at), fields.get("details", {})


@forwarded
def noted(reader: Reader, subject: str, predicate: str) -> list[dict[str, Any]]:
    """The fields of the system claims with this subject and predicate, the latest first."""
    stored = reader.few("ledger/read/notes", subject=subject, predicate=predicate)
    held = reader.held
    notes: list[Claim | Placed] = [*stored, *(held.notes(subject, predicate) if held else ())]
    return [dict(note.fields) for note in reversed(notes)]
