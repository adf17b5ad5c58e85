"""Works out the operations that undo what happened to one claim."""

from dataclasses import replace

from quoth.ledger.plan.encoding import Attribution, encode
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.operations import Operation, Restore, Retract
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.receipts import Attributor
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import AlreadySuperseded, Conflict, Erased
from quoth.model.provenance import Provenance


def _receipt(claim: Claim, attributor: Attributor, provenance: Provenance | None) -> Attribution:
    """The claim's own source, extractor and schema, under the run that reverts."""
    if claim.erased:
        raise Erased(f"Claim {claim.id} was erased, so it cannot be brought back.")
    given = provenance or Provenance()
    expect(given, Provenance, "a Provenance")
    mine = {"run": given.run, "agent": given.agent, "reason": given.reason}
    return attributor.attribute(claim.provenance.model_copy(update=mine))


def restoration(
    original: Claim, replaces: str | None, attributor: Attributor, provenance: Provenance | None
) -> Restore:
    by = _receipt(original, attributor, provenance)
    return Restore(original.id, encode(original.statement, by, attributor.catalog), replaces)


def retraction(claim: Claim, attributor: Attributor, provenance: Provenance | None) -> Retract:
    by = _receipt(claim, attributor, provenance)
    if provenance and provenance.source:
        by = replace(attributor.attribute(provenance, rules=by.rules), rules=by.rules)
    return Retract(claim.id, by)


def undo(
    reader: Reader, id: str, attributor: Attributor, provenance: Provenance | None
) -> list[Operation]:
    """See `Repository.revert`."""
    claim = reader.get(id)
    if claim.status == "retracted":
        return [restoration(claim, None, attributor, provenance)]
    if claim.superseded_by:
        return [_over_successor(reader, claim, attributor, provenance)]
    parts = list(reader.fetch(claim.supersedes))
    if len(parts) == 1:
        return [restoration(parts[0], claim.id, attributor, provenance)]
    ending = retraction(claim, attributor, provenance)
    # A load treats a retraction as a correction. This note tells it that this one is not.
    by = system_receipt("quoth/revert/1", ending.by.run, ending.by.agent)
    return [
        ending,
        Note(by, ending.by.run, "reverted", mode="event", claims=[claim.id]),
        *(restoration(part, None, attributor, provenance) for part in parts),
    ]


def _over_successor(
    reader: Reader, claim: Claim, attributor: Attributor, provenance: Provenance | None
) -> Restore:
    successor = reader.get(claim.superseded_by or "")
    if successor.restores in claim.supersedes:
        # Of two people who revert one claim, the second must not bring it back by accident.
        raise AlreadySuperseded(
            f"Claim {claim.id} was already reverted, by {successor.id}. "
            "To undo that, revert that one.",
            successor.id,
        )
    (current,) = reader.few("ledger/read/current", id=claim.id)
    if current.restores == claim.id and current.status == "active":
        raise Conflict(f"Claim {claim.id} was already brought back, as {current.id}.")
    if current.status == "active" and len(current.supersedes) > 1:
        raise Conflict(
            f"Claim {claim.id} was merged with others into {current.id}. "
            "Revert that one to bring back every part."
        )
    replaces = current.id if current.status == "active" else None
    return restoration(claim, replaces, attributor, provenance)
