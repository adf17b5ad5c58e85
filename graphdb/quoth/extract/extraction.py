"""An extraction from start to finish."""

import secrets
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from quoth import extras
from quoth.extract import journal
from quoth.extract.agenda import Agenda, Document
from quoth.extract.calls import Attempt, Calls
from quoth.extract.chunks import Chunk, split
from quoth.extract.committing import ReadingWriter, shares_slots
from quoth.extract.functions import Function, OwnFunction
from quoth.extract.method import Method
from quoth.extract.models import LanguageModel
from quoth.extract.readings import Recipe
from quoth.extract.records import last_erasure
from quoth.extract.report import Extracted, ReportBuilder
from quoth.ledger import Repository, not_datable, reader_of
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.load import Rejected
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema
from quoth.model.times import utc
from quoth.views.private import refresh_view

if TYPE_CHECKING:
    from pydantic_ai.models import Model

_CHUNK_SIZE = 8_000
_MOST_PARALLEL = 256


def extract(
    repo: Repository,
    documents: Iterable[Source | Rejected] | None = None,
    *,
    schema_version: str,
    model: "str | Model | None" = None,
    function: Function | None = None,
    prompt: str | None = None,
    source: str | None = None,
    extractor: str = "extract",
    agent: str | None = None,
    again: bool = False,
    at: datetime | None = None,
    max_retract: int | str | None = None,
    dry_run: bool = False,
    chunk_size: int | None = None,
    parallel: int = 4,
    timeout: float = 300.0,
    retries: int = 4,
    progress: Callable[[int, int], None] | None = None,
) -> Extracted:
    """Read the documents that need it with a `model` or a `function`, and load what they say.

    A document is a `Source` with its text; with none given, the graph's stored texts are read. It
    is read again only if its text, the schema version, the model or the `prompt` has changed, or
    with `again`. A document that fails is listed in the report, and keeps its old claims.

    `quoth_loaders.documents` gives files. A document that has moved stays the same document, and
    one that has left a folder given there loses its claims. For texts of your own, `source` names
    the folder: "reports" holds the sources whose names begin with "reports/", and the given
    documents are taken to be all of it. With no documents, it narrows the stored texts to that
    folder, or to the one source of that name.

    Losing most of a folder's documents is refused, and a reading that loses most of its document's
    claims fails. `max_retract`, a number of claims or a share such as "80%", says how many may be
    lost instead. In a draft, either is only a warning. `at` dates the commits in the past.

    A model reads parts of at most `chunk_size` characters, 8,000 unless told. A function gets
    whole documents unless told, and may be async. `timeout` and `retries` apply to each call to a
    model. `progress` is told how many documents are done, and how many are due.
    """
    Provenance(source=source, schema_version=schema_version, extractor=extractor, agent=agent)
    _check_numbers(chunk_size, parallel, timeout, retries)
    if (model is None) == (function is None):
        raise InvalidInput("Give either a model (--model) or a function of your own (--with).")
    schema = _defined(repo, schema_version)
    method: Method
    if model is not None:
        method = LanguageModel(model, schema, prompt, timeout, retries)
        chunk_size = chunk_size or _CHUNK_SIZE
    else:
        assert function is not None
        if prompt is not None:
            raise InvalidInput("A prompt is for a model. A function of your own takes none.")
        if chunk_size:
            extras.require("extract", "Splitting documents")
        method = OwnFunction(function, schema)
    recipe, totals = Recipe(extractor, schema.version, method.model, method.prompt), ReportBuilder()
    if (at := at and utc(at)) and repo.now().draft:
        raise not_datable()
    with TemporaryFile(prefix="quoth-") as file:
        agenda = Agenda(repo, recipe, totals, file, again=again, max_retract=max_retract)
        if documents is None:
            agenda.consider_stored(source)
        else:
            agenda.consider(documents, source)
        id = f"extract-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        writer = ReadingWriter(repo, id, schema, recipe, totals, at=at, max_retract=max_retract)
        work = _Extraction(
            repo, schema, method, recipe, agenda, writer, totals, chunk_size, at, again
        )
        has_work = bool(agenda.size or agenda.departures or agenda.news)
        if has_work:
            writer.check_date()
        if dry_run:
            work.estimate()
        elif has_work:
            work.run(id, agent, parallel, progress or (lambda *_: None))
            refresh_view(repo)
    run = id if has_work and not dry_run else None
    return totals.report(run=run, commit=repo.now().commit, dry_run=dry_run)


