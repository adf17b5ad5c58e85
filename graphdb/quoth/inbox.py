"""What waits for a reviewer: conflicts, likely aliases, and wrong, stale or misleading claims."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Literal

from pydantic import Field

from quoth import beliefs, query, review, usage
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import beliefs_of
from quoth.beliefs.verdicts import corrections_among, verdicts
from quoth.ledger import Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.review.latest import latest_reviews
from quoth.usage.summary import still_misleading

MOST = 10_000
"""Items of one queue that are read and counted."""

_AT_ONCE = 200

Queue = Literal["conflicts", "aliases", "wrong", "stale", "misleading"]


class Item(Frozen):
    """One thing to review. Its queue decides which parts it has.

    It is `reviewed` if someone has looked at it since it arose, and `done` if that was all that it
    needed. `run` read a `source` that is judged wrong, and has claims from it that still stand.
    """

    reviewed: bool = False
    done: bool = False
    reviews: list[review.Review] = Field(default_factory=list)
    conflict: query.Disagreement | None = None
    suggestion: beliefs.Suggestion | None = None
    claim: Claim | None = None
    source: query.SourceVersion | None = None
    run: str | None = None
    stale: review.Stale | None = None
    tally: usage.Tally | None = None


def items(snapshot: Snapshot, queue: Queue) -> tuple[list[Item], bool]:
    """Up to `MOST` items of a queue, with the unreviewed first, and whether those are all.

    Of a draft, only the conflicts take account.
    """
    if queue != "conflicts":
        snapshot = Snapshot(reader_of(snapshot).without_held())
    read = list(islice(_QUEUES[queue](snapshot), MOST + 1))
    return sorted(read[:MOST], key=lambda item: (item.done, item.reviewed)), len(read) <= MOST


def _conflicts(snapshot: Snapshot) -> Iterator[Item]:
    latest = latest_reviews(snapshot, "claims")
    for conflict in query.conflicts(snapshot, open=True):
        given = [latest[claim.id] for claim in conflict.claims if claim.id in latest]
        yield Item(conflict=conflict, reviewed=bool(given), reviews=given)


def _aliases(snapshot: Snapshot) -> Iterator[Item]:
    return (Item(suggestion=each) for each in beliefs.suggest_aliases(snapshot, limit=MOST + 1))


def _wrong(snapshot: Snapshot) -> Iterator[Item]:
    for id, given in latest_reviews(snapshot, "sources").items():
        if given.verdict != "wrong" or not given.source:
            continue
        if claim := next(_read_from(snapshot, given.source, id), None):
            source = query.source(snapshot, id=id).model_copy(update={"text": None})
            yield Item(source=source, run=claim.provenance.run, reviewed=True, reviews=[given])
    by_id = {each.id: each for each in latest_reviews(snapshot, "claims").values()}
    claims = list(beliefs.judged_wrong(snapshot, limit=MOST + 1))
    reaching = verdicts(snapshot, (claim.id for claim in claims))
    for claim in claims:
        verdict = by_id.get(reaching[claim.id][0])
        yield Item(claim=claim, reviewed=True, reviews=[verdict] if verdict else [])


def _read_from(snapshot: Snapshot, source: str, version: str) -> Iterator[Claim]:
    """The active claims that cite a version, but for effects and those that people stand behind."""
    active = snapshot.claims(source=source, kind=None)
    citing = (c for c in active if c.provenance.source_id == version and c.kind != "effect")
    while page := list(islice(citing, _AT_ONCE)):
        found = verdicts(snapshot, (claim.id for claim in page))
        vouched = {id for id, (_, verdict) in found.items() if verdict == "right"}
        vouched |= corrections_among(snapshot, page)
        yield from (claim for claim in page if claim.id not in vouched)


def _overruled(snapshot: Snapshot, latest: dict[str, review.Review]) -> set[str]:
    """The ids of the claims that lost a conflict to a verdict."""
    winners = reader_of(snapshot).fetch(id for id in latest if latest[id].verdict == "right")
    gatherer, topics = Gatherer(reader_of(snapshot)), {(c.subject, c.predicate) for c in winners}
    names = gatherer.meanings(subject for subject, _ in topics)
    topics = {(name, what) for subject, what in topics for name in names.meanings(subject).values()}
    settled = (b for b in beliefs_of(gatherer, topics, kind=None) if b.decided_by == "verdict")
    return {id for belief in settled for rival in belief.rivals for id in rival.claims}


def _stale(snapshot: Snapshot) -> Iterator[Item]:
    latest = latest_reviews(snapshot, "claims")
    commits = sorted({given.commit for given in latest.values()})

    @cache
    def reviews_before(version: str) -> set[int]:
        """The commits of the reviews that were given before a schema version was defined."""

        def defined(commit: int) -> bool:
            then = Snapshot(reader_of(snapshot).back_to(commit))
            return any(schema.version == version for schema in then.schemas())

        return set(commits[: bisect_left(commits, True, key=defined)])

    def knew(given: review.Review, stale: review.Stale) -> bool:
        if stale.newer_schema and given.commit in reviews_before(stale.newer_schema):
            return False
        return all(
            (snapshot.get(id).ended_commit or 0) <= given.commit for id in stale.ended_inputs
        )

    # Settling a conflict reviewed its losers too. Asking again would invite a verdict that wins it.
    overruled = _overruled(snapshot, latest)
    for stale in review.stale(snapshot):
        given = latest.get(stale.claim.id)
        is_out = stale.claim.judged_wrong or stale.claim.id in overruled
        done = bool(is_out or (given and knew(given, stale)))
        yield Item(stale=stale, reviewed=done, done=done, reviews=[given] if given else [])


def _misleading(snapshot: Snapshot) -> Iterator[Item]:
    latest = latest_reviews(snapshot, "claims") | latest_reviews(snapshot, "sources")
    for tally in still_misleading(snapshot):
        entry = tally.entry
        claim, source = (entry.id, None) if entry.type == "claim" else (None, entry.id)
        (last_use,) = usage.lineage(snapshot, claim=claim, source=source, limit=1).uses
        given = latest.get(entry.id)
        done = given is not None and given.recorded_at >= last_use.recorded_at
        yield Item(
            tally=tally,
            claim=snapshot.get(claim) if claim else None,
            reviewed=done,
            done=done,
            reviews=[given] if given else [],
        )


_QUEUES = {
    "conflicts": _conflicts,
    "aliases": _aliases,
    "wrong": _wrong,
    "stale": _stale,
    "misleading": _misleading,
}
