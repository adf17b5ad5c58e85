"""Undoes a run by appending."""

from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace

from quoth.ledger import door
from quoth.ledger.load.tally import LISTED
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.operations import Restore, Retract
from quoth.ledger.plan.rules import shown
from quoth.ledger.plan.state import Needs
from quoth.ledger.receipts import Attributor
from quoth.ledger.repository import Repository
from quoth.ledger.revert import restoration, retraction
from quoth.ledger.runs import new_run_id, running
from quoth.ledger.writer import Writer
from quoth.model.base import Frozen
from quoth.model.claim import Change, Claim
from quoth.model.errors import Conflict, InvalidInput, NotFound
from quoth.model.provenance import Provenance
from quoth.model.run import SYSTEM_AGENT, Run
from quoth.undo.steps import RUN_PREFIX, Step, Undoing


class LeftAlone(Frozen):
    """A claim of the run that was not undone, and why."""

    claim: Claim
    reason: str


class Reversal(Frozen):
    """What reverting a run did. Revert `run` to undo it.

    `changes` and `left` hold the first thousand. In a change, `after` is the claim brought back as
    it was first recorded.
    """

    run: str | None
    reverted: str
    commit: int
    restored: int
    retracted: int
    left_alone: int
    dry_run: bool
    changes: tuple[Change, ...]
    left: tuple[LeftAlone, ...]


def revert_run(
    repo: Repository,
    run: str,
    *,
    agent: str | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Reversal:
    """Restore what a run and its children ended, and retract what they added. Later work stays.

    It works in bounded commits; if cut short, call it again. The revert is a run of quoth's own,
    which notes the `agent` that asked for it. `progress` is told how many claims are done.
    """
    writer = door.writer(repo)
    reader = writer.now()
    runs = reader.rows("read/run_ids:read/run_family", run=run)[0]["ids"]
    if not runs:
        raise NotFound(
            f"There is no run {shown(run)} in graph {repo.graph}. `quoth trace` lists the runs."
        )
    own = Run(
        id=new_run_id(RUN_PREFIX),
        name=f"revert {run}",
        agent=SYSTEM_AGENT,
        details={"asked_by": agent} if agent else {},
    )
    work = _Work(writer, Provenance(run=own.id, agent=SYSTEM_AGENT, reason=reason), dry_run)
    with nullcontext() if dry_run else running(writer, own):
        for steps in Undoing(reader, run, runs).batches():
            work.apply(steps)
            if progress:
                progress(work.counts.total())
    return Reversal(
        run=None if dry_run else own.id,
        reverted=run,
        commit=writer.now().commit,
        restored=work.counts["restored"],
        retracted=work.counts["retracted"],
        left_alone=work.counts["left"],
        dry_run=dry_run,
        changes=tuple(work.changes),
        left=tuple(work.left),
    )


@dataclass(frozen=True)
class _IfStillTrue:
    """An operation that gives way to a writer who got there first. It gives the reason, if so.

    `inputs` maps an input that has come back to its new id, for a derived claim to rest on.
    """

    operation: Restore | Retract
    inputs: dict[str, str]

    def need(self, needs: Needs) -> None:
        self.operation.need(needs)

    def plan(self, changes: ChangeSet) -> str | None:
        operation = self.operation
        if isinstance(operation, Restore) and operation.draft.inputs:
            known = changes.state.claims
            back = [(id, self.inputs.get(id, id)) for id in operation.draft.inputs]
            inputs = tuple(new if new in known else old for old, new in back)
            operation = replace(operation, draft=replace(operation.draft, inputs=inputs))
        try:
            operation.plan(changes)
        except (Conflict, InvalidInput) as error:
            return str(error)
        return None


class _Work:
    def __init__(self, writer: Writer, provenance: Provenance, dry_run: bool) -> None:
        self.writer, self.provenance, self.dry_run = writer, provenance, dry_run
        self.counts: Counter[str] = Counter()
        self.changes: list[Change] = []
        self.left: list[LeftAlone] = []
        self._ended: set[str] = set()

    def apply(self, steps: list[Step]) -> None:
        for step in steps:
            if step.reason:
                self._leave(step, step.reason)
        if not (steps := [step for step in steps if not step.reason]):
            return
        attributor = Attributor(self.writer)
        operations = [self._operation(step, attributor) for step in steps]
        inputs = self._returned_inputs(operations)
        batch = [_IfStillTrue(operation, inputs) for operation in operations]
        written = self.writer.write(
            [_Before(set(inputs.values()), self._ended), *batch], dry_run=self.dry_run
        )
        for step, refusal in zip(steps, written.results[1:], strict=True):
            if refusal:
                self._leave(step, refusal)
            else:
                self._count(step)

    def _operation(self, step: Step, attributor: Attributor) -> Restore | Retract:
        if step.restores is None:
            return retraction(step.claim, attributor, self.provenance)
        replaces = step.ends.id if step.ends else None
        return restoration(step.restores, replaces, attributor, self.provenance)

    def _returned_inputs(self, operations: list[Restore | Retract]) -> dict[str, str]:
        restores = [each for each in operations if isinstance(each, Restore)]
        wanted = {id for each in restores for id in each.draft.inputs}
        if not wanted:
            return {}
        earlier = self.writer.now().rows("read/undo_links", ids=list(wanted), runs=[])
        return {
            **{link["id"]: link["copy"] for link in earlier},
            **{each.original: each.draft.id for each in restores},
        }

    def _count(self, step: Step) -> None:
        self.counts["restored" if step.restores else "retracted"] += 1
        if self.dry_run and step.ends:
            self._ended.add(step.ends.id)
        if len(self.changes) < LISTED:
            outcome = ("superseded" if step.ends else "created") if step.restores else "retracted"
            change = {"outcome": outcome, "before": step.ends, "after": step.restores}
            self.changes.append(Change.model_validate(change))

    def _leave(self, step: Step, reason: str) -> None:
        self.counts["left"] += 1
        if len(self.left) < LISTED:
            self.left.append(LeftAlone(claim=step.ends or step.claim, reason=reason))


@dataclass(frozen=True)
class _Before:
    """Reads the inputs that have come back, and ends what a dry run has ended so far."""

    inputs: set[str]
    ended: set[str]

    def need(self, needs: Needs) -> None:
        needs.ids.update(self.inputs)

    def plan(self, changes: ChangeSet) -> None:
        for claim in changes.state.claims.values():
            if claim.id in self.ended:
                claim.status = "retracted"
