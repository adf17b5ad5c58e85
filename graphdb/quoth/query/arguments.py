"""Checks that the queries share."""

from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.names import Names
from quoth.beliefs.nearest import is_mentioned, no_such_entity
from quoth.ledger import Snapshot, reader_of
from quoth.model.base import expect


def resolved(snapshot: Snapshot, name: str) -> tuple[str, Names]:
    """The canonical name of an entity, and its aliases."""
    expect(name, str, "an entity's name")
    names = Gatherer(reader_of(snapshot)).families([name])
    return names.canonical(name), names


def require_entity(snapshot: Snapshot, name: str, names: Names) -> None:
    """Raise `NotFound` unless some claim, of any kind or status, had used one of its spellings."""
    if not is_mentioned(snapshot, names.spellings(names.canonical(name))):
        raise no_such_entity(snapshot, name)
