"""What a client may call besides the public table: what handles, loads and commands need."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from quoth.api.declaring import Later, Operation, look, read, write
from quoth.api.remote import memos
from quoth.api.remote.memos import SentMemo
from quoth.api.remote.notes import OF_LOADS, OF_RUNS, SentNote, load_note
from quoth.api.remote.rows import Part, grouped
from quoth.api.table import OPERATIONS
from quoth.ledger import (
    Describe,
    Enclosing,
    Load,
    Repository,
    Transaction,
    Update,
    inside,
    load,
    writer_of,
)
from quoth.model import limits
from quoth.model.base import Name
from quoth.model.claim import Claim
from quoth.model.correction import Correction
from quoth.model.errors import InvalidInput
from quoth.model.load import Item, Outcome, Report
from quoth.model.provenance import Provenance, Source
from quoth.model.run import Run
from quoth.model.schema import Schema
from quoth.model.statement import Kind, Statement

if TYPE_CHECKING:
    import quoth.beliefs.nearest
    import quoth.explain
    import quoth.extract.records
    import quoth.graphs
    import quoth.ledger
    import quoth.places
    import quoth.search
    import quoth.trace.steps
    import quoth.usage
    import quoth.views.private
    import quoth_loaders.recorded
    import quoth_loaders.sending
else:
    quoth, quoth_loaders = Later("quoth"), Later("quoth_loaders")

_CLAIMS_IN_A_REPLY = 5_000
_COMMITS_IN_A_REPLY = 500


class SentChange(NamedTuple):
    """A change in a transaction. Later ones may refer to it by `pending`, its id on the client."""

    inside: tuple[Name, Name | None] | None
    provenance: Provenance | None = None
    ends: list[str] | None = None
    statement: Statement | None = None
    correction: Correction | None = None
    schema: Schema | None = None
    wrong: bool = False
    pending: str = ""


class SentLoad(NamedTuple):
    """The fields of a `Load` that are data. `spelling` holds its `spellings` and `respelling`."""

    provenance: Provenance | None
    complete: bool
    at: datetime | None
    dry_run: bool
    skip_bad: bool
    version: Source | None
    own_run: Name | None
    details: Mapping[str, Any]
    schemas: list[Schema]
    kinds: list[Kind]
    is_table: bool
    gone: set[str]
    max_retract: int | str | None
    spared: set[str]
    unbarred: set[str]


def graph_of(repo: Repository) -> str:
    """The first call of a connection, which checks the token and settles the graph."""
    return repo.graph


def read_catalog(repo: Repository) -> tuple[list[Schema], list[str]]:
    catalog = writer_of(repo).catalog(fresh=True)
    return [rules.schema for rules in catalog.own()], sorted(catalog.blocks)


def read_feed(
    repo: Repository, after: int, through: int | None, kinds: list[Kind], hash: str | None
) -> tuple[list[Update], str | None, bool]:
    """Some updates, the hash of the last one's commit, and whether there may be more."""
    feed, updates, claims = repo.feed(as_of=through, kind=kinds), [], 0
    feed.commit, feed._hash = max(after, 0), hash
    for update in feed:
        updates.append(update)
        claims += len(update.started) + len(update.ended)
        if claims >= _CLAIMS_IN_A_REPLY or len(updates) == _COMMITS_IN_A_REPLY:
            return updates, feed._hash, True
    return updates, feed._hash, False


def check_schemas(repo: Repository, schemas: list[Schema]) -> list[Schema]:
    """The schemas as a transaction would define them. It writes nothing."""
    transaction = Transaction(writer_of(repo), None)
    for schema in schemas:
        transaction.define(schema)
    return [rules.schema for rules in transaction._defining]


def write_changes(
    repo: Repository, changes: list[SentChange], provenance: Provenance | None, at: datetime | None
) -> tuple[int | None, list[tuple[Claim, Outcome]]]:
    """One transaction. Gives its commit, and what became of each change but a schema."""
    ids: dict[str, str] = {}
    made = []
    with repo.transaction(provenance, at=at) as transaction:
        for change in changes:
            if change.schema:
                transaction.define(change.schema)
                continue
            ends, by = [ids.get(id, id) for id in change.ends or ()], change.provenance
            new = change.statement or change.correction
            if new and (inputs := getattr(new, "derived_from", None)):
                new = new.model_copy(update={"derived_from": (*(ids.get(i, i) for i in inputs),)})
            with inside(*[Enclosing(*change.inside, repo.graph)] if change.inside else []):
                if new and ends:
                    pending = transaction.supersede(ends, new, by, wrong=change.wrong)
                elif isinstance(new, Statement):
                    pending = transaction.record(new, by)
                elif len(ends) == 1:
                    pending = transaction.retract(ends[0], by, wrong=change.wrong)
                else:
                    raise InvalidInput("A change of the transaction is malformed.")
            if new:
                ids[change.pending] = pending.id
            made.append(pending)
    return transaction.commit, [(each.claim, each.outcome) for each in made]


