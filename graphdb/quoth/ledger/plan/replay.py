"""The operation that makes planned changes, if the graph is still as they expected."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from quoth.format.encoding import shown
from quoth.format.rules import Rules
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.encoding import Encoded
from quoth.ledger.plan.notes import need_note, plan_note
from quoth.ledger.plan.operations import carry_out
from quoth.ledger.plan.planned import PlannedChange, Step, slot_state
from quoth.ledger.plan.planner import Mention, plan_slot
from quoth.ledger.plan.runs import Describe
from quoth.ledger.plan.state import Needs
from quoth.model.errors import Conflict, QuothError
from quoth.model.provenance import Source
from quoth.model.run import Run


class Stale(Conflict):
    """The graph has changed under a planned change."""


class HeadMoved(Stale):
    """Someone has committed since the changes were planned, so their slots must be read."""


@dataclass
class Replayed:
    """`stale` gives the cause for each step that was left out, by its index.

    `places` pairs the row that a change came from with the place of its claim. `recounted` is what
    to add to the planned counts, for the changes that were decided anew.
    """

    stale: dict[int, str] = field(default_factory=dict)
    places: list[tuple[int, int]] = field(default_factory=list)
    recounted: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Replay:
    """Raises `Stale` at the first step that no longer fits, unless it `skips_stale` ones.

    If the head is still the commit `unmoved`, no slot can have changed, and none is read. A load
    `insists`: where another writer has only recorded in a slot, its row is recorded after that.
    An approval `keeps_agents`: the receipts are not its approver's.
    """

    steps: Sequence[Step]
    unmoved: int | None = None
    insists: bool = False
    skips_stale: bool = False
    keeps_agents: bool = False

    def need(self, needs: Needs) -> None:
        for step in self.steps:
            if isinstance(step, PlannedChange):
                self._need_change(step, needs)
            elif isinstance(step, Rules):
                needs.schemas.append(step)
            elif isinstance(step, Source):
                needs.source(step)
            elif isinstance(step, Run):
                Describe(step).need(needs)

    def _need_change(self, change: PlannedChange, needs: Needs) -> None:
        if change.statement is None:
            needs.receipt(change.by)
        elif change.topics:
            need_note(needs, change.statement, change.topics)
            return
        else:
            is_checked = change.expected is not None and self.unmoved is None
            needs.statement(change.statement, slot=is_checked)
        needs.ids.update(change.ends)
        if change.restores:
            needs.ids.add(change.restores)

    def plan(self, changes: ChangeSet) -> Replayed:
        if self.unmoved not in (None, changes.number - 1):
            raise HeadMoved("The graph has a new commit.")
        done = Replayed()
        agent = changes.agent
        changes.agent = None if self.keeps_agents else agent
        for index, step in enumerate(self.steps):
            try:
                self._step(step, changes, done)
            except QuothError as error:
                if not self.skips_stale:
                    raise Stale(str(error)) from error
                done.stale[index] = str(error)
        changes.agent = agent
        return done

    def _step(self, step: Step, changes: ChangeSet, done: Replayed) -> None:
        if isinstance(step, PlannedChange):
            if step.statement is None:
                self._retract(step, changes, done)
            elif step.topics:
                plan_note(changes, step.statement, step.topics)
            else:
                self._create(step, step.statement, changes, done)
        elif isinstance(step, Rules):
            changes.define(step)
        elif isinstance(step, Source):
            changes.source(step)
        elif isinstance(step, Run):
            Describe(step).plan(changes)
        else:
            changes.steps.append(step)

    def _retract(self, change: PlannedChange, changes: ChangeSet, done: Replayed) -> None:
        claim = changes.state.find(change.id)
        if claim.status == "active":
            changes.retract(claim, change.by, by_name=change.by_name)
            changes.last_change.apart = change.apart
        elif self.insists:
            done.recounted["retracted"] -= 1
        else:
            raise Stale(f"Claim {claim.id}, which is to be retracted, has been {claim.status}.")

    def _create(
        self, change: PlannedChange, statement: Encoded, changes: ChangeSet, done: Replayed
    ) -> None:
        state, in_slot = changes.state, change.expected is not None
        namesake = state.names.get(statement.content.get("name", ""))
        if namesake and namesake.status == "active" and namesake.id not in change.ends:
            raise Stale(f"The name {shown(namesake.name)} has been given to claim {namesake.id}.")
        if in_slot and self.unmoved is None:
            found = slot_state(state.slots.get(statement.slot, ()))
            if found != change.expected:
                return self._after_others(change, statement, changes, done)
        claim = changes.create(
            statement,
            supersedes=[state.find(id) for id in change.ends],
            restores=state.find(change.restores) if change.restores else None,
            by_name=change.by_name,
            in_slot=in_slot,
        )
        changes.last_change.apart = change.apart
        if change.row:
            done.places.append((change.row, claim.place))
        return None

    def _after_others(
        self, change: PlannedChange, statement: Encoded, changes: ChangeSet, done: Replayed
    ) -> None:
        """Decide a change anew, if what has happened in its slot was no person's decision."""
        stored = changes.state.slots.get(statement.slot, [])
        left_alone = set(change.expected or ()).difference(change.ends)
        rivals = [claim for claim in stored if claim.id not in left_alone]
        if (
            not self.insists
            or change.restores in change.ends
            or any(claim.made_by_name or claim.ended_by_name for claim in stored)
        ):
            said = statement.content
            raise Stale(f"The slot of {shown(said['subject'])} {shown(said['predicate'])} changed.")
        mention = Mention(changes.fingerprint(statement), statement.by.rules.version)
        plan = plan_slot([mention], rivals, changes.state.catalog.follows)
        carry_out(changes, statement, plan.rulings[0])
        for claim in plan.retract:
            changes.retract(claim, statement.by, by_name=False)
        done.recounted.update({plan.rulings[0].outcome: 1, "retracted": len(plan.retract)})
        done.recounted[change.outcome] -= 1
