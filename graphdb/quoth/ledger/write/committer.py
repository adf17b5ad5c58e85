"""Commits a group of jobs exactly once, in as few round trips as it can.

There are three ways, tried in this order. The first two send one statement that locks the head,
checks that its hash is the one planned for, and writes.

1. Plan against what this writer knows from its own last commits: one trip.
2. Read what is needed, and plan against that: two trips.
3. If the head has moved meanwhile, hold the lock while reading, planning and writing: four trips.
"""

import time
from datetime import UTC, datetime, timedelta
from functools import partial

from quoth.format import nodes
from quoth.format.encoding import Document
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.known import Known
from quoth.ledger.plan.state import Found, Needs
from quoth.ledger.write import commit
from quoth.ledger.write.commit import Job, Outgoing, Results, SealedAhead, Written
from quoth.model.errors import OutcomeUnknown, QuothError
from quoth.store.database import Database, retrying
from quoth.store.failures import Disconnected, TimedOut, outcome_unknown

_WARY_SECONDS = 1.0
"""For this long after losing a race, a writer goes straight to the lock, where racers queue.

It stays wary for as long as others keep committing between its own commits.
"""

_MANY_QUOTES = 16
"""A job with more quotes is always planned without the lock first, so that they are sought then."""


class Committer:
    """Threads may share one. What it remembers is only ever a guess, which the server checks."""

    def __init__(self, database: Database, graph: str, timeout: float) -> None:
        self.database, self.graph, self.timeout = database, graph, timeout
        self.catalog: Catalog | None = None
        self._known: list[Known] = []
        self.is_alone = True
        self._wary_until = 0.0
        self._clock_offset = timedelta(0)

    def commit(self, jobs: list[Job]) -> Results:
        """Commit exactly once, even if the connection breaks while the server is committing."""
        attempt = _Attempt(self, jobs)
        deadline, timed_out = None, set[str | None]()
        while True:
            try:
                return retrying(attempt.run)
            except QuothError as error:
                if attempt.doubt is not None:
                    deadline = deadline or time.monotonic() + self.timeout
                    if time.monotonic() > deadline:
                        raise attempt.doubt from error
                    time.sleep(0.05)
                elif isinstance(error, TimedOut) and error.statement not in timed_out:
                    # Each statement gets a second try. A frozen holder's timeout and this one's may
                    # have run out together, or a young server spent the time on planning it.
                    timed_out.add(error.statement)
                    if error.statement:
                        retrying(partial(self.database.plan, error.statement))
                else:
                    raise

    def seal_ahead(self, job: Job, earlier: Written | None) -> SealedAhead | None:
        """Make a commit ready while Neo4j is still writing the `earlier` one, if it can be."""
        needs = commit.needs_of(self.graph, [job])
        # The commit in flight holds the lock.
        lookup = retrying(
            lambda: commit.read(self.run_alone, needs, self.catalog, lock=not earlier)
        )
        found = commit.after(lookup.found, needs, earlier) if earlier else lookup.found
        results = commit.plan(self.graph, found, [job], self.now)
        if not (isinstance(written := results[job], Written) and written.record and lookup.whole):
            return None
        statement, *more = Outgoing(results).statements(self.graph, locked=False)
        return None if more else SealedAhead(written, statement)

    def run_alone(self, name: str, parameters: Document) -> list[Document]:
        """Run a statement in a transaction of its own, and set the clock by its answer."""
        sent = datetime.now(UTC)
        rows = self.database.once(name, parameters, timeout=self.timeout)
        if rows and "now" in rows[0]:
            server = nodes.moment(rows[0]["now"])
            if not (least := server - datetime.now(UTC)) <= self._clock_offset <= server - sent:
                self._clock_offset = least
        return rows

    def now(self) -> datetime:
        """The server's time. That is this machine's, unless an answer has shown otherwise."""
        return datetime.now(UTC) + self._clock_offset

    def is_wary(self) -> bool:
        return time.monotonic() < self._wary_until

    def be_wary(self) -> None:
        self._wary_until = time.monotonic() + _WARY_SECONDS

    def take_known(self) -> Known | None:
        """What is known, for one thread alone. `keep` gives it back."""
        try:
            return self._known.pop()
        except IndexError:
            return None

    def keep(self, known: Known) -> None:
        self._known[:] = [known]


