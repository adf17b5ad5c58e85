"""Finds the rows whose own claims compete, and which only a verdict or a preference settled.

A row lists no losing claim, so it seldom needs a decision. It does where it shows the periods of
two rivals, or a field on which two sources of one link differ. Its claims alone could then rank
otherwise, so it is not complete.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from math import inf

from quoth.beliefs import Belief
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import beliefs_of
from quoth.ledger import Snapshot
from quoth.model.claim import Claim
from quoth.views.language.reads import Reads
from quoth.views.language.tree import Question
from quoth.views.questions.answers import Answer, Relationship, values_in


def decided_rows(question: Question, answer: Answer, gatherer: Gatherer) -> set[int]:
    """The indexes of those rows. The answer must have its `receipts`."""
    if not (gatherer.has_verdicts or gatherer.records.orders):
        return set()
    names = gatherer.meanings(claim.subject for claim in answer.receipts.values())
    crowded: dict[tuple[int, str, str], list[Claim]] = defaultdict(list)
    for index, ids in enumerate(answer.claims):
        for claim in (answer.receipts[id] for id in ids):
            subject = names.canonical(claim.subject, claim.provenance.stored_name)
            crowded[index, subject, claim.predicate].append(claim)
    crowded = {key: claims for key, claims in crowded.items() if _may_compete(claims)}
    held: dict[tuple[str, str], list[Belief]] = defaultdict(list)
    for belief in beliefs_of(Snapshot(gatherer.reader), (key[1:] for key in crowded), kind=None):
        held[belief.subject, belief.predicate].append(belief)
    reads = Reads(question.root)

    def shows(index: int, field: str) -> bool:
        return reads.anywhere(field) or any(
            isinstance(each, Relationship) for each in values_in(answer.rows[index])
        )

    return {
        index
        for (index, subject, predicate), claims in crowded.items()
        if any(_decided(each, claims, partial(shows, index)) for each in held[subject, predicate])
    }


def _may_compete(claims: list[Claim]) -> bool:
    said = [(claim.fields, claim.valid_from, claim.valid_to) for claim in claims]
    return any(each != said[0] for each in said)


def _decided(belief: Belief, listed: list[Claim], shows: Callable[[str], bool]) -> bool:
    own = [claim for claim in listed if claim.id in belief.claims]
    if not own:
        return False
    rivals = {id for rival in belief.rivals for id in rival.claims}
    if belief.decision and any(claim.id in rivals for claim in listed):
        return True
    fields = max(own, key=lambda claim: (_confidence(claim), claim.commit)).fields
    return any(
        fields.get(name) != belief.fields.get(name) and shows(name)
        for name in fields | belief.fields
    )


def _confidence(claim: Claim) -> float:
    confidence = claim.fields.get("confidence")
    return confidence if isinstance(confidence, int | float) else -inf
