"""What is said of one entity, and what was withdrawn."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, get_args

from quoth.beliefs import marked
from quoth.beliefs.names import Names
from quoth.format.record import ranges
from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, chosen_kinds, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.times import stamp
from quoth.query.arguments import Kinds, not_negative, require_entity, resolved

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
    not_negative(limit=limit)
    canonical, names = resolved(snapshot, name)
    places = _places(snapshot, name, names, predicate, kind, valid_at)
    within = reader_of(marked(snapshot)).within
    properties, incoming, withdrawn = (tuple(within(ranges(places[r][:limit]))) for r in ROLES)
    return Entity(
        name=canonical,
        commit=snapshot.commit,
        properties=properties,
        incoming=incoming,
        withdrawn=withdrawn,
        totals={role: len(places[role]) for role in ROLES},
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
    not_negative(offset=offset, limit=limit)
    if role not in ROLES:
        raise InvalidInput(f"The role must be one of {', '.join(ROLES)}.")
    _, names = resolved(snapshot, name)
    places = _places(snapshot, name, names, predicate, kind, valid_at)[role]
    return reader_of(marked(snapshot)).within(ranges(places[offset:][:limit]))


def _places(
    snapshot: Snapshot,
    name: str,
    names: Names,
    predicate: str | None,
    kind: Kinds,
    valid_at: datetime | None,
) -> dict[Role, list[int]]:
    wanted = {
        "spellings": names.uses(names.canonical(name)),
        "kinds": chosen_kinds(kind),
        "predicate": predicate,
        "valid_at": valid_at and stamp(valid_at),
    }
    rows = reader_of(snapshot).rows("query/entity_places", entity=wanted)
    if not rows:
        require_entity(snapshot, name, names)
    found = {row["role"]: row["places"] for row in rows}
    return {role: sorted(found.get(role, ())) for role in ROLES}