class _Attempt:
    """Tries to commit a group. After a commit of unknown outcome, it first asks how that ended."""

    def __init__(self, committer: Committer, jobs: list[Job]) -> None:
        self.committer, self.jobs = committer, jobs
        self.graph = committer.graph
        self.doubt: OutcomeUnknown | None = None
        self.results: Results = {}

    def run(self) -> Results:
        try:
            if self.doubt or not self._without_the_lock():
                self._under_the_lock()
        except OutcomeUnknown as error:
            self.doubt = error
            raise
        return self.results

    def _without_the_lock(self) -> bool:
        committer, job = self.committer, self.jobs[0]
        if ahead := job.ahead:
            job.ahead, self.results = None, {job: ahead.written}
            if self._sent(ahead.statement):
                return True
        needs = commit.needs_of(self.graph, self.jobs)
        if committer.is_wary() and needs.quotes <= _MANY_QUOTES:
            return False
        known = committer.take_known()
        if known and committer.is_alone and (found := known.find(needs)):
            self.results = commit.plan(self.graph, found, self.jobs, committer.now)
            # Only the graph itself can say that a job is refused, or changes nothing.
            if all(isinstance(each, Written) and each.record for each in self.results.values()):
                committer.is_alone = self._send(needs, found, known)
                if committer.is_alone:
                    return True
        reading = commit.read(committer.run_alone, needs, committer.catalog, lock=True)
        found = self._heed(reading.found, known)
        self.results = commit.plan(self.graph, found, self.jobs, committer.now)
        if not reading.whole:
            return False
        if not Outgoing(self.results).records:
            self._learn(needs, found, known)
        elif not self._send(needs, found, known):
            committer.be_wary()
            return False
        return True

    def _send(self, needs: Needs, found: Found, known: Known | None) -> bool:
        """Send the commits as one statement, and say whether the head was as they expected."""
        statement, *more = Outgoing(self.results).statements(self.graph, locked=False)
        if sent := not more and self._sent(statement):
            self._learn(needs, found, known)
        return sent

    def _sent(self, statement: tuple[str, Document]) -> bool:
        try:
            return bool(self.committer.run_alone(*statement))
        except Disconnected as error:
            raise outcome_unknown(self.committer.database.uri) from error

    def _under_the_lock(self) -> None:
        committer, needs = self.committer, commit.needs_of(self.graph, self.jobs)
        doubted = Outgoing(self.results).records[0] if self.doubt else None
        with committer.database.transaction(committer.timeout) as transaction:
            # With the lock held, the doubted commit has ended or is yet to check the head. If so,
            # this transaction moves the head first, and that check fails.
            how = {"lock": True, "create": True, "doubted": doubted and doubted.number}
            reading = commit.read(transaction.run, needs, committer.catalog, **how)
            known = committer.take_known()
            found, self.doubt = self._heed(reading.found, known), None
            if committer.is_wary() and not committer.is_alone:
                committer.be_wary()
            if doubted and doubted.id in reading.doubted:
                return
            self.results = commit.plan(self.graph, found, self.jobs, lambda: reading.now)
            if (outgoing := Outgoing(self.results)).records:
                for name, parameters in outgoing.statements(self.graph, locked=True):
                    transaction.run(name, parameters)
                transaction.commit()
            self._learn(needs, found, known)

    def _heed(self, found: Found, known: Known | None) -> Found:
        """Note what a read shows: the catalog, and whether others are writing too."""
        self.committer.catalog = found.catalog
        self.committer.is_alone = known is None or known.head.get("hash") == found.head.get("hash")
        return found

    def _learn(self, needs: Needs, found: Found, known: Known | None) -> None:
        """Remember the graph as the results leave it, now that they are committed."""
        outgoing = Outgoing(self.results)
        written = [each for each in self.results.values() if isinstance(each, Written)]
        if not written or any(record.erases for record in outgoing.records):
            return
        if outgoing.moves_blocks:
            self.committer.catalog = None
            return
        state, head = written[0].changes.state, found.head | outgoing.head
        catalog = (
            state.catalog.stamped(head["catalog"]) if "catalog" in outgoing.head else found.catalog
        )
        if known is None or known.head.get("hash") != found.head.get("hash"):
            known = Known(head, catalog)
        known.learn(needs, state, head, catalog)
        self.committer.catalog = catalog
        self.committer.keep(known)
