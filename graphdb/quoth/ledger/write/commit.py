"""The stages of a commit: read what the operations need, plan them, and seal the result."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from quoth.format import nodes, slots
from quoth.format.encoding import Document, random_hex
from quoth.format.record import BEGINNING, CommitRecord
from quoth.ledger.plan.adoption import adopt_rules, need_for_adoption
from quoth.ledger.plan.catalog import UNCHECKED, Catalog
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.replay import Replay
from quoth.ledger.plan.state import Found, Needs, State
from quoth.ledger.write import columns
from quoth.model.errors import Backdated, Conflict, QuothError
from quoth.model.times import TICK, stamp

Runner = Callable[[str, Document], list[Document]]
"""Runs a named statement: in an open transaction, or in one of its own."""


@dataclass
class Written:
    """How a job ended. With nothing to change it has no `record`, and `commit` is the head."""

    commit: int
    results: list[Any]
    changes: ChangeSet
    record: CommitRecord | None


class SealedAhead(NamedTuple):
    """A commit that is ready to send as one `statement`, if the head is as it expects."""

    written: Written
    statement: tuple[str, Document]


@dataclass(eq=False)
class Job:
    """The operations of one commit and, once it is done, its result or its error."""

    operations: Sequence[Operation]
    at: datetime | None = None
    ahead: SealedAhead | None = None
    result: Written | BaseException | None = None

    @property
    def size(self) -> int:
        return sum(len(each.steps) if isinstance(each, Replay) else 1 for each in self.operations)


Results = dict[Job, Written | QuothError]


class Lookup(NamedTuple):
    """What was `found`, the server's time, and the id of the commit that was asked about.

    It is `whole` unless it took several statements, and the head moved between them.
    """

    found: Found
    now: datetime
    doubted: list[str]
    whole: bool = True


def needs_of(graph: str, jobs: Sequence[Job]) -> Needs:
    needs = Needs(graph)
    for job in jobs:
        for operation in job.operations:
            operation.need(needs)
    return needs


def read(run: Runner, needs: Needs, catalog: Catalog | None, **how: Any) -> Lookup:
    """Read what a plan needs. `how` is as for `ledger/write/state`. As a rule it is one trip."""
    need_for_adoption(needs)
    first = _read(run, needs, catalog, how)
    if not (strays := _strays(run, needs, first.found.catalog)):
        return first
    needs.ids.update(*strays.values())
    # Only a transaction that goes on to write may create the graph, and it still holds the lock.
    again = {**how, "lock": False} if how.get("create") else how
    second = _read(run, needs, first.found.catalog, again)
    second.found.strays = strays
    return second._replace(whole=first.found.head == second.found.head)


def after(found: Found, needs: Needs, earlier: Written) -> Found:
    """What was found, as it will be once a commit that is in flight has been written."""
    assert earlier.record
    state, ids = earlier.changes.state, needs.ids | needs.references
    touched = [
        claim
        for claim in state.claims.values()
        if claim.slot in needs.slots or claim.id in ids or claim.name in needs.names
    ]
    made = {source.envelope["id"] for source in earlier.record.sources}
    return replace(
        found,
        head=found.head | columns.head_after(earlier.record),
        catalog=found.catalog.with_rules(state.catalog.rules.values()),
        claims=lambda: chain(map(copy, touched), found.claims()),
        sources=found.sources | {key: it for key, it in state.sources.items() if it.id in made},
        runs=found.runs | state.runs,
        parents=found.parents | state.parents,
    )


def plan(graph: str, found: Found, jobs: Sequence[Job], now: Callable[[], datetime]) -> Results:
    """Plan jobs in order. A refused one may have changed the state, so the rest start again."""
    refused: Results = {}
    while True:
        state, head, planned = State(graph, found), found.head, {}
        try:
            for job in jobs:
                if job not in refused:
                    check_head(graph, head, job.at, now())
                    changes = ChangeSet(state, head["head"] + 1)
                    results = [operation.plan(changes) for operation in job.operations]
                    adopt_rules(changes)
                    written = planned[job] = seal(job, changes, results, head, now())
                    head = columns.head_after(written.record) if written.record else head
        except QuothError as error:
            refused[job] = error
        else:
            return {**planned, **refused}


def seal(
    job: Job, changes: ChangeSet, results: list[Any], head: Document, now: datetime
) -> Written:
    """Make a change set the commit that follows `head`."""
    if not changes:
        return Written(head["head"], results, changes, None)
    recorded_at, written_at = check_head(changes.state.graph, head, job.at, now)
    record = CommitRecord(
        number=changes.number,
        id=random_hex(32),
        recorded_at=recorded_at,
        written_at=written_at,
        clock=recorded_at if changes.moves_clock else head.get("clock", BEGINNING),
        previous=head.get("hash"),
        schemas=changes.schemas,
        runs=changes.runs,
        child_of=changes.child_of,
        sources=changes.sources,
        receipts=[receipt.sealed(changes.number) for receipt in changes.receipts.values()],
        claims=changes.sealed_claims(),
        erases=changes.erases,
    )
    return Written(record.number, results, changes, record)


class Outgoing:
    """The commits among some results, the `head` that they leave, and the statements to send."""

    def __init__(self, results: Results) -> None:
        written = [each for each in results.values() if isinstance(each, Written)]
        self.records = [each.record for each in written if each.record]
        self.moves_blocks = any(each.changes.moves_blocks for each in written)
        self.head = columns.head_after(self.records[-1]) if self.records else {}
        if self.moves_blocks or any(record.schemas for record in self.records):
            self.head["catalog"] = self.records[-1].id

    def statements(self, graph: str, *, locked: bool) -> Iterator[tuple[str, Document]]:
        """Commits that were stamped without the lock have their time checked too."""
        expected = {"held": True} if locked else {"at": self.records[0].written_at}
        return columns.statements(graph, self.records, self.head, expected)


def _read(run: Runner, needs: Needs, catalog: Catalog | None, how: Document) -> Lookup:
    how = {**how, "catalog": catalog.stamp if catalog else UNCHECKED}
    (row,) = run(
        "ledger/write/state", {"graph": needs.graph, "how": how, "needs": needs.parameters()}
    )
    return Lookup(Found.read(row, catalog), nodes.moment(row["now"]), row["doubted"])


def _strays(run: Runner, needs: Needs, catalog: Catalog) -> dict[str, list[str]]:
    """Where schemas disagree on a cardinality, the claims that the other one stored, by slot."""
    incoming = catalog.with_rules(needs.schemas) if needs.schemas else catalog
    wanted = {slot for slot, name in needs.slots.items() if name and incoming.disputes(name)}
    if not wanted:
        return {}
    prefix, lengths = slots.graph_prefix(needs.graph), slots.LENGTHS.values()
    shorter = {prefix + slot[:cut] for slot in wanted for cut in lengths if cut < len(slot)}
    starts = [prefix + slot for slot in wanted if len(slot) < max(lengths)]
    asked = {"graph": needs.graph, "shorter": sorted(shorter), "starts": sorted(starts)}
    strays = defaultdict(list)
    for row in run("ledger/write/widen", asked):
        node = row["claim"]
        content = nodes.claim_content(node)
        narrowest = slots.slot("many", node["kind"], content, row["source"], row["extractor"])
        for slot in (narrowest[:cut] for cut in lengths):
            if slot in wanted and prefix + slot != node["quoth_slot"]:
                strays[slot].append(node["id"])
    return strays


def check_head(graph: str, head: Document, at: datetime | None, now: datetime) -> tuple[str, str]:
    """When the commit after `head` counts as recorded, and when it is written, if it may be."""
    if closed := head.get("closed"):
        raise Conflict(
            f"Graph {graph} takes no writes: it is being {closed}. If that was cut short, "
            f"finish with `quoth graph drop {graph}`."
        )
    # The server's clock may step back; times in a graph do not.
    written_at = stamp(max(now, nodes.moment(head.get("written_at", BEGINNING)) + TICK))
    recorded_at, clock = stamp(at) if at else written_at, head.get("clock", BEGINNING)
    if recorded_at > written_at:
        raise Backdated(f"A commit cannot be dated {recorded_at}, which is in the future.")
    if recorded_at < clock:
        raise Backdated(
            f"A commit cannot be dated {recorded_at}: graph {graph} already has a change "
            f"from {clock}. Load the older history into another graph (--graph NAME)."
        )
    return recorded_at, written_at
