"""Writes readings to the ledger. Each is a complete load of its document, though many share one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from quoth import beliefs
from quoth.extract import placing, records
from quoth.extract.agenda import Departure, Document
from quoth.extract.calls import Attempt
from quoth.extract.readings import EarlierClaim, Recipe
from quoth.extract.records import pages
from quoth.extract.report import ReportBuilder
from quoth.extract.rereading import Reconciled, Rereading
from quoth.ledger import Allowance, Load, Note, Repository, chosen_kinds, load
from quoth.model.load import Item, Rejected, Report, Row, RowsRejected
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema
from quoth.places import Whereabouts, gone_note

_HELD_BACK = "Nothing was retracted, since a rejected statement could have been about anything."
_REPLACED = "Correction {} no longer stands: the new reading says something new in its place."
_REMEDY = "To review that first, add --draft NAME. To allow it, give --max-retract {}."

_PLACES_AT_ONCE = 10_000

_SMALL = 1_000
"""So many rows and notes surely fit in one commit."""


def shares_slots(schema: Schema) -> bool:
    """Whether one document can supersede another's claim, so that their order matters."""
    return any(declared.cardinality == "latest" for declared in schema.predicates.values())


@dataclass(frozen=True, slots=True)
class _Ready:
    document: Document
    reading: Reconciled
    note: Note

    def items(self) -> Iterator[Item]:
        path, receipt = self.document.path, Provenance(source=self.document.source)
        yield self.document.source
        for each in self.reading.findings:
            if isinstance(each, Rejected):
                yield each.model_copy(update={"where": path})
            else:
                yield Row(each, receipt, path)


