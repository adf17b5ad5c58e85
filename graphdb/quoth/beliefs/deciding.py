"""What all decisions share: their receipt, and how one is read back or withdrawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from quoth.ledger import (
    Attribution,
    ChangeSet,
    Needs,
    Note,
    Repository,
    Snapshot,
    enclosing,
    new_run_id,
    system_receipt,
)
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Provenance

SCHEMA = "quoth/belief/1"

_UNFIT = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def receipt(repo: Repository, prefix: str, agent: str | None, reason: str | None) -> Attribution:
    """The receipt of a decision: in the enclosing run, or else in a new one named by `prefix`."""
    Provenance(agent=agent, reason=reason)
    around = enclosing(repo.graph)
    run = around.run if around else new_run_id(prefix)
    return system_receipt(SCHEMA, run, agent or (around.agent if around else None), reason)


def is_name(text: str) -> bool:
    """Whether a decision can be about this name: it is one line, and short enough to index."""
    return len(text) <= limits.NAME and not _UNFIT.search(text)


def checked(name: str, what: str) -> str:
    """Refuse a name that is empty, too long or not one line. `what` begins the message."""
    expect(name, str, f"text for {what.lower()}")
    if not name.strip():
        raise InvalidInput(f"{what} is empty.")
    limits.check(what, len(name), limits.NAME)
    if not is_name(name):
        raise InvalidInput(f"{what}, {name[:80]!a}, must be one line of Unicode text.")
    return name


def decisions(snapshot: Snapshot, predicate: str) -> Iterator[Claim]:
    """The decisions of one sort that stand, oldest first."""
    return snapshot.claims(kind="system", predicate=predicate)


def attribution(claim: Claim) -> dict[str, Any]:
    """The fields of a `Decision`, from the system claim that records it."""
    by = claim.provenance
    return {
        "id": claim.id,
        "agent": by.agent,
        "reason": by.reason,
        "run": by.run,
        "commit": claim.commit,
        "recorded_at": claim.recorded_at,
    }


@dataclass(frozen=True)
class Withdraw:
    """Retract the decision that stands in a note's slot. Gives its id, or None if none stands."""

    note: Note

    def need(self, needs: Needs) -> None:
        self.note.need(needs)

    def plan(self, changes: ChangeSet) -> str | None:
        for claim in changes.state.slots.get(self.note.encoded.slot, ()):
            if claim.status == "active":
                changes.retract(claim, self.note.encoded.by, by_name=True)
                return claim.id
        return None
