"""The net difference between two commits."""

from collections.abc import Iterator
from itertools import islice

from quoth.format.encoding import canonical
from quoth.ledger.read.reader import PAGE, Reader
from quoth.model.claim import Change, Claim
from quoth.model.statement import Statement

_COMMITS_AT_ONCE = 50


def diff(reader: Reader, since: int, kinds: list[str]) -> Iterator[Change]:
    """What became active after `since`, with what it replaced; then what ended with no heir."""
    then = reader.back_to(since)
    paired: set[str] = set()
    added = reader.within(reader.everything(since), kinds=kinds, statuses=["active"])
    while page := list(islice(added, PAGE)):
        linked = [claim.id for claim in page if claim.supersedes or claim.restores]
        rows = (
            reader.rows("ledger/read/earlier_versions", ids=linked, since=since) if linked else []
        )
        earlier_versions = {row["id"]: row["earlier_versions"] for row in rows}
        old = {claim.id: claim for claim in then.fetch(set().union(*earlier_versions.values()))}
        for after in page:
            ids = sorted(set(earlier_versions.get(after.id, ())) - paired)
            if undone := [id for id in ids if _same(old[id], after)]:
                paired.add(undone[0])
                continue
            paired.update(ids)
            if not ids:
                yield Change(outcome="created", after=after)
            for id in ids:
                yield Change(outcome="superseded", before=old[id], after=after)
    for first in range(since + 1, reader.commit + 1, _COMMITS_AT_ONCE):
        last = min(first + _COMMITS_AT_ONCE - 1, reader.commit)
        ended = reader.places("ledger/read/ended_between", since=since, first=first, last=last)
        for before in then.within(ended, kinds=kinds):
            if before.id not in paired:
                yield Change(outcome="retracted", before=before)


def _same(before: Claim, after: Claim) -> bool:
    """Whether a claim has only come back: the same content, source and schema."""
    return not before.erased and _gist(before) == _gist(after)


def _gist(claim: Claim) -> tuple[str, ...]:
    content = claim.model_dump(mode="json", include=set(Statement.model_fields))
    return canonical(content), claim.provenance.stored_name, claim.provenance.schema_version
