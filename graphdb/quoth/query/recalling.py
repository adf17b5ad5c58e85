"""Lists claims together with those that still wait in a draft.

A snapshot's own lists never show a draft. With none, each function here gives what they give.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from quoth.format.encoding import canonical
from quoth.ledger import Snapshot, reader_of, users_changes
from quoth.model.claim import Claim, Status
from quoth.query.origins import SourceVersion


def is_held(snapshot: Snapshot, claim: Claim) -> bool:
    """Whether only the draft has this claim."""
    return claim.commit > snapshot.commit


def claims(
    snapshot: Snapshot,
    *,
    status: Status | None = "active",
    after: str | None = None,
    limit: int | None = None,
    **filters: Any,
) -> Iterator[Claim]:
    """As `Snapshot.claims`. It filters by subject, predicate, object, source, run and kind."""
    reader = reader_of(snapshot)
    if not reader.held:
        return snapshot.claims(status=status, after=after, limit=limit, **filters)
    column = next((name for name in ("subject", "predicate") if filters.get(name)), "what")
    found = reader.held.changes(column, [filters.get(column, "claim")])
    ids = [it.id for it in users_changes(each.change for each in found) if it.statement]
    last = None if after is None else snapshot.get(after)
    stored: Iterator[Claim] = iter(())
    if last and is_held(snapshot, last):
        ids = ids[ids.index(last.id) + 1 :] if last.id in ids else []
    else:
        # The draft may end what is active in the graph.
        statuses = None if status is None else {status, "active"}
        stored = snapshot.claims(status=statuses, after=after, **filters)
    new = (claim for claim in reader.fetch(ids) if _passes(claim, filters))
    both = chain(reader.fetch(claim.id for claim in stored), new)
    return islice((claim for claim in both if status in (None, claim.status)), limit)


def _passes(claim: Claim, filters: dict[str, Any]) -> bool:
    parts = dict(claim) | {"source": claim.provenance.source, "run": claim.provenance.run}
    wanted = {"kind": "fact"} | filters
    return all(
        value is None or canonical(value) == canonical(parts[name])
        for name, value in wanted.items()
    )


def history(snapshot: Snapshot, id: str) -> Iterator[Claim]:
    """As `Snapshot.history`."""
    reader = reader_of(snapshot)
    if not reader.held:
        return snapshot.history(id)
    found: dict[str, Claim] = {}
    waiting = [snapshot.get(id)]
    for claim in waiting:
        if claim.id in found:
            continue
        versions = [claim]
        if not is_held(snapshot, claim):
            versions = list(reader.fetch(each.id for each in snapshot.history(claim.id)))
        found |= {each.id: each for each in versions}
        linked = {it for each in versions for it in (*each.supersedes, each.superseded_by) if it}
        waiting += reader.fetch(linked - found.keys())
    places = {each.change.id: each.place for each in reader.held.changes("id", found)}
    return iter(sorted(found.values(), key=lambda each: (each.commit, places.get(each.id, 0))))


def basis(snapshot: Snapshot, claim: Claim) -> Iterator[Claim]:
    """A claim, and all that it was derived from, nearest first."""
    seen, step = {claim.id}, [claim]
    while step:
        yield from step
        inputs = dict.fromkeys(id for each in step for id in each.derived_from if id not in seen)
        seen.update(inputs)
        step = list(reader_of(snapshot).fetch(inputs))


def held_source(snapshot: Snapshot, name: str | None, id: str | None) -> SourceVersion | None:
    """The newest version with this name, or the one with this id, if only the draft has it."""
    held = reader_of(snapshot).held
    for each in reversed(held.versions(None if name is None else [name]) if held else []):
        if id in (None, each.id):
            return SourceVersion(
                **each.source.model_dump(include={"name", "uri", "produced_by", "text"}),
                id=each.id,
                digest=each.digest,
                commit=snapshot.commit + 1,
                recorded_at=snapshot.moment,
            )
    return None
