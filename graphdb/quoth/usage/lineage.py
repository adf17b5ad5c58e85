"""From work to the knowledge that informed it, and from knowledge to work."""

from collections.abc import Collection

from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.errors import InvalidInput
from quoth.model.limits import not_negative
from quoth.model.provenance import Source
from quoth.usage import entries, learning, signals
from quoth.usage.notes import Usage
from quoth.usage.values import Lineage, Retrieval, Standing, Use


@forwarded
def lineage(
    snapshot: Snapshot,
    *,
    work: str | None = None,
    claim: str | None = None,
    source: str | Source | None = None,
    limit: int | None = 100,
) -> Lineage:
    """The uses and retrievals of a piece of work, or of all the versions of a claim or source.

    Give one of the three. `limit` bounds each list. Work that nothing informed has empty lists.
    """
    if [work, claim, source].count(None) != 2:
        raise InvalidInput("Give one of a piece of work, a claim and a source.")
    not_negative(limit=limit)
    Usage(work=work)
    reader = reader_of(snapshot)
    ids = entry = standing = own = None
    if work is None:
        claims, sources = [] if claim is None else [claim], [] if source is None else [source]
        (given,) = entries.resolve(reader, claims, sources)
        ids = entries.versions(reader, [given.id])[given.id]
        entry = entries.describe(reader, ids[-1:])[ids[-1]]
    uses = signals.read(reader, ids=ids, work=work)
    if entry:
        standing = learning.standing(uses, entry.confidence)
        own = learning.own_standings(reader, [given.id]).get(given.id) if uses else None
    total, retrievals = _retrievals(reader, ids, work, limit)
    returned = (id for retrieval in retrievals for id in retrieval.returned)
    return Lineage(
        commit=reader.commit,
        work=work,
        entry=entry,
        standing=standing,
        own_standing=own,
        uses=tuple(signals.described(reader, uses[::-1][:limit])),
        total_uses=len(uses),
        retrievals=retrievals,
        total_retrievals=total,
        retrieved=tuple(entries.describe(reader, returned).values()) if work else (),
    )


@forwarded
def uses_of(snapshot: Snapshot, ids: Collection[str]) -> list[Use]:
    """The uses of exactly these versions, oldest first. Give whole ids of claims or sources."""
    reader = reader_of(snapshot)
    return signals.described(reader, signals.read(reader, ids=set(ids)))


@forwarded
def standings(snapshot: Snapshot, ids: Collection[str]) -> dict[str, Standing]:
    """The standing of each of these entries that has been used, in any version. Give whole ids."""
    return learning.standings(reader_of(snapshot), ids)


def _retrievals(
    reader: Reader, ids: Collection[str] | None, work: str | None, limit: int | None
) -> tuple[int, tuple[Retrieval, ...]]:
    most = 2**31 - 1
    wanted = {"entries": list(ids or ()), "work": work, "limit": most}
    if limit is not None:
        wanted["limit"] = min(limit, most)
    (row,) = reader.rows("usage/retrievals", of=wanted)
    found = ({**each, "returned": each["returned"].split()} for each in row["retrievals"])
    return row["total"], tuple(Retrieval(**each) for each in found)
