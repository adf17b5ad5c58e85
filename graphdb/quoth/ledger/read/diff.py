"""The net difference between two commits."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from quoth.format.encoding import canonical
from quoth.ledger.read.reader import PAGE, Reader
from quoth.model.claim import Change, Claim
from quoth.model.statement import Statement

_COMMITS_AT_ONCE = 50


class _Versions(NamedTuple):
    """The ids of linked claims: those active only at the earlier commit, and only at the later."""

    old: tuple[str, ...]
    new: tuple[str, ...]


def diff(reader: Reader, since: int, kinds: list[str], after: str | None) -> Iterator[Change]:
    """What became active after `since`, with what it replaced; then what ended with no heir.

    `after` is the claim of the last change seen: its new claim, if it has one.
    """
    seen = None if after is None else reader.get(after)
    ended = (seen.ended_commit or 0) if seen and seen.commit <= since else 0
    if not ended:
        yield from _added(reader, since, kinds, after)
    then = reader.back_to(since)
    for first in range(since + 1, reader.commit + 1, _COMMITS_AT_ONCE):
        last = min(first + _COMMITS_AT_ONCE - 1, reader.commit)
        if last < ended:
            continue
        places = reader.places("ledger/read/ended_between", since=since, first=first, last=last)
        claims = then.within(reader.beyond(after if first <= ended else None, places), kinds=kinds)
        while page := list(islice(claims, PAGE)):
            linked = _versions(reader, since, kinds, page)
            # One old claim is always paired with a new one, so that needs no comparing.
            unsure = {each for each in linked.values() if len(each.old) > 1 and each.new}
            paired = {each.old[0] for each in linked.values() if len(each.old) == 1 and each.new}
            paired.update(id for _, ids, _ in _pairs(reader, since, unsure, []) for id in ids)
            yield from (Change(outcome="retracted", before=c) for c in page if c.id not in paired)


def _added(reader: Reader, since: int, kinds: list[str], after: str | None) -> Iterator[Change]:
    stretches = reader.beyond(after, reader.everything(since))
    added = reader.within(stretches, kinds=kinds, statuses=["active"])
    while page := list(islice(added, PAGE)):
        heirs = [claim for claim in page if claim.supersedes or claim.restores]
        linked = set(_versions(reader, since, kinds, heirs).values())
        pairs = {id: (old, undone) for id, old, undone in _pairs(reader, since, linked, heirs)}
        for claim in page:
            old, undone = pairs.get(claim.id, ({}, False))
            if not old:
                yield Change(outcome="created", after=claim)
            elif not undone:
                for before in old.values():
                    yield Change(outcome="superseded", before=before, after=claim)


def _versions(
    reader: Reader, since: int, kinds: list[str], claims: list[Claim]
) -> dict[str, _Versions]:
    if not (ids := [claim.id for claim in claims]):
        return {}
    rows = reader.rows("ledger/read/versions_across", ids=ids, since=since, kinds=kinds)
    return {row["id"]: _Versions(tuple(sorted(row["old"])), tuple(row["new"])) for row in rows}


def _pairs(
    reader: Reader, since: int, linked: set[_Versions], known: list[Claim]
) -> Iterator[tuple[str, dict[str, Claim], bool]]:
    """Each new claim's id, the old claims that it stands for, and whether one has only come back.

    All linked versions are paired together, so the result is the same wherever a page starts.
    """
    claims = {claim.id: claim for claim in known}
    unknown = {id for each in linked for id in each.new} - claims.keys()
    claims |= {claim.id: claim for claim in reader.fetch(unknown)}
    earlier = reader.back_to(since).fetch({id for each in linked for id in each.old})
    claims |= {claim.id: claim for claim in earlier}
    for versions in linked:
        left = {id: claims[id] for id in versions.old}
        for new in versions.new:
            if undone := next((id for id in left if _same(left[id], claims[new])), None):
                yield new, {undone: left.pop(undone)}, True
            else:
                yield new, left, False
                left = {}


def _same(before: Claim, after: Claim) -> bool:
    """Whether a claim has only come back: the same content, source and schema."""
    return not before.erased and _gist(before) == _gist(after)


def _gist(claim: Claim) -> tuple[str, ...]:
    content = claim.model_dump(mode="json", include=set(Statement.model_fields))
    return canonical(content), claim.provenance.stored_name, claim.provenance.schema_version
