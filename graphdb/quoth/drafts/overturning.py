"""Finds the corrections, retractions and verdicts that a draft would go against."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from quoth.beliefs.comparing import Difference
from quoth.beliefs.evidence import Evidence, Judgement, Pair, comparable, trace_lineage
from quoth.beliefs.gathering import Gatherer, by_subject, spelled
from quoth.beliefs.judging import reaching
from quoth.beliefs.names import Names
from quoth.ledger import PAGE, Snapshot, chosen_kinds, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.limits import LISTED
from quoth.model.times import overlap

_Decision = Literal["correction", "retraction", "verdict"]


class Overturned(Frozen):
    """A decision that a draft would go against, who made it, and why.

    The `claim` is a correction, or was judged right, and would not be believed. Or it was retracted
    or judged wrong, and what it says would be believed.
    """

    decision: _Decision
    verdict: str | None = None
    claim: Claim
    by: str | None
    reason: str | None


class _Found(NamedTuple):
    """`record` is the claim that holds the decision's receipt."""

    decision: _Decision
    claim: str
    record: str


def overturned(before: Snapshot, differences: list[Difference]) -> tuple[list[Overturned], int]:
    """The first thousand decisions in `before` that these differences go against, and how many."""
    reader, remaining = reader_of(before), iter(differences)
    gatherer, found = Gatherer(reader), dict[str, _Found]()
    while page := {_pair(each): each for each in islice(remaining, 5 * PAGE)}:
        wanted = by_subject(page)
        names = gatherer.families(wanted)
        claims = gatherer.records.claims(
            spelled(wanted, names), chosen_kinds(None), None, active=True, ended=True
        )
        gatherer.name_objects(names, claims)
        trace_lineage(claims)
        judged, topics = reaching(claims, names), defaultdict(list)
        for claim in sorted(claims, key=lambda claim: claim.place):
            topics[names.canonical(claim.subject, claim.source), claim.predicate].append(claim)
        for pair, difference in page.items():
            ends = _dropped(difference, topics[pair], judged)
            returns = _returning(difference, topics[pair], judged, names)
            found |= {each.record: each for each in (*ends, *returns)}
    listed = list(islice(found.values(), LISTED))
    read = {claim.id: claim for claim in reader.fetch({id for it in listed for id in it[1:]})}
    return [_described(it.decision, read[it.claim], read[it.record]) for it in listed], len(found)


def _pair(difference: Difference) -> Pair:
    belief = (difference.lost or difference.gained)[0]
    return belief.subject, belief.predicate


def _dropped(
    difference: Difference, claims: list[Evidence], judged: dict[str, Judgement]
) -> Iterator[_Found]:
    """The decisions for what would be believed no more."""
    lost = {id for belief in difference.lost for id in belief.claims}
    lost -= {id for belief in difference.gained for id in belief.claims}
    for claim in (each for each in claims if each.id in lost):
        if claim.correction:
            yield _Found("correction", claim.id, claim.correction.id)
        if (verdict := judged.get(claim.id)) and verdict.verdict == "right":
            yield _Found("verdict", claim.id, verdict.id)


def _returning(
    difference: Difference, claims: list[Evidence], judged: dict[str, Judgement], names: Names
) -> Iterator[_Found]:
    """The decisions against what would be believed again, from whichever source."""
    heirs = {id: claim for claim in claims for id in claim.supersedes}
    by_object = defaultdict(list)
    for claim in claims:
        meant = names.canonical(claim.object, claim.source) if claim.entity else claim.object
        by_object[claim.kind, comparable(meant)].append(claim)
    had = {(belief.kind, comparable(belief.object)) for belief in difference.lost}
    for belief in difference.gained:
        said = belief.kind, comparable(belief.object)
        alike = [each for each in by_object[said] if said not in had and overlap(each, belief)]
        if not alike:
            continue
        # Only the last word on a saying counts: an earlier decision has been overturned already.
        last = alike[-1]
        if (verdict := judged.get(last.id)) and verdict.verdict == "wrong":
            yield _Found("verdict", last.id, verdict.id)
        elif last.ended_by_name and (heir := heirs.get(last.id)):
            yield _Found("correction", heir.id, heir.id)
        elif last.ended_by_name:
            yield _Found("retraction", last.id, last.id)


def _described(decision: _Decision, claim: Claim, record: Claim) -> Overturned:
    by = (decision == "retraction" and record.retracted_by) or record.provenance
    if decision == "verdict":
        verdict, note = record.object, record.fields.get("note")
        return Overturned(decision=decision, verdict=verdict, claim=claim, by=by.agent, reason=note)
    return Overturned(decision=decision, claim=claim, by=by.agent, reason=by.reason)
