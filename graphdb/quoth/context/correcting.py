"""Finds what a passage still says, though a person has corrected, retracted or rejected it."""

from collections.abc import Sequence

from quoth.beliefs import Belief, marked
from quoth.beliefs.evidence import comparable
from quoth.beliefs.listing import beliefs_of
from quoth.beliefs.surroundings import Surroundings
from quoth.context import wording
from quoth.context.reading import Piece, said_in
from quoth.ledger import Snapshot, reader_of
from quoth.model.claim import Claim
from quoth.query import recalling


def corrections(
    snapshot: Snapshot, surroundings: Surroundings, pieces: Sequence[Piece]
) -> dict[Piece, tuple[str, ...]]:
    """For each passage, a sentence for each such saying."""
    reader, gatherer = reader_of(marked(snapshot)), surroundings.gatherer
    said = dict(zip(pieces, said_in(reader, pieces), strict=True))
    doubted = {
        each.id
        for some in said.values()
        for each in some
        if gatherer.has_verdicts or not each.is_active
    }
    claims = (each for each in reader.fetch(sorted(doubted)) if not each.erased)
    notes = {
        claim.id: _note(snapshot, surroundings, claim)
        for claim in claims
        if claim.judged_wrong or claim.status != "active"
    }
    return {
        piece: tuple(dict.fromkeys(note for each in some if (note := notes.get(each.id))))
        for piece, some in said.items()
    }


def _note(snapshot: Snapshot, surroundings: Surroundings, old: Claim) -> str | None:
    """None if the saying is believed all the same: it was restored, or only a field was changed."""
    *_, newest = recalling.history(snapshot, old.id)
    versions = [old] if newest.erased else [old, newest]
    texts = [
        end for each in versions for end in (each.subject, each.object) if isinstance(end, str)
    ]
    names = surroundings.gatherer.meanings(texts)

    def meant(name: str) -> str:
        return names.canonical(name, old.provenance.stored_name)

    def says_the_same(belief: Belief) -> bool:
        object = meant(old.object) if belief.entity and isinstance(old.object, str) else old.object
        return comparable(belief.object) == comparable(object)

    topics = [(meant(each.subject), each.predicate) for each in versions]
    held = list(beliefs_of(snapshot, topics, valid_at=None))
    own = [each for each in held if (each.subject, each.predicate) == topics[0]]
    same = [each for each in own if says_the_same(each)]
    if any((each.valid_from, each.valid_to) == (old.valid_from, old.valid_to) for each in same):
        return None
    now = [each for each in held if _holds(each, snapshot)]
    if any(each in now for each in same):
        return None
    instead = (each for each in now if newest.id in each.claims or (each.single and each in own))
    return wording.correction(old, next(instead, None))


def _holds(belief: Belief, snapshot: Snapshot) -> bool:
    start, end, moment = belief.valid_from, belief.valid_to, snapshot.moment
    return (start is None or start <= moment) and (end is None or moment < end)
