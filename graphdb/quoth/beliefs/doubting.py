"""Which of some active claims are not believed, for lists that show claims to a reader."""

from collections.abc import Iterable

from quoth.beliefs.assessing import assess
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import beliefs_of
from quoth.ledger import Snapshot, reader_of
from quoth.model.claim import Claim


def unbelieved(snapshot: Snapshot, claims: Iterable[Claim]) -> dict[str, str]:
    """For each active claim among these that supports no belief, a sentence that says why."""
    gatherer = Gatherer(reader_of(snapshot))
    active = (c for c in claims if c.status == "active" and c.kind != "system" and not c.erased)
    doubted = [claim for claim in active if _may_lose(claim, gatherer)]
    if not doubted:
        return {}
    held = beliefs_of(snapshot, gatherer.pairs_of(doubted), kind={claim.kind for claim in doubted})
    believed = {id for belief in held for id in belief.claims}
    return {c.id: assess(snapshot, c.id).explanation for c in doubted if c.id not in believed}


def _may_lose(claim: Claim, gatherer: Gatherer) -> bool:
    """Whether a rival, a verdict or a lost input could count against it.

    If not, the subject's other claims need not be read, and a hub can have very many.
    """
    if claim.derived_from or gatherer.has_verdicts:
        return True
    declared = (schema.predicate(claim.predicate) for schema in gatherer.schemas.values())
    return any(each and each.cardinality != "many" for each in declared)
