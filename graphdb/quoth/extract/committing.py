"""Writes readings to the ledger. Each is a complete load of its document, though many share one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from quoth.extract import placing, records
from quoth.extract.calls import Attempt
from quoth.extract.method import Findings
from quoth.extract.records import Recipe
from quoth.extract.report import Tally
from quoth.extract.stored import pages
from quoth.ledger import Load, Note, Repository, chosen_kinds, load
from quoth.model.load import Item, Rejected, Report, Row, RowsRejected
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema

_HELD_BACK = "Nothing was retracted, since a rejected statement could have been about anything."
_REPLACED = "Correction {} no longer stands: the new reading says something new in its place."


def shares_slots(schema: Schema) -> bool:
    """Whether one document can supersede another's claim, so that their order matters."""
    return any(declared.cardinality == "latest" for declared in schema.predicates.values())


@dataclass(frozen=True, slots=True)
class _Ready:
    source: Source
    cited: bool
    statements: Findings
    note: Note

    def items(self) -> Iterator[Item]:
        name, receipt = self.source.name, Provenance(source=self.source)
        yield self.source
        for each in self.statements:
            if isinstance(each, Rejected):
                yield each.model_copy(update={"where": name})
            else:
                yield Row(each, receipt, name)


class Committer:
    def __init__(
        self, repo: Repository, run: str, schema: Schema, recipe: Recipe, tally: Tally
    ) -> None:
        self._repo, self._run, self._schema = repo, run, schema
        self._recipe, self._tally = recipe, tally

    def commit(self, readings: Iterable[Attempt]) -> list[str]:
        """Write the readings that succeeded, and give their documents' names."""
        ready = []
        for reading in readings:
            if reading.failure is None:
                ready.append(self._ready(reading))
            else:
                self._tally.fail(reading.document.source.name, reading.failure)
        if ready:
            self._write(ready)
        return [each.source.name for each in ready]

    def retract(self, names: Iterable[str], folder: str) -> None:
        """Retract what the extractor took from documents that have left their folder."""
        for page in pages((Source(name=name) for name in names), lambda _: 0):
            notes = [records.gone(self._run, source, self._recipe.extractor) for source in page]
            self._load(page, notes, skip_bad=False, reason=f"No longer in {folder}.")

    def _ready(self, reading: Attempt) -> _Ready:
        source = reading.document.source
        answers = ((part, reading.answers[part.number]) for part in reading.parts)
        statements = placing.joined(answers, source.text or "", self._schema)
        self._tally.counts["misquoted"] += sum(map(placing.is_misquoted, statements))
        note = records.extracted(self._run, source, self._recipe, reading.used)
        return _Ready(source, reading.document.cited, statements, note)

    def _write(self, batch: Sequence[_Ready]) -> None:
        """One load for all, unless a rejected statement could change another document's outcome.

        A load keeps whatever a rejected statement may have been about, in all of its sources. And
        it rejects two values for a `latest` slot, though they come from two documents.
        """
        cited = any(each.cited for each in batch)
        independent = len(batch) == 1 or not (cited or shares_slots(self._schema))
        items = (item for each in batch for item in each.items())
        try:
            report = self._load(items, [each.note for each in batch], skip_bad=independent)
        except RowsRejected as error:
            bad = {row.where for row in error.rejections} & {each.source.name for each in batch}
            # Each bad document goes alone, and the stretches between them stay together.
            for _, some in groupby(batch, lambda e: (e.source.name in bad or not bad) and id(e)):
                self._write(list(some))
            return
        self._tally.counts["sources"] += len(batch)
        if cited and any(isinstance(s, Rejected) and not s.subject for s in batch[0].statements):
            self._tally.list("warnings", [f"{batch[0].source.name}: {_HELD_BACK}"])
        self._tally.list("warnings", (_REPLACED.format(id) for id in report.replaced_corrections))

    def _load(
        self,
        items: Iterable[Item],
        notes: Sequence[Note],
        *,
        skip_bad: bool,
        reason: str | None = None,
    ) -> Report:
        provenance = Provenance(
            run=self._run,
            schema_version=self._recipe.schema_version,
            extractor=self._recipe.extractor,
            reason=reason,
        )
        kinds = chosen_kinds(None)
        options = Load(provenance, complete=True, skip_bad=skip_bad, kinds=kinds, notes=notes)
        report = load(self._repo, items, options)
        self._tally.add(report)
        return report
