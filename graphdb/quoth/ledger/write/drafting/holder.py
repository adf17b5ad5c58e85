"""Takes a writer's changes into a draft."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from quoth.format.built_in import SYSTEM_SOURCE
from quoth.ledger.held.steps import Held
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.operations import Define, Operation, Restore
from quoth.ledger.plan.planned import PlannedChange, Scope, Step, slot_state, users_changes
from quoth.ledger.plan.replay import Replay
from quoth.ledger.plan.state import Needs
from quoth.ledger.write.commit import Job, Written, needs_of
from quoth.ledger.write.drafting.shelf import Shelf
from quoth.ledger.write.drafting.staleness import pages_of, stale_steps
from quoth.ledger.write.writer import Holder, Writer
from quoth.model.errors import Busy, Conflict, InvalidInput
from quoth.model.names import draft_name
from quoth.model.schema import BUILT_IN

_BOOKKEEPING = ("run", "step", "load", "extract", "place", "table", "authority", "idempotency")
"""The system claims that go with loads and runs, by the middle part of their schema's name."""

_MEMORY = "memory/"
"""The schemas that an agent's first record defines. Like inferred ones, they go with the claims."""


def shelf_of(writer: Writer) -> Shelf:
    return Shelf(writer.database, writer.graph, writer.timeout)


class DraftHolder(Holder):
    """A write first takes out the stale changes that it is about to plan anew, and no others."""

    def __init__(self, writer: Writer, name: str) -> None:
        self.name, self._shelf = draft_name(name), shelf_of(writer)

    def held(self) -> Held:
        return self._shelf.read(self.name)

    def prepare(self, writer: Writer, scopes: Collection[Scope]) -> None:
        held = self.held()
        own = held.changes("source", {source for source, _ in scopes})
        # An extraction comes here for every few documents, so first only their steps are tried.
        steps: list[Step] = [*held.schemas(), *(each.change for each in own)]
        if own and any(stale_steps(writer, enumerate(steps))):
            self._take_out_stale(writer, lambda it: (it.by.source.name, it.by.extractor) in scopes)

    def take(self, writer: Writer, job: Job) -> Written:
        if job.at:
            raise not_datable()
        if moved := self._moved_slots(writer, job):
            self._take_out_stale(
                writer, lambda it: bool(it.statement and it.statement.slot in moved)
            )
        for held in self._tries(writer):
            assert held.draft
            written = writer.plan(job.operations, held)
            changes = written.changes
            _refuse_decisions(job.operations, changes)
            page = held.page_of(changes)
            if not page or self._shelf.add(held.draft, page, written.commit, changes.agent):
                return written
        raise AssertionError

    def _tries(self, writer: Writer) -> Iterator[Held]:
        """The draft as it stands, again and again, for a writer that others may overtake."""
        deadline = time.monotonic() + writer.timeout
        for tries in count():
            held = self.held()
            if held.draft and held.draft.closing:
                raise Conflict(
                    f"Draft {self.name} is being approved or rejected, so it takes no writes. "
                    "If that was cut short, run the same command again."
                )
            if tries > 1 and time.monotonic() > deadline:
                raise Busy(f"Others kept writing to draft {self.name}. Try again.")
            yield held

    def _moved_slots(self, writer: Writer, job: Job) -> set[str]:
        """Those of a write's slots that the draft has changed, and the graph too since."""
        plain = [each for each in job.operations if not isinstance(each, Replay)]
        slots = needs_of(writer.graph, [Job(plain)]).slots
        earlier = users_changes(each.change for each in self.held().changes("slot", slots))
        first = {it.statement.slot: it.expected for it in reversed(list(earlier)) if it.statement}
        if not first:
            return set()
        found = writer.plan([_ReadSlots({slot: slots[slot] for slot in first})]).changes.state.slots
        return {slot for slot in first if slot_state(found.get(slot, ())) != first[slot]}

    def _take_out_stale(self, writer: Writer, is_renewed: Callable[[PlannedChange], bool]) -> None:
        for held in self._tries(writer):
            assert held.draft
            commit = writer.own.now().commit
            gone = {
                at
                for at, step, _ in stale_steps(writer, held.steps())
                if not isinstance(step, PlannedChange) or step.topics or is_renewed(step)
            }
            rest = (each for each in held.steps() if each[0] not in gone)
            if not gone or self._shelf.rewrite(held.draft, pages_of(rest), commit):
                return


@dataclass(frozen=True)
class _ReadSlots:
    slots: dict[str, str | None]

    def need(self, needs: Needs) -> None:
        needs.slots.update(self.slots)

    def plan(self, changes: ChangeSet) -> None:
        pass


def _refuse_decisions(operations: Sequence[Operation], changes: ChangeSet) -> None:
    """A verdict may go only with the change that ends its claim."""
    ended = {id for change in users_changes(changes.steps) for id in change.ends}
    is_refused = bool(changes.erases) or any(
        isinstance(it, Restore)
        or (isinstance(it, Define) and not it.rules.version.startswith(_MEMORY))
        for it in operations
    )
    for step in changes.steps:
        if isinstance(step, PlannedChange) and step.by.source.name == SYSTEM_SOURCE:
            sort = step.by.rules.version.removeprefix(BUILT_IN).partition("/")[0]
            is_verdict = step.topics and sort == "review" and ended.intersection(step.topics.claims)
            is_own = step.by.rules.version.startswith(BUILT_IN)
            is_refused |= is_own and not (is_verdict or sort in _BOOKKEEPING)
    if is_refused:
        raise not_draftable()


def not_datable() -> InvalidInput:
    return InvalidInput("A draft's changes are dated when it is approved. Leave out --at.")


def not_draftable() -> InvalidInput:
    return InvalidInput(
        "A draft holds loads, extractions, derivations, records, supersessions and retractions. "
        "Define schemas, revert and decide in the graph itself, without the draft."
    )
