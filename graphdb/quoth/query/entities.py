"""What is said of one entity, and what was withdrawn."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, get_args

from quoth.beliefs import marked
from quoth.beliefs.names import Names
from quoth.format.record import ranges
from quoth.forwarding import forwarded
from quoth.ledger import Held, Placed, Reader, Snapshot, chosen_kinds, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.limits import countable
from quoth.model.statement import Kinds
from quoth.model.times import stamp
from quoth.query.arguments import require_entity, resolved

Role = Literal["property", "incoming", "withdrawn"]
ROLES: tuple[Role, ...] = get_args(Role)


class Entity(Frozen):
    """An entity at one commit. Each list is oldest first, and `totals` gives its full length.

    `properties` are the active claims of which it is the subject, and `incoming` those of which it
    is the object. `withdrawn` are its retracted claims that have not come back. `name` is its
    canonical name, and the claims use any of its `spellings`.
    """

    name: str
    commit: int
    properties: tuple[Claim, ...]
    incoming: tuple[Claim, ...]
    withdrawn: tuple[Claim, ...]
    totals: dict[Role, int]
    spellings: tuple[str, ...] = ()


@forwarded
def entity(
    snapshot: Snapshot,
    name: str,
    *,
    predicate: str | None = None,
    kind: Kinds = "fact",
    valid_at: datetime | None = None,
    limit: int = 100,
) -> Entity:
    """An entity, with up to `limit` claims in each role. `entity_claims` gives the rest.

    Any of its spellings will do. Raises `NotFound` if no claim had mentioned it.
    """
    countable(limit=limit)
    canonical, names = resolved(snapshot, name)
    listed = _listed(snapshot, name, names, predicate, kind, valid_at)
    reader = reader_of(marked(snapshot))
    properties, incoming, withdrawn = (tuple(_read(reader, listed[r][:limit])) for r in ROLES)
    return Entity(
        name=canonical,
        commit=snapshot.commit,
        properties=properties,
        incoming=incoming,
        withdrawn=withdrawn,
        totals={role: len(listed[role]) for role in ROLES},
        spellings=tuple(names.spellings(canonical)),
    )


@forwarded
def entity_claims(
    snapshot: Snapshot,
    name: str,
    role: Role,
    *,
    predicate: str | None = None,
    kind: Kinds = "fact",
    valid_at: datetime | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> Iterator[Claim]:
    """Stream one of the lists of `entity`, from any `offset`."""
    countable(offset=offset, limit=limit)
    if role not in ROLES:
        raise InvalidInput(f"The role must be one of {', '.join(ROLES)}.")
    _, names = resolved(snapshot, name)
    listed = _listed(snapshot, name, names, predicate, kind, valid_at)[role]
    return _read(reader_of(marked(snapshot)), listed[offset:][:limit])


def _read(reader: Reader, listed: Sequence[Any]) -> Iterator[Claim]:
    return reader.fetch(listed) if reader.held else reader.within(ranges(listed))


def _listed(
    snapshot: Snapshot,
    name: str,
    names: Names,
    predicate: str | None,
    kind: Kinds,
    valid_at: datetime | None,
) -> dict[Role, list[Any]]:
    """Each role's claims in order: their places or, if the reader holds changes, their ids."""
    reader = reader_of(snapshot)
    wanted = {
        "spellings": names.uses(names.canonical(name)),
        "kinds": chosen_kinds(kind),
        "predicate": predicate,
        "valid_at": valid_at and stamp(valid_at),
        "ids": bool(reader.held),
    }
    rows = reader.rows("query/entity_places", entity=wanted)
    if not rows:
        require_entity(snapshot, name, names)
    if not reader.held:
        found = {row["role"]: row["places"] for row in rows}
        return {role: sorted(found.get(role, ())) for role in ROLES}
    places: dict[Role, dict[str, int]] = {role: {} for role in ROLES}
    entity = names.canonical(name)
    for role, end in (ROLES[0], "subject"), (ROLES[1], "object"):
        for new in reader.held.claims(end, names.spellings(entity)):
            meant = names.canonical(new.content[end], new.change.by.source.name)
            if meant == entity and _passes(new, wanted):
                places[role][new.change.id] = new.place
    for row in rows:
        places[row["role"]].update(zip(row["ids"], row["places"], strict=True))
    return _after_endings(places, reader.held)


def _passes(new: Placed, wanted: dict[str, Any]) -> bool:
    assert new.change.statement
    return (
        new.change.statement.kind in wanted["kinds"]
        and wanted["predicate"] in (None, new.content["predicate"])
        and new.is_valid_at(wanted["valid_at"])
    )


def _after_endings(places: dict[Role, dict[str, int]], held: Held) -> dict[Role, list[str]]:
    """The ids in each role, once the held changes have ended and restored claims."""
    for role in ROLES[:2]:
        for id, ending in held.acting_on(places[role]).items():
            place = places[role].pop(id)
            if role == "property" and not (ending.change.statement):
                places["withdrawn"][id] = place
    for id in held.acting_on(places["withdrawn"], ending=False):
        del places["withdrawn"][id]
    return {role: sorted(found, key=found.__getitem__) for role, found in places.items()}
