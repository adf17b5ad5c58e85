"""Commits the planned changes of a load, with what the load records about itself."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from quoth.format.record import CommitRecord
from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.planned import Step, users_changes
from quoth.ledger.plan.replay import Replay, Replayed
from quoth.ledger.plan.runs import Describe
from quoth.ledger.write.applying import apply
from quoth.ledger.write.commit import Written
from quoth.ledger.write.context import enclosing
from quoth.ledger.write.load.notes import Loading, NotOvertaken, finished
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.load.tally import LoadTally
from quoth.ledger.write.runs.running import ended
from quoth.ledger.write.writer import Writer
from quoth.model.errors import QuothError, Unavailable
from quoth.model.run import SYSTEM_AGENT, Run


class Writing:
    """`written` counts the changes that are committed, by outcome. `last` is the last commit."""

    def __init__(self, writer: Writer, options: Load, spool: Spool) -> None:
        self._writer, self._options, self._spool = writer, options, spool
        self._around = enclosing(writer.graph)
        given = options.provenance and options.provenance.run
        self.run = given or options.own_run or (self._around and self._around.run)
        self._started_at = datetime.now(UTC)
        self.written: Counter[str] = Counter()
        self.has_written = False
        self.first_commit: int | None = None
        self.commit = 0
        self.last: CommitRecord | None = None

    def write(
        self,
        steps: Iterable[Step],
        tally: LoadTally,
        planned_at: int,
        covers: Callable[[str, str | None], bool],
    ) -> Counter[str]:
        """Gives what to add to the planned counts. `tally` is whole after the last step."""
        options, size = self._options, self._spool.size()
        watching, recounted = NotOvertaken(options, planned_at, covers), Counter[str]()
        noted_run = options.version and (options.own_run or self.run)

        def around(replay: Replay, index: int, is_last: bool) -> Sequence[Operation]:
            opening = [] if index else self._opening()
            operations = [watching, *opening, replace(replay, insists=True)]
            if not (is_last and noted_run):
                operations.append(Loading(options, watching.token))
            if is_last:
                operations += [
                    *options.notes,
                    *([finished(options, noted_run)] if noted_run else []),
                ]
                operations += self._ending(None, +tally.counts)
            return operations

        def applied(some: Sequence[Step], replayed: Replayed, written: Written) -> None:
            self.commit = watching.since = written.commit
            self.has_written |= bool(written.changes)
            if written.record:
                self.first_commit, self.last = self.first_commit or written.commit, written.record
            if options.memo:
                self._spool.add_standing(replayed.places)
            recounted.update(replayed.recounted)
            self.written.update(replayed.recounted)
            self.written.update(change.outcome for change in users_changes(some))
            if options.progress:
                options.progress("writing", min(size, self.written.total()), size)

        apply(self._writer, steps, around, applied, planned_at=planned_at, at=options.at)
        if options.progress and self.written.total() < size:
            options.progress("writing", size, size)
        return recounted

    def note_failure(self, error: BaseException) -> None:
        if self.has_written and not isinstance(error, Unavailable):
            # The first error is the one to report, even if this note cannot be written.
            with suppress(QuothError):
                if ending := self._ending(error, self.written):
                    self._writer.write(ending)

    def _opening(self) -> list[Operation]:
        options, around = self._options, self._around
        if options.own_run is None or self.has_written:
            return []
        run = Run(
            id=options.own_run,
            parent=around.run if around and around.run != options.own_run else None,
            name=f"load {options.version.name}" if options.version else "load",
            agent=SYSTEM_AGENT,
            started_at=self._started_at,
            details=dict(options.details),
        )
        return [Describe(run)]

    def _ending(self, error: BaseException | None, counts: Counter[str]) -> list[Operation]:
        run = self._options.own_run
        return [Describe(ended(run, error, dict(counts)))] if run else []