def write_runs(
    repo: Repository, runs: list[Run], notes: list[SentNote], agent: str | None = None
) -> None:
    """Record the start or end of runs, and what they did on the way."""
    limits.check("A transaction", len(runs) + len(notes), limits.TRANSACTION, "changes")
    described = (Describe(_signed(run, agent)) for run in runs)
    writer_of(repo).write([*described, *(load_note(it, OF_RUNS) for it in notes)])


def _signed(run: Run, agent: str | None) -> Run:
    """A run's start names its agent, as a receipt does, and that is the token too."""
    is_start = run.agent or run.started_at
    return run.model_copy(update={"agent": agent}) if agent and is_start else run


def load_rows(
    repo: Repository,
    options: SentLoad,
    notes: list[SentNote],
    spelling: Mapping[str, Any],
    memo: SentMemo | None = None,
    agent: str | None = None,
    caller: str = "",
    rows: Callable[[], Iterable[Item | Part]] = tuple,
    progress: Callable[..., None] | None = None,
) -> Report:
    """Check, plan and write a load whose file the client has read. The server gives `rows`."""
    if "system" in options.kinds:
        raise InvalidInput("A load cannot end system claims. Nothing was written.")
    settings = options._asdict()
    if spelling:
        settings |= later(quoth_loaders.sending.load_spelling)(spelling)
    if memo:
        settings |= memos.memo_settings(writer_of(repo).now(), memo, caller)
    catalog = writer_of(repo).catalog(fresh=True) if notes else None
    for note in notes:
        if catalog and note.version == "quoth/place/1":
            # The note would bring back a name that was erased.
            catalog.refuse_blocked("source", note.subject)
    written = [load_note(note, OF_LOADS) for note in notes]
    items = (_signed(item, agent) if isinstance(item, Run) else item for item in rows())
    return load(repo, grouped(items), Load(**settings, notes=written, progress=progress))


def later(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function that a name under `quoth_loaders` stands for."""
    return Operation(function, None).function


class _Supporting:
    graph_of = look(graph_of)
    read_catalog = look(read_catalog)
    read_feed = look(read_feed)
    check_schemas = look(check_schemas)
    write_changes = write(write_changes, drafts=True)
    write_runs = write(write_runs, drafts=True)
    load_rows = write(load_rows, drafts=True)

    # For commands
    list_graphs = look(quoth.graphs.list_graphs)
    near_names = read(quoth.beliefs.nearest.near_names)
    is_mentioned = read(quoth.beliefs.nearest.is_mentioned)
    promote = read(quoth.explain.promote)
    uses_of = read(quoth.usage.uses_of)
    flush = look(quoth.usage.flush)
    cache_words = look(quoth.search.cache_words)
    build_vectors = look(quoth.search.build_vectors)
    refresh_view = look(quoth.views.private.refresh_view)

    # For loads and extractions
    recall_whole = read(memos.recall_whole)
    recall_parts = read(memos.recall_parts)
    family = read(quoth.trace.steps.family)
    known_files = read(quoth.places.known_files)
    stored_name = read(quoth.places.stored_name)
    versions_with_text = read(quoth.places.versions_with_text)
    example_facts = read(quoth_loaders.recorded.example_facts)
    facts_about = read(quoth_loaders.recorded.facts_about)
    known_runs = read(quoth_loaders.recorded.known_runs)
    noted = read(quoth.ledger.noted)
    other_table = read(quoth_loaders.recorded.other_table)
    subjects_of = read(quoth_loaders.recorded.subjects_of)
    earlier_claims = look(quoth.extract.records.earlier_claims)
    holdings = read(quoth.extract.records.holdings)
    last_erasure = read(quoth.extract.records.last_erasure)
    last_readings = read(quoth.extract.records.last_readings)
    source_names = read(quoth.extract.records.source_names)
    stale_readings = look(quoth.extract.records.stale_readings)
    stored_versions = read(quoth.extract.records.stored_versions)
    withdrawn_versions = read(quoth.extract.records.withdrawn_versions)


CALLS = {
    name: each
    for name, each in (vars(_Supporting) | OPERATIONS).items()
    if isinstance(each, Operation) and each.role
}
"""All that a server carries out, by name."""
