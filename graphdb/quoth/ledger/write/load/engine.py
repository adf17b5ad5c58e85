"""A load from start to finish: check the rows, plan their changes, guard them, and apply them."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain

from quoth.format.rules import Rules
from quoth.forwarding import forwarded
from quoth.ledger.plan.operations import Define
from quoth.ledger.plan.planned import Step, WholeReading
from quoth.ledger.plan.planner import Reloaded
from quoth.ledger.plan.replay import Stale
from quoth.ledger.plan.respelling import Respeller
from quoth.ledger.plan.runs import confirmation
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.drafting.shelf import refuse_oversize
from quoth.ledger.write.load.arrange import Arrangement
from quoth.ledger.write.load.batch import Policy
from quoth.ledger.write.load.equivalents import Equivalents
from quoth.ledger.write.load.existing import Existing
from quoth.ledger.write.load.guard import Allowance, excess
from quoth.ledger.write.load.intake import Intake
from quoth.ledger.write.load.memo import Forgotten, RowGroup
from quoth.ledger.write.load.notes import Overtaken, earlier_loads
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.planning import Planning
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.load.tally import LoadTally
from quoth.ledger.write.load.writing import Writing
from quoth.ledger.write.receipts import Attributor, users_rules
from quoth.ledger.write.writer import Writer
from quoth.model.errors import Busy, Conflict, LimitExceeded, QuothError
from quoth.model.load import Folder, Item, Report, RowsRejected
from quoth.model.provenance import Provenance

_STARTS = 50
"""How often a load starts over because others have changed what it had planned for."""

_HELD_BACK = "Nothing was retracted: a rejected row could not be read, so it may not be absent."


@forwarded
def run_load(writer: Writer, items: Iterable[Item | RowGroup], options: Load) -> Report:
    source = options.provenance and options.provenance.source
    if options.version and isinstance(source, Folder):
        # Its versions follow one another, whatever each is called on disk.
        options = replace(options, version=source)
    try:
        with closing(Spool()) as spool:
            return _Load(writer, spool, options).run(items)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
            raise LimitExceeded(
                f"The load's temporary file cannot be written ({error}). "
                "Free some disk space, or point TMPDIR at a larger disk."
            ) from error
        raise


class _Load:
    def __init__(self, writer: Writer, spool: Spool, options: Load) -> None:
        self.writer, self.spool, self.options = writer, spool, options
        self.writing = Writing(writer, options, spool)
        self._earlier: tuple[Reader, tuple[bool, Reloaded | None]] | None = None

    def run(self, items: Iterable[Item | RowGroup]) -> Report:
        options, memo = self.options, self.options.memo
        Allowance.parse(options.max_retract or 0)
        if options.at and self._earlier_loads(head := memo.head if memo else self.writer.now())[0]:
            return self._report(head.commit, LoadTally(), skipped=True)

        catalog = self.writer.catalog(fresh=True)
        if options.version:
            # The load's own notes would bring the name back.
            catalog.refuse_blocked("source", options.version.name)
        defining: tuple[Rules, ...] = ()
        for schema in options.schemas:
            defining += (users_rules(schema, self.writer, defining),)
        self.intake = Intake(self.spool, Attributor(self.writer, defining), options)
        self.intake.take(items)
        self.arrangement = Arrangement(self.spool, self.intake.tally)
        self.existing = Existing(self.spool, memo, self.writing.run)
        if not options.skip_bad:
            self.intake.tally.raise_rejections()
        if self.writer.holder and not options.dry_run:
            self.writer.holder.prepare(self.writer, set(self.spool.scopes()))
        try:
            return self._until_applied()
        except BaseException as error:
            self.writing.note_failure(error)
            if isinstance(error, RowsRejected) and self.writing.has_written:
                late = LoadTally(rejections=list(error.rejections))
                late.counts["rejected"] = error.count
                late.raise_rejections(written=True)
            raise

    def _until_applied(self) -> Report:
        for _ in range(_STARTS):
            try:
                return self._attempt()
            except (Overtaken, Stale) as error:
                carried = self.options.memo and self.options.memo.carried
                if self.writing.has_written and (carried or isinstance(error, Overtaken)):
                    raise Conflict(str(error)) from None
                if carried:
                    raise Forgotten("Another writer changed the source meanwhile.") from None
        raise Busy("Others kept changing this source's claims, so the load stopped. Try again.")

    def _attempt(self) -> Report:
        """Compare the checked rows with the graph as it is now, and write the difference."""
        options, memo, intake = self.options, self.options.memo, self.intake
        carried = memo.carried if memo else 0
        # What is carried was found active at the memo's head, so other loads count from there.
        head = memo.head if memo and carried else self.writer.now()
        repeated, reloaded = self._earlier_loads(head)
        if repeated:
            return self._report(head.commit, LoadTally(), skipped=True)
        intake.cover_folder(head)
        kinds, matched = sorted(intake.kinds or ["fact"]), 0
        if (options.complete or reloaded) and not (memo and memo.whole):
            matched = self.existing.read(head, kinds)
        if carried and self.existing.has_unmentioned_correction():
            raise Forgotten("A skipped row may decide whether a correction still holds.")
        had = self.existing.counts(carried)
        retracts = options.complete and not intake.unplaced
        may_lose = retracts and had.total() > matched + carried
        planning = self._planning(head, reloaded, retracts, may_lose=may_lose)
        tally = planning.tally
        tally.add(intake.tally)
        tally.counts["unchanged"] += matched + carried
        unplanned = tally.counts["unchanged"]
        warnings = [_HELD_BACK] if options.complete and not retracts else []

        # A refusal must come before any commit, so changes are held if there may be one.
        is_linked = intake.may_conflict or bool(self.arrangement.alone)
        may_refuse = is_linked or may_lose or (intake.named and head.commit > 0)
        if may_refuse or head.held or options.dry_run:
            held = planning.held()
            warnings += self._guard(head, tally, excess(options, tally, had))
            steps: Iterator[Step] = (step for _, step in held.steps(by_source=not is_linked))
        else:
            steps = planning.streamed()
        if options.dry_run:
            return self._report(head.commit, tally, warnings)

        earlier = self.writing.written.copy()
        steps = chain(steps, self._findings(head))
        tally.counts.update(self.writing.write(steps, tally, head.commit, self._covers))
        # A row that only the planner finds unchanged may equal another source's claim.
        self._remember(kinds, tally, is_own=tally.counts["unchanged"] == unplanned)
        # What an earlier start had written, this one found unchanged.
        tally.counts.update(earlier)
        tally.counts["unchanged"] -= earlier["created"] + earlier["superseded"]
        return self._report(self.writing.commit, tally, warnings)

    def _planning(
        self, head: Reader, reloaded: Reloaded | None, retracts: bool, *, may_lose: bool
    ) -> Planning:
        options, attributor = self.options, self.intake.attributor
        own = options.version and options.version.name
        if own and may_lose and any(source != own for source, _ in self.spool.scopes()):
            options = replace(options, spared={*options.spared, *self.existing.restored(head, own)})
        policy = Policy(
            options.dry_run,
            reloaded,
            self.arrangement.alone,
            Respeller(attributor.catalog, options.respelling),
            options.spellings and Equivalents(options.spellings, again=bool(reloaded)),
            options.unbarred,
        )
        return Planning(
            self.writer,
            options,
            (self.spool, self.arrangement, self.existing),
            policy,
            held=head.held,
            defining=[Define(rules) for rules in attributor.defining],
            retract_until=(head.held.last if head.held else head.commit) if retracts else None,
        )

    def _guard(self, head: Reader, tally: LoadTally, loss: str | None) -> list[str]:
        """Refuse the load, or give its warnings. A draft is reviewed, so it may lose anything."""
        if not self.options.skip_bad:
            tally.raise_rejections()
        if draft := head.held and head.held.draft:
            changes = sum(tally.counts[each] for each in ("created", "superseded", "retracted"))
            refuse_oversize(draft.name, draft.size + changes)
        elif loss:
            raise LimitExceeded(
                f"{loss} Was the file cut short? Nothing was written. To review the change first, "
                "load it with --draft NAME. To allow it, give --max-retract 100%."
            )
        return [loss] if loss else []

    def _findings(self, head: Reader) -> Iterator[Step]:
        """Which claims the load found unchanged and, for a draft, which sources it read whole."""
        for run, stretches in self.existing.confirmed():
            yield confirmation(run, stretches).step()
        if head.held and self.options.complete:
            yield from (WholeReading(*scope, head.commit) for scope in self.spool.scopes())

    def _remember(self, kinds: list[str], tally: LoadTally, *, is_own: bool) -> None:
        options, last = self.options, self.writing.last
        if options.memo and last:
            self.existing.note_standing()
            about = {"kinds": kinds, "complete": options.complete, "own": is_own}
            about = {} if tally.counts["rejected"] else about | {"told": dict(options.told())}
            # The load has succeeded, whatever becomes of its memo.
            with suppress(QuothError):
                options.memo.save(self.writer, self.spool, last, self.writing.run, about)

    def _covers(self, source: str, extractor: str | None) -> bool:
        by, memo = self.options.provenance or Provenance(), self.options.memo
        if memo and memo.whole:
            return [source, extractor] in memo.whole["scopes"]
        inside = isinstance(by.source, Folder) and source.startswith(by.source.name + "/")
        return (inside and extractor == by.extractor) or self.spool.has_scope(source, extractor)

    def _earlier_loads(self, head: Reader) -> tuple[bool, Reloaded | None]:
        if not (self._earlier and self._earlier[0] is head):
            self._earlier = head, earlier_loads(head, self.options)
        return self._earlier[1]

    def _report(
        self, commit: int, tally: LoadTally, warnings: Iterable[str] = (), *, skipped: bool = False
    ) -> Report:
        return Report(
            run=self.writing.run,
            first_commit=self.writing.first_commit,
            commit=commit,
            skipped=skipped,
            dry_run=self.options.dry_run,
            rejections=tuple(tally.rejections),
            planned=tuple(tally.planned),
            replaced_corrections=tuple(tally.replaced_corrections),
            warnings=(*warnings, *tally.warnings()),
            **+tally.counts,
        )
