"""A reviewer's verdict on a claim or a source. It changes neither, but reaches beliefs."""

from datetime import UTC, datetime
from typing import Literal, get_args

from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import (
    Repository,
    Snapshot,
    enclosing,
    new_run_id,
    reader_of,
    verdict_note,
    writer_of,
)
from quoth.model.base import Frozen
from quoth.model.errors import Erased, InvalidInput, NotFound
from quoth.model.provenance import Provenance, Source
from quoth.places import stored_name

Verdict = Literal["right", "wrong", "unsure"]


class Review(Frozen):
    """One verdict, on the claim `claim` or on one version of the source `source`.

    With `any_source`, it covers the claim's saying from every source, and not only from its own.
    """

    id: str
    verdict: Verdict
    reviewer: str
    note: str | None = None
    commit: int
    recorded_at: datetime
    claim: str | None = None
    source: str | None = None
    source_digest: str | None = None
    any_source: bool = False


@forwarded
def review(
    repo: Repository,
    claim: str | None = None,
    *,
    source: str | None = None,
    digest: str | None = None,
    verdict: Verdict,
    reviewer: str,
    note: str | None = None,
    any_source: bool = False,
) -> Review:
    """Record a verdict on a claim, or on a source: its newest version, unless `digest` says.

    A verdict on a claim covers all that say the same from its source, now or later, or from
    `any_source`. `wrong` keeps them from being believed, and `right` makes them win a conflict.
    """
    _one_topic(claim, source)
    if verdict not in get_args(Verdict):
        raise InvalidInput(f"{shown(verdict)} is not a verdict. Choose right, wrong or unsure.")
    if not reviewer or not Provenance(agent=reviewer).agent:
        raise InvalidInput("A review needs the reviewer's name.")
    if any_source and claim is None:
        raise InvalidInput("Only a verdict on a claim can cover every source that says the same.")
    topic: str | Source
    if claim is not None:
        topic = claim = _reviewable(repo.now(), claim)
    else:
        assert source is not None
        name = stored_name(reader_of(now := repo.now()), source)
        digest = _version(now, name, digest)
        topic = Source(name=name, digest=digest)
    around = enclosing(repo.graph)
    run = around.run if around else new_run_id("review")
    said = verdict_note(verdict, run, reviewer, note, topic, any_source=any_source)
    written = writer_of(repo).write([said])
    # A write that is only previewed has no commit.
    when = (
        datetime.fromisoformat(written.record.recorded_at) if written.record else datetime.now(UTC)
    )
    return Review(
        id=written.results[0],
        verdict=verdict,
        reviewer=reviewer,
        note=note or None,
        commit=written.commit,
        recorded_at=when,
        claim=claim,
        source=source,
        source_digest=digest or None,
        any_source=any_source,
    )


@forwarded
def reviews(
    snapshot: Snapshot,
    claim: str | None = None,
    *,
    source: str | None = None,
    digest: str | None = None,
) -> list[Review]:
    """The reviews of a claim or a source, oldest first. With no `digest`, of all its versions."""
    _one_topic(claim, source)
    reader = reader_of(snapshot)
    whole, source = claim and reader.whole_id(claim), source and stored_name(reader, source)
    return [
        Review(**row)
        for row in reader.rows("review/reviews", id=whole, source=source, digest=digest)
    ]


def _one_topic(claim: str | None, source: str | None) -> None:
    if (claim is None) == (source is None):
        raise InvalidInput("Name either a claim or a source.")


def _reviewable(snapshot: Snapshot, reference: str) -> str:
    found = snapshot.get(reference)
    if found.erased:
        raise Erased(f"Claim {found.id} was erased, so there is nothing to review.")
    return found.id


def _version(snapshot: Snapshot, source: str, digest: str | None) -> str:
    found = reader_of(snapshot).rows("review/source_exists", source=source, digest=digest)
    if not found:
        version = f" with the digest {digest}" if digest else ""
        raise NotFound(f"There is no source {shown(source)}{version} in graph {snapshot.graph}.")
    return str(found[0]["digest"])
