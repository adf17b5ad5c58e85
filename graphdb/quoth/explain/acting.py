"""Lets an executor tell that it has already acted."""

from quoth.format.slots import FINGERPRINT
from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, reader_of
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput


@forwarded
def attempts(snapshot: Snapshot, intent: str) -> list[Claim]:
    """The effects that have tried to carry out an intent, oldest first. With none, nobody has.

    Every version of the intent counts, and so does an equal one that was withdrawn, so running the
    rules again does not make a request look new. `derived_from` tells which version an effect
    acted on. An effect that was corrected or retracted is listed too, with its status.
    """
    reader = reader_of(snapshot)
    claim = reader.get(intent)
    if claim.kind != "intent":
        raise InvalidInput(f"Only an intent is acted on. Claim {claim.id} is of kind {claim.kind}.")
    return list(reader.select("explain/attempts", id=claim.id, fingerprint=FINGERPRINT))
