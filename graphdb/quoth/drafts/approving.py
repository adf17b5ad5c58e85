"""Closes a draft: applies exactly its steps to the graph, or throws them away.

Each commit of an approval holds a system claim with the draft's id and the commit's number among
them. No two commits can hold the same one, so an approval can be raced, and run again if killed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

from quoth.checks.running import Runner, compare
from quoth.drafts.listing import SCHEMA, Draft, closed_drafts, notes_on, open_draft
from quoth.drafts.obstacles import NotApprovable, Obstacle, failing, obstacles, refusal
from quoth.forwarding import forwarded
from quoth.ledger import (
    Attribution,
    ChangeSet,
    Describe,
    DraftHead,
    Held,
    Needs,
    Note,
    Operation,
    PlannedChange,
    Replay,
    Repository,
    Scope,
    Snapshot,
    Stale,
    Step,
    Watch,
    Writer,
    apply,
    discarding,
    enclosing,
    ended,
    new_run_id,
    not_draftable,
    shelf_of,
    system_receipt,
    writer_of,
)
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, NotFound
from quoth.model.limits import LISTED, RULE_SECONDS
from quoth.model.run import Run
from quoth.views.private import clear_draft, refresh_view


class _Overtaken(Conflict):
    """Another process has approved or rejected something meanwhile, so this one looks again."""


@forwarded
def approve_draft(
    repo: Repository,
    name: str,
    *,
    revision: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
    timeout: float = RULE_SECONDS,
    confined: bool = False,
) -> Draft:
    """Apply a draft to the graph, exactly as it stands. Revert the result's `run` to undo that.

    With `revision`, a draft that has changed since it was reviewed is refused. So is one that the
    graph has moved away from: that raises `NotApprovable`, with nothing written. If an approval is
    cut short, call it again. Approving what has been approved writes nothing.

    The saved checks are run again, and a draft that fails one is refused unless there is a
    `reason`. `confined` is as for `query`.
    """
    by, runner = _receipt(repo, "approve", agent, reason), Runner(None, timeout, confined)
    while True:
        if done := _closed_as(repo, name, revision, "approved"):
            return done
        try:
            head, held = open_draft(repo, name, revision)
            revision = head.revision
            _Approval(repo, head, held, by).finish(runner)
            refresh_view(repo)
        except (_Overtaken, NotFound, NotApprovable) as error:
            # What looks like an obstacle may be the work of another approval of the same draft.
            if not (isinstance(error, _Overtaken) or _closed_as(repo, name, revision, "approved")):
                raise


@forwarded
def reject_draft(
    repo: Repository,
    name: str,
    *,
    revision: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
) -> Draft:
    """Throw a draft away. The graph keeps only a system claim that says so."""
    by, writer = _receipt(repo, "reject", agent, reason), writer_of(repo)
    while not (done := _closed_as(repo, name, revision, "rejected")):
        head, _ = open_draft(repo, name, revision)
        if shelf_of(writer).close(head, by.run):
            try:
                writer.write([_Part(_note(by, head, 0, "rejected"))])
            except _Overtaken:
                if not _closed_as(repo, name, head.revision, "rejected"):
                    raise Conflict(
                        f"Draft {name} is approved, or partly so. If that was cut short, approve "
                        "it again. Then you can revert the approval's run."
                    ) from None
            revision = head.revision
    return done


def _receipt(repo: Repository, purpose: str, agent: str | None, reason: str | None) -> Attribution:
    if writer_of(repo).holder:
        raise not_draftable()
    around = enclosing(repo.graph)
    agent = agent or (around and around.agent) or None
    return system_receipt(SCHEMA, new_run_id(purpose), agent, (reason or "").strip() or None)


def _closed_as(repo: Repository, name: str, revision: str | None, status: str) -> Draft | None:
    """That revision or, with none, the last draft of a name that is not open, if it ended so."""
    shelf = shelf_of(writer_of(repo))
    if revision is None and shelf.heads(name):
        return None
    found = [each for each in closed_drafts(repo, name) if revision in (None, each.revision)]
    if not found or found[0].status != status:
        return None
    shelf.sweep(name)
    clear_draft(repo, name)
    return found[0]


def _note(
    by: Attribution, head: DraftHead, part: int, predicate: str, overruled: Sequence[str] = ()
) -> Note:
    fields = {name: getattr(head, name) for name in ("created", "superseded", "retracted")}
    fields |= {"draft": head.id, "revision": head.revision, "writers": list(head.writers)}
    fields["overruled"] = list(overruled) or None
    key = f"{head.id}/{part}"
    return Note(by, head.name, predicate, None, fields, mode="default", key=key, runs=[by.run])


@dataclass(frozen=True)
class _Part:
    """Writes the note of one commit, and refuses the commit if another has that note."""

    note: Note

    def need(self, needs: Needs) -> None:
        self.note.need(needs)

    def plan(self, changes: ChangeSet) -> None:
        if changes.state.slots.get(self.note.encoded.slot):
            raise _Overtaken("Another process is closing this draft.")
        self.note.plan(changes)


@dataclass(frozen=True)
class _AsChecked:
    """Refuses the commit if a load has written to these scopes after the commit `since`.

    After another approval it starts again, since two drafts may fail a check only together.
    """

    since: int
    scopes: set[Scope]

    def need(self, needs: Needs) -> None:
        needs.watch = Watch(self.since, "approval")

    def plan(self, changes: ChangeSet) -> None:
        if changes.state.approved_meanwhile:
            raise _Overtaken("Another draft was approved while this one was being checked.")
        for source, extractor in changes.state.loaded_meanwhile:
            if (source, extractor) in self.scopes:
                raise Stale(f"{source} has been loaded since the draft read it.")


class _Approval:
    def __init__(self, repo: Repository, head: DraftHead, held: Held, by: Attribution) -> None:
        self._repo, self._head, self._held = repo, head, held
        self._writer: Writer = writer_of(repo)
        self._now, self._is_closing = self._writer.now(), bool(head.closing)
        begun = self._parts_done()
        self._done, self._by, self._overruled = len(begun), by, list[str]()
        if begun:
            first = begun[-1].provenance
            self._by = replace(by, run=first.run, reason=by.reason or first.reason)
            self._overruled = begun[-1].fields.get("overruled", [])

    def finish(self, runner: Runner) -> None:
        head, shelf = self._head, shelf_of(self._writer)
        signer = writer_of(discarding(self._repo)).write([]).changes.agent
        if signer in head.writers:
            raise NotApprovable(
                f"The token {signer} wrote to draft {head.name}, so another must approve it."
            )
        if not self._done:
            if found := list(islice(obstacles(self._writer, self._now, self._held), LISTED)):
                self._refuse(refusal(head.name, found))
            self._check(runner)
        if not shelf.close(head, self._by.run):
            raise _Overtaken("The draft has changed.")
        self._is_closing = True
        try:
            apply(
                self._writer,
                _in_order(self._held),
                self._operations,
                self._count,
                planned_at=None if self._done else self._now.commit,
                skip=self._done,
            )
        except Stale as error:
            self._refuse(refusal(head.name, [Obstacle(cause=str(error))]))

    def _check(self, runner: Runner) -> None:
        before, after = Snapshot(self._now), Snapshot(replace(self._now, held=self._held))
        failed = [each for each in compare(before, after, runner, watches=False) if each.failed]
        if failed and not self._by.reason:
            self._refuse(failing(self._head.name, failed))
        self._overruled = [each.name for each in failed]

    def _count(self, *_: object) -> None:
        self._done += 1

    def _refuse(self, error: NotApprovable) -> None:
        if len(self._parts_done()) > self._done:
            raise _Overtaken("Another process is approving this draft.")
        # A draft that was found open may since have been closed by an approval that will succeed.
        if self._is_closing:
            shelf_of(self._writer).close(self._head, None)
        raise error

    def _parts_done(self) -> list[Claim]:
        """The note of each commit that an approval of this draft has made, the latest first."""
        notes = notes_on(self._repo, self._head.name, "approving")
        return [note for note in notes if note.fields["draft"] == self._head.id]

    def _operations(self, replay: Replay, part: int, is_last: bool) -> Sequence[Operation]:
        by, head = self._by, self._head
        operations: list[Operation] = [
            _Part(_note(by, head, part, "approved" if is_last else "approving", self._overruled))
        ]
        if not part:
            run = Run(
                id=by.run, name=f"approve {head.name}", agent=by.agent, started_at=datetime.now(UTC)
            )
            scopes = {(each["read"][0], each["read"][1]) for each in self._held.documents("read")}
            operations += [Describe(run), _AsChecked(self._now.commit, scopes)]
        # Once a part is in the graph there is no refusing. What others write meanwhile is followed
        # as a load would follow it, and what they decide stands.
        begun = part > 0
        operations.append(replace(replay, keeps_agents=True, insists=begun, skips_stale=begun))
        if is_last:
            operations += [*map(Describe, self._unfinished_runs()), Describe(ended(by.run, None))]
        return operations

    def _unfinished_runs(self) -> Iterator[Run]:
        notes = self._held.notes(None, "started", "ended")
        last = {note.content["subject"]: note.content["predicate"] for note in notes}
        return (Run(id=id, status="interrupted") for id in last if last[id] == "started")


def _in_order(held: Held) -> Iterator[Step]:
    """A draft's steps. What a source says after a person's correction must be in a later commit."""
    corrected: set[str] = set()
    for _, step in held.steps():
        if isinstance(step, PlannedChange) and not step.topics:
            if step.by_name:
                corrected.update([step.id, *step.ends])
            elif corrected.intersection(each.split()[0] for each in step.expected or ()):
                step.apart, corrected = True, set()
        yield step
