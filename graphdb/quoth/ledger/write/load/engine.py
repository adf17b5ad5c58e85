"""A load from start to finish."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from math import inf

from quoth.format.rules import Rules
from quoth.ledger.plan.operations import Define, Operation
from quoth.ledger.plan.planner import Reloaded
from quoth.ledger.plan.respelling import Respeller
from quoth.ledger.plan.runs import Describe
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.context import enclosing
from quoth.ledger.write.load.arrange import Arrangement
from quoth.ledger.write.load.batch import Policy
from quoth.ledger.write.load.cautions import Allowance, warnings
from quoth.ledger.write.load.equivalents import Equivalents
from quoth.ledger.write.load.existing import Existing
from quoth.ledger.write.load.intake import Intake
from quoth.ledger.write.load.marks import Marks, Overtaken, finished
from quoth.ledger.write.load.memo import Forgotten, Part
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.passes import Checked, Pass
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.load.tally import Tally
from quoth.ledger.write.receipts import Attributor, users_rules
from quoth.ledger.write.runs.running import ended
from quoth.ledger.write.writer import Writer
from quoth.model.errors import Busy, Conflict, LimitExceeded, QuothError, Unavailable
from quoth.model.load import Folder, Item, Report
from quoth.model.provenance import Provenance
from quoth.model.run import SYSTEM_AGENT, Run
from quoth.model.times import stamp

_STARTS = 50
"""How often a load starts over because another load of its source got there first."""


def run_load(writer: Writer, items: Iterable[Item | Part], options: Load) -> Report:
    try:
        with closing(Spool()) as spool:
            return _Loading(writer, spool, options).run(items)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
            raise LimitExceeded(
                f"The load's temporary file cannot be written ({error}). "
                "Free some disk space, or point TMPDIR at a larger disk."
            ) from error
        raise


class _Loading:
    def __init__(self, writer: Writer, spool: Spool, options: Load) -> None:
        self.writer, self.spool, self.options = writer, spool, options
        self.provenance = options.provenance or Provenance()
        if options.version and isinstance(self.provenance.source, Folder):
            # Its versions follow one another, whatever each is called on disk.
            self.options = replace(options, version=self.provenance.source)
        self.around = enclosing(writer.graph)
        self.run_id = self.provenance.run or options.own_run or (self.around and self.around.run)
        self.noted_run = options.own_run or self.run_id
        self.started_at = datetime.now(UTC)
        self.has_written = False
        self._earlier: tuple[Reader, tuple[bool, Reloaded | None]] | None = None

    def run(self, items: Iterable[Item | Part]) -> Report:
        options, memo = self.options, self.options.memo
        head = memo.head if memo else self.writer.now()
        allowance = Allowance.parse(options.max_retract)
        if options.at and self._earlier_loads(head)[0]:
            return self._skipped(head)

        catalog = self.writer.catalog(fresh=True)
        if options.version:
            # The load's own notes would bring the name back.
            catalog.refuse_blocked("source", options.version.name)
        defining: tuple[Rules, ...] = ()
        for schema in options.schemas:
            defining += (users_rules(schema, self.writer, defining),)
        intake = Intake(self.spool, Attributor(self.writer, defining), options)
        intake.take(items)
        arrangement, existing = (
            Arrangement(self.spool, intake.tally),
            Existing(self.spool, options.memo, self.run_id),
        )
        if not options.skip_bad:
            intake.tally.raise_rejections()

        for _ in range(_STARTS):
            try:
                return self._attempt(intake, arrangement, existing, allowance)
            except Overtaken as error:
                if self.has_written:
                    raise Conflict(str(error)) from None
                if options.memo and options.memo.carried:
                    raise Forgotten("Another load changed the source meanwhile.") from None
        raise Busy("Other loads kept changing this source. Nothing was written; try again.")

    def _attempt(
        self, intake: Intake, arrangement: Arrangement, existing: Existing, allowance: Allowance
    ) -> Report:
        """Compare the checked rows with the graph as it is now, and write the difference."""
        options, memo = self.options, self.options.memo
        carried = memo.carried if memo else 0
        # What is carried was found active at the memo's head, so other loads count from there.
        head = memo.head if memo and carried else self.writer.now()
        repeated, reloaded = self._earlier_loads(head)
        if repeated:
            return self._skipped(head)
        intake.cover_folder(head)
        tally = Tally()
        tally.add(intake.tally)
        kinds, unchanged = sorted(intake.kinds or ["fact"]), carried
        if (options.complete or reloaded) and not (memo and memo.whole):
            unchanged += existing.read(head, kinds)
        if carried and existing.has_unmentioned_correction():
            raise Forgotten("A correction may stand or fall with a row that was carried.")
        tally.counts["unchanged"] += unchanged
        total = existing.total + carried
        if reloaded is not None:
            existing.spare_later_work(reloaded)
        retracts = options.complete and not intake.unplaced
        load = Checked(
            options,
            self.spool,
            arrangement,
            existing,
            self.spool.size(),
            retract_until=head.commit if retracts else None,
            defining=[Define(rules) for rules in intake.attributor.defining],
            opening=self._opening(),
            closing=self._closing,
            finishes=bool(options.version and self.noted_run),
        )
        equivalents = options.spellings and Equivalents(options.spellings, again=bool(reloaded))
        respeller = Respeller(intake.attributor.catalog, options.respelling)

        def passing(dry_run: bool, tally: Tally) -> Pass:
            marks = Marks(options, head.commit, self._covers)
            alone = arrangement.alone
            policy = Policy(
                options.skip_bad,
                dry_run,
                reloaded,
                alone,
                marks,
                respeller,
                equivalents,
                options.unbarred,
            )
            return Pass(self.writer, load, policy, tally)

        # Only the graph can refuse some rows, and a refusal must come before any commit.
        may_conflict = intake.may_conflict or (intake.named and head.commit > 0)
        allowed = allowance.of(total)
        may_exceed = allowance.limited and not (retracts and total - unchanged <= allowed)
        if ((may_conflict and not options.skip_bad) or may_exceed) and not options.dry_run:
            rehearsal = passing(True, Tally())
            rehearsal.run()
            self._refuse(rehearsal.tally, allowed, total)
        matched = tally.counts["unchanged"]
        done = self._write(passing(options.dry_run, tally))
        self._refuse(done.tally, allowed if options.dry_run else inf, total)
        if memo and done.last:
            existing.note_standing()
            about = {"kinds": kinds, "complete": options.complete, "told": dict(options.told())}
            # A row that only the planner finds unchanged may equal another source's claim.
            about["own"] = done.tally.counts["unchanged"] == matched
            is_whole = not done.tally.counts["rejected"]
            # The load has succeeded, whatever becomes of its memo.
            with suppress(QuothError):
                memo.save(
                    self.writer, self.spool, done.last, self.run_id, about if is_whole else {}
                )
        return Report(
            run=self.run_id,
            first_commit=done.first_commit,
            commit=done.commit,
            dry_run=options.dry_run,
            rejections=tuple(done.tally.rejections),
            planned=tuple(done.tally.planned),
            replaced_corrections=tuple(done.tally.replaced_corrections),
            warnings=tuple(
                warnings(
                    done.tally,
                    total,
                    held_back=options.complete and not retracts,
                    allowed=allowance.covers_all,
                )
            ),
            **done.tally.counts,
        )

    def _refuse(self, tally: Tally, allowed: float, total: int) -> None:
        if not self.options.skip_bad:
            tally.raise_rejections()
        if (retracted := tally.counts["retracted"]) > allowed:
            raise LimitExceeded(
                f"The load would retract {retracted:,} of its source's {total:,} claims, and "
                f"--max-retract is {self.options.max_retract}. Was the file cut short? "
                "Nothing was written."
            )

    def _covers(self, source: str, extractor: str | None) -> bool:
        folder, memo = self.provenance.source, self.options.memo
        if memo and memo.whole:
            return [source, extractor] in memo.whole["scopes"]
        inside = isinstance(folder, Folder) and source.startswith(folder.name + "/")
        return (inside and extractor == self.provenance.extractor) or self.spool.has_scope(
            source, extractor
        )

    def _skipped(self, head: Reader) -> Report:
        dry_run = self.options.dry_run
        return Report(run=self.run_id, commit=head.commit, skipped=True, dry_run=dry_run)

    def _write(self, writing: Pass) -> Pass:
        try:
            writing.run()
        except BaseException as error:
            own_run, self.has_written = self.options.own_run, bool(writing.first_commit)
            if own_run and writing.first_commit and not isinstance(error, Unavailable):
                # The first error is the one to report, even if this note cannot be written.
                with suppress(QuothError):
                    self.writer.write([Describe(ended(own_run, error, dict(writing.tally.counts)))])
            raise
        return writing

    def _earlier_loads(self, head: Reader) -> tuple[bool, Reloaded | None]:
        """Whether to skip this version and, if it is the one last loaded, when it was loaded."""
        version, at = self.options.version, self.options.at
        if version is None or not version.digest:
            return False, None
        if self._earlier and self._earlier[0] is head:
            return self._earlier[1]
        (found,) = head.rows(
            "ledger/write/loaded",
            name=version.name,
            extractor=self.provenance.extractor,
            digest=version.digest,
            at=at and stamp(at),
            schema=self.provenance.schema_version,
            complete=self.options.complete,
        )
        ended = found["finished"]
        reloaded = Reloaded(ended, frozenset(found["commits"])) if ended else None
        self._earlier = head, (found["repeated"], reloaded)
        return self._earlier[1]

    def _opening(self) -> list[Operation]:
        if (id := self.options.own_run) is None:
            return []
        version = self.options.version
        run = Run(
            id=id,
            parent=self.around.run if self.around and self.around.run != id else None,
            name=f"load {version.name}" if version else "load",
            agent=SYSTEM_AGENT,
            started_at=self.started_at,
            details=dict(self.options.details),
        )
        return [Describe(run)]

    def _closing(self, tally: Tally) -> Sequence[Operation]:
        options = self.options
        operations = list(options.notes)
        if options.version and self.noted_run:
            operations.append(finished(options, self.noted_run))
        if options.own_run:
            operations.append(Describe(ended(options.own_run, None, dict(+tally.counts))))
        return operations
