"""The one way into a graph: operations are planned, and then committed, drafted or discarded."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from typing import Any, Self

from quoth.format.encoding import Document
from quoth.format.record import CommitRecord
from quoth.ledger.held.overlay import overlaid, with_held_schemas
from quoth.ledger.held.steps import Held
from quoth.ledger.plan.catalog import UNCHECKED, Catalog
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.planned import UNWRITTEN, Scope
from quoth.ledger.plan.state import State
from quoth.ledger.read.reader import Reader
from quoth.ledger.write import columns, commit
from quoth.ledger.write.commit import Job, Written
from quoth.ledger.write.committer import Committer
from quoth.ledger.write.sharing import SharedCommits
from quoth.model.errors import Conflict
from quoth.model.times import utc
from quoth.store.database import Database, retrying

ExtraOperations = Callable[[Sequence[Operation]], tuple[Operation, Operation]]
"""Given the operations of a commit, gives one to plan before them and one to plan after them."""


class Holder:
    """Takes a writer's changes in place of the graph. This one, for a dry run, stores nothing."""

    def __init__(self) -> None:
        self._held = Held()

    def held(self) -> Held:
        """All that it has taken so far."""
        return self._held

    def prepare(self, writer: "Writer", scopes: Collection[Scope]) -> None:
        """Get ready for a load of these sources."""

    def take(self, writer: "Writer", job: Job) -> Written:
        written = writer.plan(job.operations, self._held, at=job.at)
        self._held = self._held.plus(self._held.page_of(written.changes))
        return written


class Writer:
    """Its copies share one committer, so that their writes still share transactions.

    With a `holder`, nothing is committed, and plans and readers see the graph with what that holds.
    """

    def __init__(self, database: Database, graph: str, timeout: float) -> None:
        self.database = database
        self.graph = graph
        self.timeout = timeout
        self.holder: Holder | None = None
        self.own = self
        """The graph's plain writer, for work that is quoth's and not the caller's."""
        self._extras: tuple[ExtraOperations, ...] = ()
        self._committer = Committer(database, graph, timeout)
        self._shared = SharedCommits(self._committer)

    def adding(self, extra: ExtraOperations) -> Self:
        """A copy that makes these operations with each write, or not at all."""
        other = copy(self)
        other._extras = (extra, *self._extras)
        return other

    def into(self, holder: Holder | None) -> Self:
        """A copy whose changes go to this holder or, with None, to the graph."""
        other = copy(self)
        other.holder = holder
        return other

    def now(self) -> Reader:
        reader = Reader.at_head(self.database, self.graph)
        return replace(reader, held=self.holder.held()) if self.holder else reader

    def catalog(self, *, fresh: bool = False) -> Catalog:
        """The graph's schemas as last seen. They never change, but more may have been defined."""
        catalog = self._committer.catalog
        if catalog is None or fresh:
            (row,) = self.database.read("ledger/read/catalog", {"graph": self.graph})
            catalog = self._committer.catalog = Catalog.read(UNCHECKED, row["catalog"])
        return with_held_schemas(catalog, self.holder.held()) if self.holder else catalog

    def settle(self) -> None:
        """Wait for any commit in flight. Every later commit is then stamped after this moment."""
        self.maintain("ledger/write/settle")

    def plan(
        self, operations: Sequence[Operation], *layers: Held, at: datetime | None = None
    ) -> Written:
        """What operations would change in the graph with these held changes. It takes no lock."""
        needs = commit.needs_of(self.graph, [Job(operations)])
        for held in layers:
            needs.schemas += held.schemas()
            # Whether a held correction refutes a claim depends on what that says.
            needs.contents |= needs.refutations and held.corrects()
        committer = self._committer
        found = retrying(lambda: commit.read(committer.run_alone, needs, committer.catalog)).found
        commit.check_head(self.graph, found.head, at and utc(at), committer.now())
        for held in layers:
            found = overlaid(found, needs, held)
        number = max((held.last for held in layers), default=UNWRITTEN) + 1
        changes = ChangeSet(State(self.graph, found), number)
        results = [operation.plan(changes) for operation in operations]
        return Written(found.head["head"], results, changes, None)

    def write(self, operations: Sequence[Operation], *, at: datetime | None = None) -> Written:
        """Make one commit of these operations, or none if they change nothing."""
        return self.finish(self.job(operations, at))

    def job(self, operations: Sequence[Operation], at: datetime | None) -> Job:
        for extra in self._extras:
            first, last = extra(operations)
            operations = [first, *operations, last]
        return Job(operations, at and utc(at))

    def seal_ahead(self, job: Job, earlier: Written | None) -> None:
        """Do all of a job but sending it, while Neo4j may still be writing the `earlier` commit."""
        job.ahead = self._committer.seal_ahead(job, earlier)

    def finish(self, job: Job) -> Written:
        if self.holder:
            job.result = self.holder.take(self, job)
        else:
            self._shared.finish(job)
        if isinstance(job.result, BaseException):
            raise job.result
        assert job.result is not None
        added = len(self._extras)
        return replace(job.result, results=job.result.results[added : len(job.operations) - added])

    def append(self, records: Sequence[CommitRecord]) -> None:
        """Write commits that are sealed already, to a graph that is closed for their import."""
        after = {**columns.head_after(records[-1]), "catalog": records[-1].id}
        expected = {"closed": "imported"}

        def attempt() -> None:
            with self.database.transaction(self.timeout) as transaction:
                for name, parameters in columns.statements(self.graph, records, after, expected):
                    if not transaction.run(name, parameters) and "expected" in parameters:
                        raise Conflict(f"Graph {self.graph} was dropped during its import.")
                transaction.commit()

        retrying(attempt)

    def maintain(self, name: str, /, **parameters: Any) -> list[Document]:
        """Run a statement that is safe to repeat and makes no commit, such as filling a cache."""
        return self.database.run(name, {"graph": self.graph, **parameters}, timeout=self.timeout)
