"""The periods in which each predicate of a subject held each value."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from quoth.beliefs import marked
from quoth.format.encoding import canonical
from quoth.format.record import commit_of
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, chosen_kinds, reader_of, retrying
from quoth.model.base import Frozen
from quoth.model.claim import Claim, Status
from quoth.model.limits import countable
from quoth.model.provenance import Receipt
from quoth.model.statement import Kind, Kinds
from quoth.query.arguments import require_entity, resolved


class Period(Frozen):
    """An unbroken stretch of recorded time in which some active claim gave a value.

    It may span several `claims`: sources that agree, or a successor that changed only fields.
    `status`, `retracted_by` and `judged_wrong` are the last one's. `provenance` is the first one's
    receipt, or the last one's if the first has ended and it is another source that kept the value
    standing. `returned` says that the same value had stood before, and had ended.
    """

    object: Any
    valid_from: datetime | None
    valid_to: datetime | None
    status: Status
    returned: bool
    commit: int
    recorded_at: datetime
    ended_commit: int | None
    ended_at: datetime | None
    claims: int
    first_claim: str
    last_claim: str
    provenance: Receipt
    retracted_by: Receipt | None
    judged_wrong: bool = False


class Timeline(Frozen):
    """One predicate's `periods`, oldest first, out of `total`.

    `changes` counts the commits, after the first, that changed which values stood.
    """

    subject: str
    predicate: str
    kind: Kind
    changes: int
    total: int
    periods: tuple[Period, ...]


class _BriefClaim(NamedTuple):
    """As much of a claim as is needed to find its period. `ended` is a commit."""

    place: int
    ended: int | None
    id: str
    value: str


@dataclass(slots=True)
class _Stretch:
    first: _BriefClaim
    last: _BriefClaim
    returned: bool
    claims: int = 1


@forwarded
def entity_history(
    snapshot: Snapshot,
    name: str,
    *,
    predicate: str | None = None,
    kind: Kinds = "fact",
    offset: int = 0,
    limit: int | None = 100,
    after: str | None = None,
) -> Iterator[Timeline]:
    """A timeline for each predicate of a subject, by name.

    Each has the `limit` periods that held most lately, after passing over `offset` of them. So
    those that still hold come before any that has ended. Raises `NotFound` if no claim had
    mentioned the entity. To go on from a predicate, give it as `after`.
    """
    countable(offset=offset, limit=limit)
    reader = reader_of(marked(snapshot))
    subject, names = resolved(snapshot, name)
    wanted = {"spellings": names.uses(subject), "kinds": chosen_kinds(kind), "predicate": predicate}
    by_topic = retrying(lambda: _brief_claims(reader, wanted))
    if not by_topic:
        require_entity(snapshot, name, names)

    def timeline(predicate: str, kind: Kind) -> Timeline:
        stretches = _stretches(by_topic[predicate, kind])
        commits = {commit_of(each.first.place) for each in stretches}
        commits.update(each.last.ended for each in stretches if each.last.ended)
        latest = sorted(stretches, key=lambda each: each.last.ended or math.inf)[::-1]
        page = sorted(latest[offset:][:limit], key=lambda each: each.first.place)
        ids = {end.id for each in page for end in (each.first, each.last)}
        claims = {claim.id: claim for claim in reader.fetch(ids)}
        return Timeline(
            subject=subject,
            predicate=predicate,
            kind=kind,
            changes=len(commits) - 1,
            total=len(stretches),
            periods=tuple(_period(each, claims) for each in page),
        )

    return (timeline(*topic) for topic in sorted(by_topic) if topic[0] > (after or ""))


def _brief_claims(
    reader: Reader, wanted: dict[str, Any]
) -> dict[tuple[str, Kind], list[_BriefClaim]]:
    by_topic: dict[tuple[str, Kind], list[_BriefClaim]] = defaultdict(list)
    for (values,) in reader.stream("query/entity_values", entity=wanted):
        for predicate, kind, id, place, ended, object, nested, valid in values:
            # A claim that was made and ended in the same commit was never active.
            if ended != commit_of(place):
                value = json.loads(nested).get("object") if nested else object
                by_topic[predicate, kind].append(
                    _BriefClaim(place, ended, id, valid + canonical(value))
                )
    return by_topic


def _stretches(claims: list[_BriefClaim]) -> list[_Stretch]:
    stretches: list[_Stretch] = []
    newest: dict[str, _Stretch] = {}
    for claim in sorted(claims):
        before = newest.get(claim.value)
        end = before.last.ended if before else None
        if before is None or (end is not None and end < commit_of(claim.place)):
            newest[claim.value] = _Stretch(claim, claim, returned=before is not None)
            stretches.append(newest[claim.value])
            continue
        before.claims += 1
        if claim.ended is None or (end is not None and claim.ended >= end):
            before.last = claim
    return stretches


def _period(stretch: _Stretch, claims: dict[str, Claim]) -> Period:
    first, last = claims[stretch.first.id], claims[stretch.last.id]
    outlasted = first.ended_commit not in (None, last.ended_commit)
    handed_on = outlasted and first.provenance.source != last.provenance.source
    return Period(
        object=first.object,
        valid_from=first.valid_from,
        valid_to=first.valid_to,
        status=last.status,
        returned=stretch.returned,
        commit=first.commit,
        recorded_at=first.recorded_at,
        ended_commit=last.ended_commit,
        ended_at=last.ended_at,
        claims=stretch.claims,
        first_claim=first.id,
        last_claim=last.id,
        provenance=(last if handed_on else first).provenance,
        retracted_by=last.retracted_by,
        judged_wrong=bool(last.judged_wrong),
    )
