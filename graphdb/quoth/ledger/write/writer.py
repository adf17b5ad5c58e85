"""The one way into a graph. Writes from several threads share a transaction where they can."""

import threading
from collections.abc import Sequence
from copy import copy
from datetime import datetime
from typing import Any

from quoth.format.encoding import Document
from quoth.format.record import CommitRecord
from quoth.ledger.plan.catalog import UNCHECKED, Catalog
from quoth.ledger.plan.operations import Operation
from quoth.ledger.read.reader import Reader
from quoth.ledger.write import columns
from quoth.ledger.write.commit import Job, Prepared, Written
from quoth.ledger.write.committer import Committer
from quoth.model.errors import Busy, Conflict, OutcomeUnknown, QuothError, Unavailable
from quoth.model.times import utc
from quoth.store.database import Database, retrying
from quoth.store.forks import renew_after_fork

_GROUP = 256
"""Operations in one shared transaction. A job with more goes alone."""


class Writer:
    def __init__(self, database: Database, graph: str, timeout: float) -> None:
        self.database = database
        self.graph = graph
        self.timeout = timeout
        self._committer = Committer(database, graph, timeout)
        renew_after_fork(self)

    def start_afresh(self) -> None:
        self._turn = threading.Condition()
        self._waiting: list[Job] = []
        self._leading = False

    @property
    def unridden(self) -> "Writer":
        """The graph's own writer, for work that is quoth's and not the caller's. See `riders`."""
        return self

    def now(self) -> Reader:
        return Reader.at_head(self.database, self.graph)

    def catalog(self, *, fresh: bool = False) -> Catalog:
        """The graph's schemas as last seen. They never change, but more may have been defined."""
        catalog = self._committer.catalog
        if catalog is None or fresh:
            (row,) = self.database.read("ledger/read/catalog", {"graph": self.graph})
            catalog = self._committer.catalog = Catalog.read(UNCHECKED, row["catalog"])
        return catalog

    def settle(self) -> None:
        """Wait for any commit in flight. Every later commit is then stamped after this moment."""
        self.maintain("ledger/write/settle")

    def prepare(self, operations: Sequence[Operation], after: Prepared | None) -> Prepared | None:
        """Plan a commit while the one that was prepared before it is still being written."""
        return self._committer.prepare(operations, after)

    def write(
        self,
        operations: Sequence[Operation],
        *,
        at: datetime | None = None,
        dry_run: bool = False,
        prepared: Prepared | None = None,
    ) -> Written:
        """Make one commit of these operations, or none if they change nothing.

        `prepared` is their plan, which is used if the graph is still as that assumed.
        """
        job = Job(operations, at and utc(at), prepared)
        if dry_run or prepared or len(operations) > _GROUP:
            self._finish([job], dry_run)
        else:
            self._share(job)
        if isinstance(job.result, BaseException):
            raise job.result
        assert job.result is not None
        return job.result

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

    def _share(self, job: Job) -> None:
        """The first thread to arrive writes for all that are waiting; the next group gathers."""
        with self._turn:
            self._waiting.append(job)
            try:
                while job.result is None and (self._leading or self._waiting[0] is not job):
                    self._turn.wait()
            except BaseException:
                if job in self._waiting:
                    self._waiting.remove(job)
                    self._turn.notify_all()
                raise
            if job.result is not None:
                return
            group, size = [], 0
            while self._waiting and size < _GROUP:
                group.append(self._waiting.pop(0))
                size += len(group[-1].operations)
            self._leading = True
        try:
            self._finish(group, False)
        finally:
            with self._turn:
                for other in group:
                    if other.result is None:
                        other.result = OutcomeUnknown(
                            "The thread that was writing this commit was interrupted. "
                            "Read the graph to see whether it happened."
                        )
                self._leading = False
                self._turn.notify_all()

    def _finish(self, jobs: list[Job], dry_run: bool) -> None:
        try:
            results = self._committer.commit(jobs, dry_run)
        except QuothError as error:
            if len(jobs) > 1 and not isinstance(error, Unavailable | Busy):
                # The server refused something: find out whose it was.
                for job in jobs:
                    self._finish([job], dry_run)
                return
            results = {job: copy(error) if len(jobs) > 1 else error for job in jobs}
        for job, result in results.items():
            job.result = result
