"""The first pass of a load: checks each item on its own, and spools it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from quoth.format.built_in import built_in
from quoth.ledger.plan import kinds
from quoth.ledger.plan.encoding import Attribution, encode
from quoth.ledger.plan.respelling import Respeller
from quoth.ledger.plan.runs import Describe
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.load.memo import RowGroup
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.load.tally import LoadTally
from quoth.ledger.write.receipts import Attributor
from quoth.model import limits
from quoth.model.errors import InvalidInput, NotFound, QuothError
from quoth.model.load import Folder, Item, Rejected, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.run import Run
from quoth.model.statement import Statement

_TELL_EVERY = 1_000


class Intake:
    """`unplaced` says that a rejected row could have been about anything.

    `may_conflict` says that the graph's state may yet refuse a row that has passed.
    """

    def __init__(self, spool: Spool, attributor: Attributor, options: Load) -> None:
        self.spool, self.attributor, self.options = spool, attributor, options
        self.tally = LoadTally()
        self.kinds = set(options.kinds)
        self.unplaced = False
        self.may_conflict = bool(attributor.catalog.blocks)
        self.named = False
        self._receipt = lru_cache(maxsize=256)(self._new_receipt)
        self._last: tuple[Provenance | None, tuple[Attribution, int]] | None = None

    def take(self, items: Iterable[Item | RowGroup]) -> None:
        progress, count = self.options.progress, 0
        for count, item in enumerate(self._unpacked(items), 1):
            if isinstance(item, Row):
                self._statement(item.statement, item.where or f"row {count}", item)
            elif isinstance(item, Statement):
                self._statement(item, f"row {count}", None)
            elif isinstance(item, Rejected):
                self._reject(item)
            elif isinstance(item, Source | Run):
                self._other(item, f"row {count}")
            else:
                message = f"Expected a Statement, not {type(item).__name__}."
                self._reject(Rejected(where=f"row {count}", message=message))
            if progress and count % _TELL_EVERY == 0:
                progress("checking", count, None)
        self.spool.flush()
        # The receipts hold their sources' texts, and the cache holds all of the load in a cycle.
        del self._receipt
        if progress:
            progress("checking", count, count)
        if self.options.provenance and self.options.provenance.source:
            self._cover(None)

    def cover_folder(self, head: Reader) -> None:
        """Bring the recorded sources of the load's `Folder`, if any, under completeness."""
        folder = self.options.provenance and self.options.provenance.source
        if self.options.complete and isinstance(folder, Folder):
            for row in head.rows("ledger/write/sources_in_folder", folder=folder.name):
                self._cover(Source(name=row["name"]), f"No longer in {folder.name}.")

    def _unpacked(self, items: Iterable[Item | RowGroup]) -> Iterator[Item]:
        """The items, with each part replaced by its own unless the memo carries it."""
        memo, scope = self.options.memo, None
        for item in items:
            if not isinstance(item, RowGroup):
                yield item
                continue
            if scope is None:
                by = self._receipt(None)[0]
                scope = by.source.name, by.extractor
            if not (memo and memo.carry(item.digest, scope)):
                first, rejected = self.spool.count + 1, self.tally.counts["rejected"]
                yield from item.items()
                if self.spool.count >= first and self.tally.counts["rejected"] == rejected:
                    self.spool.add_part(item.digest, first)

    def _statement(self, statement: Statement, where: str, row: Row | None) -> None:
        provenance = row.provenance if row else None
        try:
            if self._last is None or self._last[0] is not provenance:
                self._last = provenance, self._receipt(provenance)
            by, receipt = self._last[1]
            made = encode(statement, by, self.attributor.catalog, id="")
            if statement.kind != "fact" and not made.inputs:
                kinds.check(statement.kind, statement.rule, ())
            if row and (row.supersedes or row.retracted):
                limits.check("A merge", len(row.supersedes), limits.INPUTS, "claims")
                if statement.name is None:
                    raise InvalidInput("A row that supersedes or is retracted needs an id.")
        except (InvalidInput, NotFound) as error:
            about = {"subject": statement.subject, "predicate": statement.predicate}
            self._reject(Rejected(where=where, message=str(error), code=error.code, **about))
            return
        self.spool.add_row(made, receipt, where, row)
        self.kinds.add(statement.kind)
        if statement.name is not None:
            self.named = True
        if (
            made.inputs
            or by.rules.schema.strict
            or by.source.produced_by
            or (row and row.supersedes)
        ):
            self.may_conflict = True

    def _other(self, item: Source | Run, where: str) -> None:
        try:
            if isinstance(item, Run):
                where = f"run {item.id}"
                Describe(item)
                self.may_conflict = self.may_conflict or item.parent is not None
            else:
                where = f"source {item.name}"
                self._cover(item)
                self.may_conflict = self.may_conflict or item.produced_by is not None
        except QuothError as error:
            self.tally.refuse(where, error)
        else:
            self.spool.add_other(item, where)

    def _cover(self, source: Source | None, reason: str | None = None) -> None:
        """Bring a source under completeness, though it may yield no row."""
        if self.options.complete:
            default = self.options.provenance or Provenance()
            run = default.run or self.options.own_run
            given = Provenance(source=source, run=run, reason=reason)
            self.spool.add_receipt(
                self.attributor.attribute(given, default, built_in("quoth/load/1"))
            )

    def _reject(self, rejected: Rejected) -> None:
        self.tally.reject(rejected)
        if rejected.subject is None:
            self.unplaced = True
        else:
            respeller = Respeller(self.attributor.catalog, self.options.respelling)
            for subject, predicate in respeller.topics(rejected.subject, rejected.predicate):
                self.spool.spare(subject, predicate)

    def _new_receipt(self, provenance: Provenance | None) -> tuple[Attribution, int]:
        by = self.attributor.attribute(provenance, self.options.provenance)
        return by, self.spool.add_receipt(by)
