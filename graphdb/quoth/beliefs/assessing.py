"""Says whether one claim is believed and, if it is not, why."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.beliefs.evidence import Judgement
from quoth.beliefs.forming import Forming
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.grounds import Grounds
from quoth.beliefs.listing import beliefs_of
from quoth.beliefs.records import REVIEW
from quoth.beliefs.values import Assessment, Belief, DecidedBy
from quoth.beliefs.verdicts import VerdictFinder
from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.claim import Claim

_BECAUSE: dict[DecidedBy | None, str] = {
    "verdict": "a reviewer found it right",
    "correction": "it is a person's correction",
    "preference": "its source or extractor is preferred",
    "support": "it has more support",
    "confidence": "its confidence is higher",
    "recency": "it is newer",
}


@forwarded
def assess(snapshot: Snapshot, id: str) -> Assessment:
    """Whether a claim is believed and, if it is not, why."""
    reader = replace(reader_of(snapshot), annotate=None)
    claim, judged = reader.get(id), VerdictFinder(reader)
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
    snapshot: Snapshot, claim: Claim, judgement: Judgement | None, judged: VerdictFinder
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
    found = list(beliefs_of(snapshot, judged.gatherer.pairs_of([claim]), kind=claim.kind))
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
