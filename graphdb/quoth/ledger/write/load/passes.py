"""Cuts a checked load into commits, and writes them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from quoth.format.record import CommitRecord
from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.runs import confirmation
from quoth.ledger.plan.state import StoredClaim
from quoth.ledger.write.commit import Prepared, Written
from quoth.ledger.write.load.arrange import Arrangement
from quoth.ledger.write.load.batch import Batch, Outcomes, Policy
from quoth.ledger.write.load.existing import Existing
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.load.tally import Tally
from quoth.ledger.write.writer import Writer
from quoth.model.errors import QuothError
from quoth.model.load import RowsRejected

BATCH = 5_000
"""The rows in one commit. A row counts once more for each few thousand characters."""

_CHARACTERS_IN_A_ROW = 3_000
_GENERATIONS = 100
"""How many versions of a claim within one file get a commit each, and so a moment of their own."""


@dataclass(frozen=True)
class Checked:
    """A load that is ready to write. Absent claims are retracted up to commit `retract_until`.

    `finishes` says that the `closing` operations hold a `loaded` note.
    """

    options: Load
    spool: Spool
    arrangement: Arrangement
    existing: Existing
    size: int
    retract_until: int | None
    defining: Sequence[Operation]
    opening: Sequence[Operation]
    closing: Callable[[Tally], Sequence[Operation]]
    finishes: bool


class Pass:
    """One go through a load, for real or as a dry run.

    While one batch is in flight on a second thread, the next is read and planned. It is sent only
    once that one has committed.
    """

    def __init__(self, writer: Writer, load: Checked, policy: Policy, tally: Tally) -> None:
        self.writer, self.load, self.policy, self.tally = writer, load, policy, tally
        self.first_commit: int | None = None
        self.commit = 0
        self.last: CommitRecord | None = None
        self._rehearsed: dict[str, StoredClaim] = {}
        self._batch = Batch(policy, opening=[*load.defining, *load.opening])
        self._weight = 0
        self._names: set[str] = set()
        self._done = 0
        self._sender = ThreadPoolExecutor(1, "quoth-load")
        self._flight: tuple[Batch, Prepared | None, Future[Written]] | None = None

    def run(self) -> None:
        with self._sender:
            try:
                self._run()
            finally:
                # After an interruption, the batch in flight still counts.
                with suppress(QuothError):
                    self._land()

    def _run(self) -> None:
        load = self.load
        load.existing.forget_kept()
        load.existing.keep(load.options.spared)
        for item, where, size in load.spool.others():
            self._make_room(2 + size // _CHARACTERS_IN_A_ROW).others.append((item, where))
        self._add_rows()
        for run, stretches in load.existing.confirmed():
            note = confirmation(run, stretches)
            self._make_room(1 + len(note.encoded.text) // _CHARACTERS_IN_A_ROW).opening.append(note)
        # The last rows and the first retractions share a commit, so a small version is atomic.
        after = 0
        self._land()
        while load.retract_until is not None:
            absent = load.existing.absent(load.retract_until, after, 2 * BATCH)
            self._batch.absent = [(id, by) for _, id, by in absent]
            if len(absent) < 2 * BATCH:
                break
            after = absent[-1][0]
            self._write()
        self._batch.closing, self._batch.finishes = self._closing, load.finishes
        self._write()

    def _add_rows(self) -> None:
        generations, last_source = 0, None
        for group in self.load.arrangement.groups():
            weight = 0
            for row in group:
                encoded = row.encoded
                weight += 1 + len(encoded.text) // _CHARACTERS_IN_A_ROW + len(encoded.inputs) // 4
                if encoded.by.source is not last_source:
                    last_source = encoded.by.source
                    weight += len(last_source.text or "") // _CHARACTERS_IN_A_ROW
            if generations < _GENERATIONS and not self._names.isdisjoint(group[0].supersedes):
                generations += 1
                self._write()
            self._make_room(weight).groups.append(group)
            if group[0].historic:
                self._names.add(group[0].encoded.content["name"])
        for _, row in self.load.spool.rows("historic AND alone AND links IS NOT NULL"):
            if row.retracted:
                if row.encoded.content["name"] in self._names:
                    self._write()
                self._make_room(1).withdrawn.append(row)

    def _make_room(self, weight: int) -> Batch:
        if self._weight and self._weight + weight > BATCH:
            self._write() if self.policy.dry_run else self._send()
        self._weight += weight
        return self._batch

    def _closing(self, last: Tally) -> Sequence[Operation]:
        whole = Tally()
        whole.add(self.tally)
        whole.add(last)
        return self.load.closing(whole)

    def _take(self) -> Batch:
        batch, opening = self._batch, list(self.load.defining) if self.policy.dry_run else []
        self._batch, self._weight, self._names = Batch(self.policy, opening=opening), 0, set()
        return batch

    def _send(self) -> None:
        """Start the commit of a full batch, and do not wait for it."""
        batch = self._take()
        earlier = self._flight and self._flight[1]
        prepared = self.writer.prepare([batch], earlier) if earlier else None
        self._land()
        if not (prepared and prepared.before):
            prepared = self.writer.prepare([batch], None)
        at = self.load.options.at
        sent = self._sender.submit(self.writer.write, [batch], at=at, prepared=prepared)
        self._flight = batch, prepared, sent

    def _land(self) -> None:
        """Wait for the batch in flight, if any, and count it."""
        if self._flight is None:
            return
        batch, _, sent = self._flight
        # If this wait is interrupted, the batch is still in flight.
        sent.exception()
        self._flight = None
        self._count(batch, sent.result)

    def _write(self) -> None:
        self._land()
        batch, at, dry_run = self._take(), self.load.options.at, self.policy.dry_run
        if self._rehearsed:
            rows = [row for group in batch.groups for row in group] + batch.withdrawn
            wanted = {name for row in rows for name in (*row.encoded.inputs, *row.supersedes)}
            wanted.update(row.encoded.content["name"] for row in batch.withdrawn)
            batch.rehearsed = {n: self._rehearsed[n] for n in wanted if n in self._rehearsed}
        self._count(batch, partial(self.writer.write, [batch], at=at, dry_run=dry_run))

    def _count(self, batch: Batch, outcome: Callable[[], Written]) -> None:
        options, dry_run = self.load.options, self.policy.dry_run
        try:
            written = outcome()
        except RowsRejected as error:
            if self.first_commit is not None:
                late = Tally(rejections=list(error.rejections))
                late.counts["rejected"] = error.count
                late.raise_rejections(written=True)
            raise
        done: Outcomes = written.results[0]
        self.tally.add(done.tally)
        self.commit = written.commit - 1 if dry_run and written.record else written.commit
        if written.record and not dry_run:
            self.first_commit, self.last = self.first_commit or written.commit, written.record
        if options.memo and not dry_run:
            self.load.spool.add_standing(done.standing)
        self.policy.marks.since = self.commit
        if self.load.retract_until is not None:
            self.load.existing.keep(done.seen)
        if dry_run:
            self._remember(written.changes.state.names)
        if options.dry_run and options.on_plan:
            for planned in done.tally.planned:
                options.on_plan(planned)
        self._done += len(batch.others) + sum(map(len, batch.groups))
        if options.progress:
            options.progress("checking" if dry_run else "writing", self._done, self.load.size)

    def _remember(self, named: dict[str, StoredClaim]) -> None:
        arrangement = self.load.arrangement
        for name, claim in named.items():
            if name in arrangement.referred or name in arrangement.alone:
                self._rehearsed[name] = claim
