"""Compares a checked load with the graph, a batch of rows at a time, and gives what must change."""

from collections.abc import Iterator, Sequence

from quoth.format.record import ranges
from quoth.ledger.held.steps import Held
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.planned import Step, users_changes
from quoth.ledger.plan.runs import confirmation
from quoth.ledger.write import cutting
from quoth.ledger.write.load.arrange import Arrangement
from quoth.ledger.write.load.batch import Batch, Outcomes, Policy
from quoth.ledger.write.load.existing import Existing
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.load.tally import LoadTally
from quoth.ledger.write.writer import Writer

_GENERATIONS = 100
"""How many versions of a claim within one file get a commit each, and so a moment of their own."""


class Planning:
    """Plans each row once. Absent claims are retracted up to the commit `retract_until`."""

    def __init__(
        self,
        writer: Writer,
        options: Load,
        checked: tuple[Spool, Arrangement, Existing],
        policy: Policy,
        *,
        held: Held | None,
        defining: Sequence[Operation],
        retract_until: int | None,
    ) -> None:
        self._writer, self._options, self._policy = writer, options, policy
        self._spool, self._arrangement, self._existing = checked
        self._defining, self._retract_until = defining, retract_until
        self._layers = [held] if held else []
        self._batch, self._weight, self._apart = Batch(policy), 0, False
        self.tally = LoadTally()

    def streamed(self) -> Iterator[Step]:
        """The steps as they are planned, for a load that nothing but a bad row can refuse."""
        for changes in self._pages():
            if not self._options.skip_bad:
                self.tally.raise_rejections()
            yield from changes.steps

    def held(self) -> Held:
        """All the steps, each batch planned against the graph and the batches before it."""
        self._layers.append(Held(self._layers[0].last) if self._layers else Held())
        progress, size, done = self._options.progress, self._spool.size(), 0
        for changes in self._pages():
            held = self._layers[-1]
            self._layers[-1] = held.plus(held.page_of(changes))
            if progress:
                progress("checking", done := min(size, done + cutting.BATCH), size)
        return self._layers[-1]

    def _pages(self) -> Iterator[ChangeSet]:
        self._existing.forget_kept()
        self._existing.keep(self._options.spared)
        for item, where, size in self._spool.others():
            yield from self._make_room(2 + size // cutting.CHARACTERS)
            self._batch.others.append((item, where))
        yield from self._rows()
        after, most = 0, 2 * cutting.BATCH
        while self._retract_until is not None:
            absent = self._existing.absent(self._retract_until, after, most)
            self._batch.absent = [(id, by) for _, id, by in absent]
            if len(absent) < most:
                break
            after = absent[-1][0]
            yield self._planned()
        yield self._planned()

    def _rows(self) -> Iterator[ChangeSet]:
        generations, last_source = 0, None
        historic: set[str] = set()
        for group in self._arrangement.groups():
            weight = 0
            for row in group:
                encoded = row.encoded
                weight += 1 + len(encoded.text) // cutting.CHARACTERS + len(encoded.inputs) // 4
                if encoded.by.source is not last_source:
                    last_source = encoded.by.source
                    weight += len(last_source.text or "") // cutting.CHARACTERS
            if generations < _GENERATIONS and not historic.isdisjoint(group[0].supersedes):
                generations, historic = generations + 1, set()
                yield from self._next_commit()
            yield from self._make_room(weight)
            self._batch.groups.append(group)
            if group[0].historic:
                historic.add(group[0].encoded.content["name"])
        for _, row in self._spool.rows("historic AND alone AND links IS NOT NULL"):
            if row.retracted:
                if row.encoded.content["name"] in historic:
                    historic = set()
                    yield from self._next_commit()
                yield from self._make_room(1)
                self._batch.withdrawn.append(row)

    def _next_commit(self) -> Iterator[ChangeSet]:
        yield self._planned()
        self._apart = True

    def _make_room(self, weight: int) -> Iterator[ChangeSet]:
        if self._weight and self._weight + weight > cutting.BATCH:
            yield self._planned()
        self._weight += weight

    def _planned(self) -> ChangeSet:
        batch, self._batch, self._weight = self._batch, Batch(self._policy), 0
        planned = self._writer.plan([*self._defining, batch], *self._layers, at=self._options.at)
        done: Outcomes = planned.results[-1]
        self.tally.add(done.tally)
        if self._options.memo:
            self._spool.add_standing(done.standing)
        if self._retract_until is not None:
            self._existing.keep(done.seen)
        for run, places in done.confirmed.items():
            planned.changes.steps.append(confirmation(run, ranges(places)).step())
        for change in users_changes(planned.changes.steps):
            change.apart, self._apart = self._apart, False
            scope = change.by.source.name, change.by.extractor
            self.tally.gained[scope] += bool(change.statement) - len(change.ends)
        return planned.changes
