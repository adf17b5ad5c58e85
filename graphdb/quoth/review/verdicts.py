"""A reviewer's verdict on a claim or a source. It changes nothing in either."""

from datetime import datetime
from functools import cache
from typing import Literal, get_args

from quoth.ledger import door
from quoth.ledger.context import enclosing
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.rules import Rules, shown
from quoth.ledger.repository import Repository
from quoth.ledger.runs import new_run_id
from quoth.ledger.snapshot import Snapshot
from quoth.model.base import Frozen
from quoth.model.errors import Erased, InvalidInput, NotFound
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Predicate, Schema

Verdict = Literal["right", "wrong", "unsure"]


class Review(Frozen):
    """One verdict, on the claim `claim` or on one version of the source `source`."""

    id: str
    verdict: Verdict
    reviewer: str
    note: str | None = None
    commit: int
    recorded_at: datetime
    claim: str | None = None
    source: str | None = None
    source_digest: str | None = None


@cache
def _rules() -> Rules:
    verdicts = Predicate(object={"enum": [*get_args(Verdict)]}, fields={"note": {"type": "string"}})
    return Rules.of(Schema(version="quoth/review/1", predicates={"review": verdicts}))


def review(
    repo: Repository,
    claim: str | None = None,
    *,
    source: str | None = None,
    digest: str | None = None,
    verdict: Verdict,
    reviewer: str,
    note: str | None = None,
) -> Review:
    """Record a verdict on a claim, or on a source: its newest version, unless `digest` says."""
    _one_topic(claim, source)
    if verdict not in get_args(Verdict):
        raise InvalidInput(f"{shown(verdict)} is not a verdict. Choose right, wrong or unsure.")
    if not reviewer or not Provenance(agent=reviewer).agent:
        raise InvalidInput("A review needs the reviewer's name.")
    now, claims, sources = repo.now(), [], []
    if claim is not None:
        found = now.get(claim)
        if found.erased:
            raise Erased(f"Claim {found.id} was erased, so there is nothing to review.")
        claims.append(claim := found.id)
    elif source is not None:
        digest = _version(now, source, digest)
        sources.append(Source(name=source, digest=digest))
    around = enclosing(repo.graph)
    by = system_receipt(_rules(), around.run if around else new_run_id("review"), reviewer)
    fields = {"note": note or None}
    said = Note(
        by,
        claim or "source",
        "review",
        verdict,
        fields,
        mode="event",
        claims=claims,
        sources=sources,
    )
    written = door.writer(repo).write([said])
    assert written.record is not None
    return Review(
        id=written.results[0],
        verdict=verdict,
        reviewer=reviewer,
        note=note or None,
        commit=written.commit,
        recorded_at=datetime.fromisoformat(written.record.recorded_at),
        claim=claim,
        source=source,
        source_digest=digest or None,
    )


def reviews(
    snapshot: Snapshot,
    claim: str | None = None,
    *,
    source: str | None = None,
    digest: str | None = None,
) -> list[Review]:
    """The reviews of a claim or a source, oldest first. With no `digest`, of all its versions."""
    _one_topic(claim, source)
    reader = door.reader(snapshot)
    whole = claim and reader.whole_id(claim)
    return [
        Review(**row) for row in reader.rows("read/reviews", id=whole, source=source, digest=digest)
    ]


def _one_topic(claim: str | None, source: str | None) -> None:
    if (claim is None) == (source is None):
        raise InvalidInput("Name either a claim or a source.")


def _version(snapshot: Snapshot, source: str, digest: str | None) -> str:
    found = door.reader(snapshot).rows("read/source_exists", source=source, digest=digest)
    if not found:
        version = f" with the digest {digest}" if digest else ""
        raise NotFound(f"There is no source {shown(source)}{version} in graph {snapshot.graph}.")
    return str(found[0]["digest"])
