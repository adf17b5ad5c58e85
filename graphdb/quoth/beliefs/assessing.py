"""How a claim stands: which verdict reaches it, and whether it is believed."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from quoth.beliefs.evidence import Evidence, Judgement, Pair, trace_lineage
from quoth.beliefs.forming import Forming
from quoth.beliefs.gathering import Gatherer, by_subject
from quoth.beliefs.grounds import Grounds
from quoth.beliefs.judging import reaching
from quoth.beliefs.listing import beliefs_of
from quoth.beliefs.names import Names
from quoth.beliefs.overlay import records_of
from quoth.beliefs.records import REVIEW
from quoth.beliefs.values import Assessment, Belief, DecidedBy
from quoth.format.encoding import shown
from quoth.format.record import ranges
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, AnySnapshot, Reader, Snapshot, chosen_kinds, reader_of
from quoth.model.claim import Claim

_BECAUSE: dict[DecidedBy | None, str] = {
    "verdict": "a reviewer found it right",
    "correction": "it is a person's correction",
    "preference": "its source or extractor is preferred",
    "support": "it has more support",
    "confidence": "its confidence is higher",
    "recency": "it is newer",
}

_TOPICS_KEPT = 20_000


def marked(snapshot: AnySnapshot) -> AnySnapshot:
    """The same snapshot, but each claim that is read through it says whether it is `judged_wrong`.

    That takes one more statement and, in a graph that has verdicts, more for each page of claims.
    """
    reader = reader_of(snapshot)
    if reader.annotate:
        return snapshot

    @cache
    def verdicts_at(commit: int) -> _Verdicts:
        return _Verdicts(reader.back_to(commit))

    def mark(at: Reader, claims: list[Claim]) -> list[Claim]:
        found = verdicts_at(at.commit).reaching(claims)
        wrong = {id for id, judgement in found.items() if judgement.verdict == "wrong"}
        return [claim.model_copy(update={"judged_wrong": claim.id in wrong}) for claim in claims]

    return type(snapshot)(replace(reader, annotate=mark))


def verdicts(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each of these claims that a verdict reaches: the review's id, and the verdict."""
    reader = replace(reader_of(snapshot), annotate=None)
    judged, claims, found = _Verdicts(reader), reader.fetch(ids), {}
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


class WithdrawnText(NamedTuple):
    """One version of a source. `id` is the `source_id` on the receipts that cite it."""

    id: str
    name: str
    digest: str | None


def withdrawn_texts(snapshot: Snapshot) -> list[WithdrawnText]:
    """The versions of sources that are judged wrong, which search and extraction leave out."""
    withdrawals = records_of(reader_of(snapshot)).withdrawals
    return [
        WithdrawnText(id, name, digest)
        for name, withdrawal in sorted(withdrawals.items())
        for id, digest in withdrawal.wrong
    ]


def returning(snapshot: Snapshot, gone: Container[str]) -> Iterator[Belief]:
    """The beliefs that verdicts keep out, and would not if the records `gone` were erased."""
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
    """In pages: the claims around those ever found wrong, and the active ones that still are."""
    judged, seen = gatherer.records.judged_wrong(), set[Pair]()
    topics = iter(dict.fromkeys([*judged, *gatherer.linked(judged, seen, derived=False)]))
    while page := list(islice(topics, PAGE)):
        claims, names = gatherer.evidence(by_subject(page), chosen_kinds(None))
        trace_lineage(claims)
        wrong = {id for id, each in reaching(claims, names).items() if each.verdict == "wrong"}
        yield claims, names, [each for each in claims if each.ended is None and each.id in wrong]


@forwarded
def assess(snapshot: Snapshot, id: str) -> Assessment:
    """Whether a claim is believed and, if it is not, why."""
    reader = replace(reader_of(snapshot), annotate=None)
    claim, judged = reader.get(id), _Verdicts(reader)
    judgement = judged.reaching([claim]).get(claim.id)
    about = {"claim": claim.id, "verdict": judgement and judgement.id}
    standing = _standing(snapshot, claim, judgement, judged)
    if standing["reason"] != "withdrawn":
        standing["explanation"] = f"{standing['explanation']}{_source_verdict(reader, claim)}"
    return Assessment.model_validate({**about, **standing})


