"""Undoes a run by appending."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from quoth.beliefs.deciding import SCHEMA
from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import (
    Attributor,
    ChangeSet,
    Needs,
    Repository,
    Restore,
    Retract,
    Writer,
    discarding,
    new_run_id,
    not_draftable,
    restoration,
    retraction,
    running,
    system_receipt,
    writer_of,
)
from quoth.model.base import Frozen
from quoth.model.claim import Change, Claim
from quoth.model.errors import Conflict, InvalidInput, NotFound
from quoth.model.limits import LISTED, NAME
from quoth.model.provenance import Provenance
from quoth.model.run import SYSTEM_AGENT, Run
from quoth.places import stored_name
from quoth.undo.decisions import carry_out, decision_steps
from quoth.undo.steps import RUN_PREFIX, Remedy, Undoing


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


@forwarded
def revert_run(
    repo: Repository,
    run: str,
    *,
    source: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Reversal:
    """Restore what a run and its children ended, and retract what they added. Later work stays.

    Its aliases and preferences are withdrawn too, but its verdicts are left alone. With `source`,
    only what it did to that source's claims is undone.
    It works in bounded commits; if cut short, call it again. The revert is a run of quoth's own,
    which notes the `agent` that asked for it. `progress` is told how many claims are done.
    """
    if repo.now().draft:
        raise not_draftable()
    repo = discarding(repo) if dry_run else repo
    writer = writer_of(repo)
    reader = writer.now()
    runs = reader.rows("trace/ids:trace/family", run=run)[0]["ids"]
    if not runs:
        raise NotFound(
            f"There is no run {shown(run)} in graph {repo.graph}. `quoth trace` lists the runs."
        )
    own = Run(
        id=new_run_id(RUN_PREFIX),
        name=f"revert {run}" if source is None else f"undo {source} in {run}"[:NAME],
        agent=SYSTEM_AGENT,
        details={"asked_by": agent} if agent else {},
    )
    work = _Work(writer, Provenance(run=own.id, agent=SYSTEM_AGENT, reason=reason))
    with running(writer, own):
        for remedies in Undoing(
            reader, run, runs, source and stored_name(reader, source)
        ).batches():
            work.apply(remedies)
            if progress:
                progress(work.counts.total())
        by = system_receipt(SCHEMA, own.id, reason=reason)
        for step in () if source else carry_out(repo, decision_steps(reader, run, runs), by):
            work.tally(step)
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
        if isinstance(self.operation, Restore):
            needs.ids.update(self.inputs.get(id, id) for id in self.operation.encoded.inputs)

    def plan(self, changes: ChangeSet) -> str | None:
        operation = self.operation
        if isinstance(operation, Restore) and operation.encoded.inputs:
            known = changes.state.claims
            back = [(id, self.inputs.get(id, id)) for id in operation.encoded.inputs]
            inputs = tuple(new if new in known else old for old, new in back)
            operation = replace(operation, encoded=replace(operation.encoded, inputs=inputs))
        try:
            operation.plan(changes)
        except (Conflict, InvalidInput) as error:
            return str(error)
        return None


class _Work:
    def __init__(self, writer: Writer, provenance: Provenance) -> None:
        self.writer, self.provenance = writer, provenance
        self.counts: Counter[str] = Counter()
        self.changes: list[Change] = []
        self.left: list[LeftAlone] = []

    def apply(self, remedies: list[Remedy]) -> None:
        for remedy in remedies:
            if remedy.reason:
                self._leave(remedy, remedy.reason)
        if not (remedies := [remedy for remedy in remedies if not remedy.reason]):
            return
        attributor = Attributor(self.writer)
        operations = [self._operation(remedy, attributor) for remedy in remedies]
        inputs = self._returned_inputs(operations)
        batch = [_IfStillTrue(operation, inputs) for operation in operations]
        written = self.writer.write(batch)
        for remedy, refusal in zip(remedies, written.results, strict=True):
            if refusal:
                self._leave(remedy, refusal)
            else:
                self._count(remedy)

    def tally(self, step: Remedy) -> None:
        """Count a step that was carried out elsewhere, or was not for its `reason`."""
        if step.reason:
            self._leave(step, step.reason)
        else:
            self._count(step)

    def _operation(self, remedy: Remedy, attributor: Attributor) -> Restore | Retract:
        if remedy.restores is None:
            return retraction(remedy.claim, attributor, self.provenance)
        replaces = remedy.ends.id if remedy.ends else None
        return restoration(remedy.restores, replaces, attributor, self.provenance)

    def _returned_inputs(self, operations: list[Restore | Retract]) -> dict[str, str]:
        restores = [each for each in operations if isinstance(each, Restore)]
        wanted = {id for each in restores for id in each.encoded.inputs}
        if not wanted:
            return {}
        earlier = self.writer.now().rows("undo/links", ids=list(wanted), runs=[], commits=[])
        return {
            **{link["id"]: link["copy"] for link in earlier},
            **{each.original: each.encoded.id for each in restores},
        }

    def _count(self, remedy: Remedy) -> None:
        self.counts["restored" if remedy.restores else "retracted"] += 1
        if len(self.changes) < LISTED:
            outcome = (
                ("superseded" if remedy.ends else "created") if remedy.restores else "retracted"
            )
            change = {"outcome": outcome, "before": remedy.ends, "after": remedy.restores}
            self.changes.append(Change.model_validate(change))

    def _leave(self, remedy: Remedy, reason: str) -> None:
        self.counts["left"] += 1
        if len(self.left) < LISTED:
            self.left.append(LeftAlone(claim=remedy.ends or remedy.claim, reason=reason))
