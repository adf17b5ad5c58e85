"""The one place where planned changes become commits."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from itertools import islice

from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.planned import Step
from quoth.ledger.plan.replay import HeadMoved, Replay, Replayed
from quoth.ledger.write.commit import Written
from quoth.ledger.write.cutting import commits
from quoth.ledger.write.writer import Writer
from quoth.model.errors import QuothError

_WORTH_TRUSTING = 200
"""The slots of fewer changes are quicker read again than the commit is tried twice."""

Around = Callable[[Replay, bool], Sequence[Operation]]
"""Gives the operations of a commit, from its changes and from whether it is the last."""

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

    While a commit is in flight on a second thread, the steps of the next are taken.
    """
    unmoved = None if writer.holder else planned_at

    def write(some: Sequence[Step], is_last: bool) -> tuple[Sequence[Step], Replayed, Written]:
        nonlocal unmoved
        trusted = unmoved if len(some) >= _WORTH_TRUSTING else None
        operations = around(Replay(some, trusted), is_last)
        try:
            written = writer.write(operations, at=at)
        except HeadMoved:
            unmoved = None
            return write(some, is_last)
        unmoved = written.commit if written.commit - bool(written.record) == unmoved else None
        (replayed,) = (each for each in written.results if isinstance(each, Replayed))
        return some, replayed, written

    flights: list[Future[tuple[Sequence[Step], Replayed, Written]]] = []

    def land() -> None:
        if flights:
            # If this wait is interrupted, the commit is still in flight.
            flights[0].exception()
            applied(*flights.pop().result())

    with ThreadPoolExecutor(1, "quoth-apply") as sender:
        try:
            for some, is_last in islice(commits(steps), skip, None):
                land()
                if is_last:
                    applied(*write(some, True))
                else:
                    flights.append(sender.submit(write, some, False))
        finally:
            # After an interruption, the commit in flight still counts.
            with suppress(QuothError):
                land()