def _source_verdict(reader: Reader, claim: Claim) -> str:
    """A sentence on the latest verdict on the version of the source that the claim cites."""
    by = claim.provenance
    found = reader.rows(
        "review/reviews", id=None, source=by.stored_name, digest=by.source_digest or ""
    )
    for note in reader.held.notes("source", REVIEW) if reader.held else ():
        judged = {(source.name, source.digest or None) for source in note.about.sources}
        if (by.stored_name, by.source_digest) in judged:
            found.append({"reviewer": note.change.by.agent, "verdict": note.content["object"]})
    if not found:
        return ""
    last = found[-1]
    return f" The verdict of {last['reviewer']} on its source is {last['verdict']}."


def _standing(
    snapshot: Snapshot, claim: Claim, judgement: Judgement | None, judged: "_Verdicts"
) -> dict[str, object]:
    def no(reason: str, explanation: str, beliefs: Sequence[Belief] = ()) -> dict[str, object]:
        return {"believed": False, "reason": reason, "explanation": explanation, "beliefs": beliefs}

    if claim.erased or claim.status != "active":
        return no("ended", f"It was {'erased' if claim.erased else claim.status}.")
    if claim.kind == "system":
        return no("system", "It is one of quoth's own records, which give no beliefs.")
    if judgement and judgement.verdict == "wrong":
        review = snapshot.get(judgement.id)
        what = "it" if review.subject == claim.id else f"the same, in claim {review.subject},"
        return no("judged_wrong", f"{review.provenance.agent} found {what} wrong.")
    names = judged.gatherer.meanings([claim.subject])
    topic = (names.canonical(claim.subject, claim.provenance.stored_name), claim.predicate)
    found = list(beliefs_of(snapshot, [topic], kind=claim.kind))
    own = [belief for belief in found if claim.id in belief.claims]
    beaten = [each for each in found if any(claim.id in rival.claims for rival in each.rivals)]
    if not (own or beaten):
        return no(*_left_out(snapshot, claim, judged.gatherer))
    if not own:
        return no("outranked", f"{_winner(beaten[0])}.", beaten)
    others = own[0].support - 1
    agreeing = "other source or extractor agrees" if others == 1 else "others agree"
    explanation = (
        f"Nothing contradicts it, and {others} {agreeing}." if others else "Nothing contradicts it."
    )
    if beaten:
        explanation = f"That is for part of its period. For the rest, {_winner(beaten[0])}."
    elif own[0].rivals:
        rivals = ", ".join(shown(rival.object) for rival in own[0].rivals[:3])
        explanation = f"It beats {rivals}, because {_BECAUSE[own[0].decided_by]}."
    elif own[-1].valid_to and not claim.valid_to:
        explanation = "It holds until the next value begins."
    return {"believed": True, "reason": "believed", "explanation": explanation, "beliefs": own}


def _winner(belief: Belief) -> str:
    return f"{shown(belief.object)} is believed instead, because {_BECAUSE[belief.decided_by]}"


def _left_out(snapshot: Snapshot, claim: Claim, gatherer: Gatherer) -> tuple[str, str]:
    """Why an active claim that nobody found wrong takes no part in any belief."""
    records = gatherer.records
    claims, names = gatherer.evidence({claim.subject: [claim.predicate]}, [claim.kind])
    if verdict := Forming(claims, names, (), records.withdrawals).withdrawn.get(claim.id):
        reviewer, source = snapshot.get(verdict.id).provenance.agent, claim.provenance.source
        return "withdrawn", f"{reviewer} found its source, {shown(source)}, wrong."
    lost = Grounds(gatherer).lost(each for each in claims if each.id == claim.id)[claim.id]
    return "unfounded", (
        f"It was derived from claim {min(lost)}, whose saying is not believed. "
        f"Run rule {shown(claim.rule)} again."
    )


class _Verdicts:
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