class ReadingWriter:
    def __init__(
        self,
        repo: Repository,
        run: str,
        schema: Schema,
        recipe: Recipe,
        totals: ReportBuilder,
        *,
        at: datetime | None,
        max_retract: int | str | None,
    ) -> None:
        self._repo, self._run, self._schema = repo, run, schema
        self._recipe, self._totals = recipe, totals
        self._allowance = None if max_retract is None else Allowance.parse(max_retract)
        self._is_drafted = bool(repo.now().draft)
        self.unplaced: Sequence[Whereabouts] = []
        """The places that are yet to be recorded."""
        self._by = Provenance(run=run, schema_version=schema.version, extractor=recipe.extractor)
        self._noting = Load(self._by, at=at)
        # Each document has been checked for losses, and a load's own guard sees only their sum.
        self._replacing = replace(
            self._noting, complete=True, kinds=chosen_kinds(None), max_retract="100%"
        )

    def check_date(self) -> None:
        """Refuse a date that the graph cannot take, before any call is paid for."""
        if self._noting.at:
            note = records.failed(self._run, self._run, self._recipe.extractor)
            load(self._repo, (), replace(self._noting, notes=[note], dry_run=True))

    def place(self) -> None:
        """Record the documents' places that were not written together with their claims."""
        news, self.unplaced = self.unplaced, []
        for start in range(0, len(news), _PLACES_AT_ONCE):
            notes = [at.note(self._run) for at in news[start : start + _PLACES_AT_ONCE]]
            self._load((), replace(self._noting, notes=notes))

    def retract(self, departures: Iterable[Departure]) -> None:
        """Retract what was extracted from documents that have left their folder."""
        ordered = sorted(departures, key=lambda each: (each.folder, each.extractor or ""))
        for (folder, extractor), some in groupby(ordered, lambda e: (e.folder, e.extractor)):
            told = {"extractor": extractor, "reason": f"No longer in {folder}."}
            how = replace(self._replacing, provenance=self._by.model_copy(update=told))
            for page in pages(each.name for each in some):
                notes = [gone_note(self._run, name, extractor) for name in page]
                sources = [Source(name=name) for name in page if extractor]
                self._load(sources, replace(how, notes=notes))

    def commit(self, attempts: Sequence[Attempt]) -> tuple[list[str], list[str]]:
        """Write the whole readings. Gives their sources' names, and those that lost too much."""
        cited = [a.document.source.name for a in attempts if a.document.cited and not a.failure]
        extractor, version = self._recipe.extractor, self._schema.version
        earlier = records.earlier_claims(self._repo, cited, extractor, version) if cited else {}
        ready, distrusted, notes = [], [], []
        for attempt in attempts:
            document, name = attempt.document, attempt.document.source.name
            outcome = attempt.failure or self._ready(attempt, earlier.get(name, []))
            if isinstance(outcome, _Ready):
                ready.append(outcome)
                continue
            self._totals.fail(document.path, outcome)
            if not attempt.failure:
                distrusted.append(name)
            if document.reasons == ("again",):
                notes.append(records.failed(self._run, name, extractor))
        if notes:
            self._load((), replace(self._noting, notes=notes))
        if ready:
            self._write(ready)
        return [each.document.source.name for each in ready], distrusted

    def _ready(self, attempt: Attempt, earlier: Sequence[EarlierClaim]) -> _Ready | str:
        """The reading as it is to be loaded, or why it is not."""
        document, source = attempt.document, attempt.document.source

        def meaning(name: str) -> str:
            return beliefs.canonical(self._repo.now(), name, source.name)

        given = placing.joined(attempt.answered(), source.text or "", self._schema, meaning)
        # In a load, a rejected statement would keep even claims whose quotes have left the text.
        unquoted = [s for s in given if isinstance(s, Rejected) and placing.is_misquoted(s)]
        findings = [s for s in given if not (isinstance(s, Rejected) and placing.is_misquoted(s))]
        reading = Reconciled(findings)
        if earlier:
            is_same = {"new", "text"}.isdisjoint(document.reasons)
            rereading = Rereading(earlier, source.text or "", self._schema, is_same_text=is_same)
            if loss := rereading.loss(findings, self._allowance):
                if not self._is_drafted:
                    return f"{loss.cause} {_REMEDY.format(loss.claims)}"
                self._totals.list("warnings", [f"{document.path}: {loss.cause}"])
            reading = rereading.reconciled(findings)
            reading = reading._replace(spared=[*reading.spared, *rereading.still_quoted(unquoted)])
        self._totals.counts["rejected"] += len(unquoted)
        self._totals.list(
            "rejections", (each.model_copy(update={"where": document.path}) for each in unquoted)
        )
        self._totals.counts["misquoted"] += sum(map(placing.is_misquoted, given))
        note = records.extracted(self._run, source, self._recipe, attempt.used)
        return _Ready(document, reading, note)

    def _write(self, batch: Sequence[_Ready]) -> None:
        """One load for all, unless a rejected statement could change another document's outcome.

        A load keeps whatever a rejected statement may have been about, in all of its sources. And
        it rejects two values for a `latest` slot, though they come from two documents.
        """
        cited = any(each.document.cited for each in batch)
        # A load's notes come last. If it may be killed between commits, its claims must have
        # their folders before it starts, or they would stay when their files went.
        sizes = (
            2 + len(e.reading.findings) + len(e.document.source.text or "") // 1_000 for e in batch
        )
        if len(self.unplaced) + sum(sizes) > _SMALL:
            self.place()
        how = replace(
            self._replacing,
            skip_bad=len(batch) == 1 or not (cited or shares_slots(self._schema)),
            notes=[*(at.note(self._run) for at in self.unplaced), *(each.note for each in batch)],
            spared={id for each in batch for id in each.reading.spared},
            unbarred={id for each in batch for id in each.reading.unbarred},
        )
        try:
            report = self._load((item for each in batch for item in each.items()), how)
        except RowsRejected as error:
            bad = {row.where for row in error.rejections} & {each.document.path for each in batch}
            # Load each bad document by itself, and the good ones between them together.
            for _, some in groupby(batch, lambda e: (e.document.path in bad or not bad) and id(e)):
                self._write(list(some))
            return
        totals, first, self.unplaced = self._totals, batch[0], []
        totals.counts["sources"] += len(batch)
        totals.counts["suppressed"] += sum(each.reading.suppressed for each in batch)
        if cited and any(isinstance(s, Rejected) and not s.subject for s in first.reading.findings):
            totals.list("warnings", [f"{first.document.path}: {_HELD_BACK}"])
        totals.list("warnings", (_REPLACED.format(id) for id in report.replaced_corrections))

    def _load(self, items: Iterable[Item], how: Load) -> Report:
        report = load(self._repo, items, how)
        self._totals.add(report)
        return report
