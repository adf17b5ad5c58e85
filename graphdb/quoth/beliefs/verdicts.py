"""Finds the verdicts that reach claims and sources, by the rules in `judging.py`."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from quoth.beliefs.evidence import Evidence, Judgement, Pair, trace_lineage
from quoth.beliefs.forming import Forming
from quoth.beliefs.gathering import Gatherer, by_subject
from quoth.beliefs.grounds import Grounds
from quoth.beliefs.judging import reaching
from quoth.beliefs.names import Names
from quoth.beliefs.overlay import records_of
from quoth.beliefs.values import Belief
from quoth.beliefs.withdrawing import WrongVersion
from quoth.format.record import ranges
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, AnySnapshot, Reader, Snapshot, chosen_kinds, reader_of
from quoth.model.claim import Claim

_TOPICS_KEPT = 20_000


def marked(snapshot: AnySnapshot) -> AnySnapshot:
    """The same snapshot, but each claim that is read through it says whether it is `judged_wrong`.

    That takes one more statement and, in a graph that has verdicts, more for each page of claims.
    """
    reader = reader_of(snapshot)
    if reader.annotate:
        return snapshot

    @cache
    def verdicts_at(commit: int) -> VerdictFinder:
        return VerdictFinder(reader.back_to(commit))

    def mark(at: Reader, claims: list[Claim]) -> list[Claim]:
        found = verdicts_at(at.commit).reaching(claims)
        wrong = {id for id, judgement in found.items() if judgement.verdict == "wrong"}
        return [claim.model_copy(update={"judged_wrong": claim.id in wrong}) for claim in claims]

    return type(snapshot)(replace(reader, annotate=mark))


def verdicts(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each of these claims that a verdict reaches: the review's id, and the verdict."""
    reader = replace(reader_of(snapshot), annotate=None)
    judged, claims, found = VerdictFinder(reader), reader.fetch(ids), {}
    while page := list(islice(claims, PAGE)):
        found.update({id: (each.id, each.verdict) for id, each in judged.reaching(page).items()})
    return found


@forwarded
def corrections_among(snapshot: Snapshot, claims: Sequence[Claim]) -> set[str]:
    """The ids of those of these active claims that are people's corrections."""
    replacing = {claim.id: claim for claim in claims if claim.supersedes or claim.restores}
    topics = by_subject((claim.subject, claim.predicate) for claim in replacing.values())
    evidence, _ = Gatherer(reader_of(snapshot)).evidence(topics, chosen_kinds(None))
    trace_lineage(evidence)
    return {each.id for each in evidence if each.correction and each.id in replacing}


@forwarded
def judged_wrong(
    snapshot: Snapshot, *, after: str | None = None, limit: int | None = None
) -> Iterator[Claim]:
    """The active claims that a verdict keeps from being believed, oldest first.

    To page, give the last claim's id as `after`. It reads each subject that has a verdict.
    """
    reader = reader_of(marked(snapshot))
    start = reader.place_of(after) if after else -1
    places = {each.place for _, _, wrong in _judged(Gatherer(reader)) for each in wrong}
    return reader.within(ranges(each for each in places if each > start), limit=limit)


def withdrawn_texts(snapshot: Snapshot) -> list[WrongVersion]:
    """The versions of sources that are judged wrong, which search and extraction leave out."""
    withdrawals = records_of(reader_of(snapshot)).withdrawals
    return [version for name in sorted(withdrawals) for version in withdrawals[name].wrong]


def returning(snapshot: Snapshot, gone: Container[str]) -> Iterator[Belief]:
    """The beliefs that would come back if the verdicts and aliases in `gone` were erased."""
    gatherer, seen = Gatherer(reader_of(snapshot)), set[tuple[str, ...]]()
    for claims, names, wrong in _judged(gatherer):
        kept_out = {claim.id for claim in wrong}
        left = [
            replace(claim, judgements=[each for each in claim.judgements if each.id not in gone])
            for claim in claims
            if claim.id not in gone
        ]
        records = gatherer.records
        forming = Forming(left, names.without(gone), records.orders, records.withdrawals)
        lost = Grounds(gatherer).lost(left)
        for belief in (b for topic in sorted(forming.topics) for b in forming.beliefs(topic, lost)):
            if kept_out.issuperset(belief.claims) and belief.claims not in seen:
                seen.add(belief.claims)
                yield belief


def _judged(gatherer: Gatherer) -> Iterator[tuple[list[Evidence], Names, list[Evidence]]]:
    """Reads each subject and predicate that ever had a claim judged wrong, a page at a time.

    A page is all their claims, their aliases, and the active claims that are still judged wrong.
    """
    judged, seen = gatherer.records.judged_wrong(), set[Pair]()
    topics = iter(dict.fromkeys([*judged, *gatherer.linked(judged, seen, derived=False)]))
    while page := list(islice(topics, PAGE)):
        claims, names = gatherer.evidence(by_subject(page), chosen_kinds(None))
        trace_lineage(claims)
        wrong = {id for id, each in reaching(claims, names).items() if each.verdict == "wrong"}
        yield claims, names, [each for each in claims if each.ended is None and each.id in wrong]


class VerdictFinder:
    """Finds the verdicts that reach page after page of claims, reading each subject once."""

    def __init__(self, reader: Reader) -> None:
        self.gatherer = Gatherer(reader)
        self._read: tuple[frozenset[tuple[str, str]], dict[str, Judgement]] = (frozenset(), {})

    def reaching(self, claims: Sequence[Claim]) -> dict[str, Judgement]:
        claims = [claim for claim in claims if claim.kind != "system" and not claim.erased]
        if not claims or not self.gatherer.has_verdicts:
            return {}
        # Threads may share a snapshot, so what was read is replaced whole, and never changed.
        topics, found = self._read if len(self._read[0]) < _TOPICS_KEPT else (frozenset(), {})
        if new := {(claim.subject, claim.predicate) for claim in claims} - topics:
            evidence, names = self.gatherer.evidence(
                by_subject(new), chosen_kinds(None), active=False
            )
            trace_lineage(evidence)
            found = {**found, **reaching(evidence, names)}
            self._read = (topics | new, found)
        return {claim.id: found[claim.id] for claim in claims if claim.id in found}