def _check_numbers(chunk_size: int | None, parallel: int, timeout: float, retries: int) -> None:
    if chunk_size is not None and chunk_size < 100:
        raise InvalidInput("The chunk size counts characters, and must be at least 100.")
    if not 1 <= parallel <= _MOST_PARALLEL:
        raise InvalidInput(f"The number of parallel calls must be from 1 to {_MOST_PARALLEL}.")
    if not 0 < timeout <= 86_400 or retries < 0:
        raise InvalidInput("The timeout must be above 0 and at most a day, and retries 0 or more.")


def _defined(repo: Repository, version: str) -> Schema:
    schemas = {schema.version: schema for schema in repo.now().schemas()}
    if version not in schemas:
        known = f", which has {', '.join(list(schemas)[-10:])}" if schemas else ""
        raise NotFound(
            f"Schema {version} is not defined in graph {repo.graph}{known}. It says what to "
            "look for, so define it first, with `quoth schema add` or Repository.define."
        )
    return schemas[version]


@dataclass(frozen=True)
class _Extraction:
    repo: Repository
    schema: Schema
    method: Method
    recipe: Recipe
    agenda: Agenda
    writer: ReadingWriter
    totals: ReportBuilder
    chunk_size: int | None
    at: datetime | None
    again: bool

    def estimate(self) -> None:
        with self._journal() as answers:
            for document in self.agenda:
                chunks = self._chunks(answers, document)
                unpaid = [chunk for chunk in chunks if self.again or not answers.get(chunk)]
                self.totals.counts.update(sources=1, calls=len(unpaid))

    def run(
        self, id: str, agent: str | None, parallel: int, progress: Callable[[int, int], None]
    ) -> None:
        repo, recipe, totals, writer = self.repo, self.recipe, self.totals, self.writer
        details = {"extractor": recipe.extractor, "schema_version": recipe.schema_version}
        with (
            self.method.opened() as read,
            self._journal() as answers,
            repo.run(id, name="extract", agent=agent, details=details | self.method.details) as run,
        ):
            if self.again:
                answers.forget(document.source.name for document in self.agenda)
            calls = Calls(self.agenda, read, answers, partial(self._chunks, answers))
            batches = calls.batches(
                parallel,
                in_order=shares_slots(self.schema),
                tick=lambda: progress(calls.finished, self.agenda.size),
            )
            try:
                writer.unplaced = self.agenda.news
                writer.retract(self.agenda.departures)
                answers.forget(each.name for each in self.agenda.departures)
                with closing(batches):
                    for batch in batches:
                        written, distrusted = writer.commit(batch)
                        answers.forget(distrusted)
                        _keep_long(answers, batch, set(written))
                writer.place()
            finally:
                totals.counts.update(dict(calls.spent))
                run.outputs = dict(+totals.counts)

    def _journal(self) -> AbstractContextManager[journal.Journal]:
        # The answers do not depend on the server's address, which may change when it restarts.
        question, epoch = (
            f"{self.recipe}\n{self.schema!r}",
            last_erasure(reader_of(self.repo.now())),
        )
        return journal.opened(self.repo.graph, str(epoch), self.recipe.extractor, question)

    def _chunks(self, answers: journal.Journal, document: Document) -> list[Chunk]:
        name, text = document.source.name, document.source.text or ""
        earlier = () if self.again else answers.outlines(name)
        return split(name, text, self.chunk_size, path=document.path, at=self.at, earlier=earlier)


def _keep_long(answers: journal.Journal, batch: list[Attempt], written: set[str]) -> None:
    """Of the written documents, only those of several chunks can use their answers again."""
    long = {a.document.source.name: a for a in batch if len(a.chunks) > 1}
    answers.forget(written - long.keys())
    for name in written & long.keys():
        answers.keep(name, long[name].answered())
