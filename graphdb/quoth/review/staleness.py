"""Active claims that deserve another look."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import cache

from quoth.format.encoding import Document
from quoth.format.record import place
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader, Snapshot, chosen_kinds, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.schema import Predicate, Schema
from quoth.model.statement import Kinds
from quoth.model.times import stamp
from quoth.review.confirmations import confirmed_since, covers


class Stale(Frozen):
    """A claim, and each reason for listing it. None of them makes it wrong.

    `newer_schema` is the latest version that follows its own, `ended_inputs` are the claims that it
    derives from and that have ended, `unchecked` answers `unchecked_since`, and `newer_source` the
    argument of that name.
    """

    claim: Claim
    newer_schema: str | None = None
    ended_inputs: tuple[str, ...] = ()
    unchecked: bool = False
    newer_source: bool = False


@forwarded
def stale(
    snapshot: Snapshot,
    *,
    unchecked_since: datetime | None = None,
    changed: bool = False,
    newer_source: bool = False,
    kind: Kinds = None,
    after: str | None = None,
) -> Iterator[Stale]:
    """The active claims on an older schema, or resting on an ended input, oldest first.

    With `changed`, an older schema counts only if the latest defines the claim's predicate
    differently. `unchecked_since` adds the claims that were not recorded, reviewed or found
    unchanged by a load from that moment on. `newer_source` adds those whose source has a newer
    version, in which no load has found them. To page, give the last claim's id as `after`.
    """
    reader = reader_of(snapshot)
    schemas = {schema.version: schema for schema in snapshot.schemas()}
    newer = _newest_followers(list(schemas.values()))

    @cache
    def newer_schema(version: str, predicate: str) -> str | None:
        latest = newer.get(version)
        if changed and latest:
            then, now = (_meaning(schemas[each].predicate(predicate)) for each in (version, latest))
            return latest if then != now else None
        return latest

    confirmed = confirmed_since(reader, unchecked_since) if unchecked_since else []
    wanted = {
        "kinds": chosen_kinds(kind),
        "old": list(newer),
        "since": unchecked_since and stamp(unchecked_since),
        "versioned": newer_source,
        "limit": PAGE,
    }
    start = reader.place_of(after) if after else 0
    while rows := reader.rows("review/stale", after=start, **wanted):
        left_behind, listed = _left_behind(reader, [row for row in rows if row["source"]]), {}
        for row in rows:
            reasons = {
                "newer_schema": newer_schema(row["schema"], row["predicate"]),
                "ended_inputs": tuple(sorted(row["ended_inputs"])),
                "unchecked": row["unreviewed"] and not covers(confirmed, row["place"]),
                "newer_source": row["place"] in left_behind,
            }
            if any(reasons.values()):
                listed[row["id"]] = reasons
        yield from (Stale(claim=claim, **listed[claim.id]) for claim in reader.fetch(listed))
        start = rows[-1]["place"]


def _meaning(declared: Predicate | None) -> Document | None:
    """A predicate's definition, without the order of the names that it lists."""
    if declared is None:
        return None
    return {name: set(part) if isinstance(part, tuple) else part for name, part in declared}


def _left_behind(reader: Reader, rows: list[Document]) -> set[int]:
    """The places of the claims that cite an earlier version, and were not found in the current.

    An unchanged claim keeps its first receipt, so the receipt alone does not tell.
    """
    if not rows:
        return set()
    names = sorted({row["source"]["name"] for row in rows})
    current = {row["name"]: row for row in reader.rows("review/current_sources", names=names)}
    since: dict[int, int] = {}
    for row in rows:
        now = current[row["source"]["name"]]
        if row["source"]["id"] != now["id"] and row["extractor"] not in now["extractors"]:
            since[row["place"]] = now["since"]
    if since:
        wanted = {"first": min(since), "last": max(since), "start": place(min(since.values()))}
        for note in reader.rows("review/confirmed_between", **wanted):
            places = json.loads(note["places"])["fields"]["places"]
            since = {
                at: n for at, n in since.items() if n > note["commit"] or not covers(places, at)
            }
    return set(since)


def _newest_followers(schemas: list[Schema]) -> dict[str, str]:
    """For each version that another follows, the last one defined that does."""
    follows = {schema.version: schema.follows for schema in schemas}
    newest: dict[str, str] = {}
    for schema in reversed(schemas):
        version = schema.follows
        while version is not None and version not in newest:
            newest[version] = newest.get(schema.version, schema.version)
            version = follows.get(version)
    return newest
