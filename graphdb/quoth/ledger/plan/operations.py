"""The writes that a commit is made of. Each says what it must read, and then plans itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from quoth.format import slots
from quoth.format.encoding import shown
from quoth.format.rules import Rules
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.changes import ChangeSet, require_active
from quoth.ledger.plan.encoding import Attribution, Encoded
from quoth.ledger.plan.planner import Mention, Ruling, plan_slot
from quoth.ledger.plan.respelling import RespelledSlot, Respeller
from quoth.ledger.plan.state import Needs, StoredClaim
from quoth.model import errors


class Operation(Protocol):
    """`plan` may be called again after a failure, so it changes nothing but the change set."""

    def need(self, needs: Needs) -> None: ...

    def plan(self, changes: ChangeSet) -> Any: ...


def says_the_same(claim: StoredClaim, encoded: Encoded) -> bool:
    """Whether they have one content, kind and schema version. Status and links do not count."""
    theirs = (claim.fingerprint or "")[: slots.FINGERPRINT], claim.kind, claim.schema
    return theirs == (encoded.fingerprint, encoded.kind, encoded.by.rules.version)


def namesake(changes: ChangeSet, encoded: Encoded) -> StoredClaim | None:
    """The claim that has this statement's name already. One that says something else is an edit."""
    known = changes.state.names.get(encoded.content.get("name", ""))
    if known is None:
        return None
    if not says_the_same(known, encoded):
        raise errors.EditInPlace(
            f"{shown(known.name)} is already the name of claim {known.id}, with other content or "
            "another schema version. A claim is never edited: give the new content a new id, "
            "and say that it supersedes the old one."
        )
    return known


def carry_out(changes: ChangeSet, encoded: Encoded, ruling: Ruling, **links: Any) -> StoredClaim:
    """Carry out the planner's ruling, and return the claim that now stands for the statement."""
    if ruling.outcome == "created":
        return changes.create(encoded, restores=ruling.claim, in_slot=True, **links)
    assert ruling.claim is not None
    if ruling.outcome == "superseded":
        restores = ruling.claim if ruling.respells else None
        return changes.create(
            encoded, supersedes=[ruling.claim], restores=restores, in_slot=True, **links
        )
    return ruling.claim


def users_claim(changes: ChangeSet, reference: str) -> StoredClaim:
    claim = changes.state.find(reference)
    if claim.kind == "system":
        raise errors.InvalidInput(f"Claim {claim.id} is a system claim: only quoth ends those.")
    return claim


@dataclass(frozen=True)
class Define:
    rules: Rules

    def need(self, needs: Needs) -> None:
        needs.schemas.append(self.rules)

    def plan(self, changes: ChangeSet) -> None:
        changes.define(self.rules)


@dataclass(frozen=True)
class RecordInSlot:
    """Record a statement in its slot. Gives the id of the claim that stands for it."""

    encoded: Encoded
    catalog: Catalog

    def need(self, needs: Needs) -> None:
        needs.statement(self.encoded, slot=True)
        Respeller(self.catalog).need(self.encoded, needs)

    def plan(self, changes: ChangeSet) -> str:
        encoded, state = self.encoded, changes.state
        claim = namesake(changes, encoded)
        if claim is None or claim.status != "active":
            mention = Mention(changes.fingerprint(encoded), encoded.by.rules.version)
            slot = RespelledSlot(state, [encoded], Respeller(self.catalog))
            plan = slot.resolved(plan_slot([mention], slot.claims, state.catalog.follows))
            claim = carry_out(changes, encoded, plan.rulings[0])
            if plan.rulings[0].outcome == "outdated":
                raise errors.Outdated(
                    f"Claim {claim.id} holds this slot under schema {claim.schema}, which follows "
                    f"{mention.schema}. Record under {claim.schema}, or supersede it by its id."
                )
            for old in plan.retract:
                changes.retract(old, encoded.by, by_name=False)
        state.pending[encoded.id] = claim
        return claim.id


@dataclass(frozen=True)
class Supersede:
    """Replace the named claims with one new claim. Gives its id."""

    references: Sequence[str]
    encoded: Encoded

    def need(self, needs: Needs) -> None:
        needs.statement(self.encoded, slot=False)
        for reference in self.references:
            needs.claim(reference)

    def plan(self, changes: ChangeSet) -> str:
        found = (users_claim(changes, reference) for reference in self.references)
        old = {claim.id: claim for claim in found}
        for claim in old.values():
            require_active(claim)
        known = namesake(changes, self.encoded)
        if known and known.status == "active" and known.id not in old:
            raise errors.EditInPlace(
                f"{shown(known.name)} is already the name of claim {known.id}. Choose another."
            )
        return changes.create(self.encoded, supersedes=list(old.values()), by_name=True).id


@dataclass(frozen=True)
class Retract:
    """End the named claim. With `own_schema`, the receipt is under the claim's schema version."""

    reference: str
    by: Attribution
    own_schema: bool = False

    def need(self, needs: Needs) -> None:
        needs.claim(self.reference)
        needs.receipt(self.by)

    def plan(self, changes: ChangeSet) -> str:
        claim, by = users_claim(changes, self.reference), self.by
        if self.own_schema:
            by = replace(by, rules=changes.state.catalog.rules[claim.schema])
        changes.retract(claim, by, by_name=True)
        return claim.id


@dataclass(frozen=True)
class Restore:
    """Bring back the ended claim `original`, in place of the claim `replaces`. Gives its new id."""

    original: str
    encoded: Encoded
    replaces: str | None = None

    def need(self, needs: Needs) -> None:
        needs.statement(self.encoded, slot=self.replaces is None)
        needs.ids.update(filter(None, [self.original, self.replaces]))

    def plan(self, changes: ChangeSet) -> str:
        state = changes.state
        original = users_claim(changes, self.original)
        if original.fingerprint is None:
            raise errors.Erased(f"Claim {original.id} was erased, so it cannot be brought back.")
        replaced = [state.find(self.replaces)] if self.replaces else []
        if not replaced:
            self._refuse_double(changes, original)
        return changes.create(self.encoded, supersedes=replaced, restores=original, by_name=True).id

    def _refuse_double(self, changes: ChangeSet, original: StoredClaim) -> None:
        for rival in changes.state.slots.get(self.encoded.slot, ()):
            if rival.status != "active":
                continue
            if original.restored_by and (rival.fingerprint or "").startswith(
                self.encoded.fingerprint
            ):
                raise errors.Conflict(
                    f"Claim {original.id} was already brought back, as {rival.id}."
                )
            if self.encoded.single:
                raise errors.Conflict(
                    f"Claim {rival.id} has taken the place of {original.id}. "
                    "Retract or supersede that one."
                )
