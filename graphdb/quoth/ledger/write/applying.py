"""The one place where planned changes become commits."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.planned import Step
from quoth.ledger.plan.replay import HeadMoved, Replay, Replayed
from quoth.ledger.write.commit import Job, Written
from quoth.ledger.write.cutting import commits
from quoth.ledger.write.writer import Writer
from quoth.model.errors import QuothError

_WORTH_TRUSTING = 200
"""The slots of fewer changes are quicker read again than the commit is tried twice."""

Around = Callable[[Replay, int, bool], Sequence[Operation]]
"""Gives the operations of a commit, from its changes, its index and whether it is the last."""

Applied = Callable[[Sequence[Step], Replayed, Written], None]


def apply(
    writer: Writer,
    steps: Iterable[Step],
    around: Around,
    applied: Applied,
    *,
    planned_at: int | None,
    skip: int = 0,
    at: datetime | None = None,
) -> None:
    """Write steps in as few commits as may be, and tell `applied` of each. Raises `Stale`.

    They were right for the commit `planned_at`, so their slots are read again only if others have
    committed since. The first `skip` commits have been made already.

    While Neo4j writes one commit, the steps of the next are taken and sealed.
    """
    applying = _Applying(writer, around, applied, None if writer.holder else planned_at, at)
    with applying.sender:
        try:
            for index, (some, is_last) in islice(enumerate(commits(steps)), skip, None):
                applying.send(some, index, is_last)
        finally:
            # After an interruption, the commit in flight still counts.
            with suppress(QuothError):
                applying.land()


class _Flight(NamedTuple):
    """A commit on its way. `sealed` is what it will be, unless another writer gets in first."""

    steps: Sequence[Step]
    sealed: Written | None
    outcome: Future[Written]


@dataclass
class _Applying:
    """`unmoved` is the head, for as long as only these commits have moved it."""

    writer: Writer
    around: Around
    applied: Applied
    unmoved: int | None
    at: datetime | None
    sender: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1, "quoth-apply"))
    flight: _Flight | None = None

    def send(self, steps: Sequence[Step], index: int, is_last: bool) -> None:
        def job_for(head: int | None) -> Job:
            replay = Replay(steps, head if len(steps) >= _WORTH_TRUSTING else None)
            return self.writer.job(self.around(replay, index, is_last), self.at)

        job, earlier = None, self.flight and self.flight.sealed
        if earlier and earlier.commit - 1 == self.unmoved:
            self.writer.seal_ahead(job := job_for(earlier.commit), earlier)
        landed = self.land()
        if not (job and earlier and landed and landed.record is earlier.record):
            job = job_for(self.unmoved)
            if self.unmoved is not None and not is_last:
                self.writer.seal_ahead(job, None)

        def write(job: Job) -> Written:
            try:
                return self.writer.finish(job)
            except HeadMoved:
                return self.writer.finish(job_for(None))

        sealed = job.ahead.written if job.ahead else None
        if is_last:
            self._count(steps, write(job))
        else:
            self.flight = _Flight(steps, sealed, self.sender.submit(write, job))

    def land(self) -> Written | None:
        """Wait for the commit in flight, if there is one."""
        if (flight := self.flight) is None:
            return None
        # If this wait is interrupted, the commit is still in flight.
        flight.outcome.exception()
        self.flight = None
        self._count(flight.steps, flight.outcome.result())
        return flight.outcome.result()

    def _count(self, steps: Sequence[Step], written: Written) -> None:
        is_next = written.commit - bool(written.record) == self.unmoved
        self.unmoved = written.commit if is_next else None
        (replayed,) = (each for each in written.results if isinstance(each, Replayed))
        self.applied(steps, replayed, written)
