"""The handle that writes to one graph, and gives out snapshots of it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Self, TypeVar

from pydantic import JsonValue

from quoth.ledger.plan.operations import Define, Restore
from quoth.ledger.read.feed import Feed
from quoth.ledger.read.listing import chosen_kinds
from quoth.ledger.snapshot import Snapshot
from quoth.ledger.transaction import Transaction, resulting_claims
from quoth.ledger.write import revert
from quoth.ledger.write.drafting.holder import DraftHolder
from quoth.ledger.write.load.engine import run_load
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.receipts import Attributor, source_of, users_rules
from quoth.ledger.write.runs.open_run import OpenRun
from quoth.ledger.write.runs.running import new_run_id, running
from quoth.ledger.write.writer import Writer
from quoth.model.claim import Claim
from quoth.model.correction import Correction
from quoth.model.errors import InvalidInput
from quoth.model.load import Item, Report
from quoth.model.provenance import Provenance
from quoth.model.run import Run
from quoth.model.schema import Schema
from quoth.model.statement import Kinds, Statement
from quoth.model.times import stamp
from quoth.store.failures import MayNotWrite

AnyRepository = TypeVar("AnyRepository", bound="Repository")
"""For a function that gives a repository of the class that it was given."""


class Repository:
    """The part of `quoth.Repository` that the ledger provides."""

    def __init__(self, writer: Writer, *, owns_connection: bool = True) -> None:
        self._writer = writer
        self._owns_connection = owns_connection

    def __repr__(self) -> str:
        return f"Repository(uri={self._writer.database.uri!r}, graph={self.graph!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. Its snapshots cannot be read afterwards."""
        if self._owns_connection:
            self._writer.database.close()

    @property
    def graph(self) -> str:
        return self._writer.graph

    def now(self, *, or_later: bool = False) -> Snapshot:
        """The graph as it stands. The snapshot stays there, whatever is written later.

        With `or_later`, a question in Cypher may be answered as of a later commit, which its answer
        names. Many threads that ask beside constant writes then wait far less.
        """
        return Snapshot(replace(self._writer.now(), or_later=or_later))

    def draft(self, name: str) -> Self:
        """The same graph, where every write goes into a draft, and `now` reads through that.

        The graph holds none of it until the draft is approved. The first write opens the draft.
        """
        writer = self._writer
        return type(self)(writer.into(DraftHolder(writer, name)), owns_connection=False)

    def as_of(self, when: int | datetime) -> Snapshot:
        """The graph as it stood at a commit number or a moment. A future one has the last commit.

        A moment after the last commit first waits for any write in flight, by taking the graph's
        lock. That needs a database user who may write.
        """
        head = self._writer.now()
        draft = head.held and head.held.draft
        if draft and not (isinstance(when, int) and when >= draft.commit):
            raise InvalidInput(
                "A draft is read as if it were approved now, and not as of the past."
            )
        if isinstance(when, int):
            return Snapshot(head.back_to(when))
        if head.written_at and stamp(when) > head.written_at:
            try:
                self._writer.settle()
            except MayNotWrite as error:
                raise MayNotWrite(
                    "Reading as of a moment after the last commit must wait for writes in flight, "
                    "which needs the right to write. Read the graph as it is now, or as of commit "
                    f"{head.commit} ({head.written_at})."
                ) from error
            head = self._writer.now()
        return Snapshot(head.back_to_moment(when))

    def feed(
        self,
        after: int = 0,
        *,
        as_of: int | datetime | None = None,
        follow: bool = False,
        kind: Kinds = "fact",
    ) -> Feed:
        """What each commit after this one started, ended and erased, in order.

        A copy that applies every update equals the graph. The feed ends at the moment `as_of`,
        or else at the last commit. With `follow`, it waits for more and never ends.
        """
        database, kinds = self._writer.database, chosen_kinds(kind)
        through = None if as_of is None else self.as_of(as_of).commit
        return Feed(database, self.graph, after, through, kinds, follow=follow)

    def define(self, schema: Schema) -> Schema:
        """Add a schema version. Defining it again is harmless; changing it is `EditInPlace`.

        Returns the schema, expanded if it `extends` another.
        """
        rules = users_rules(schema, self._writer)
        self._writer.write([Define(rules)])
        return rules.schema.model_copy(deep=True) if schema.extends else schema

    def record(
        self,
        statement: Statement,
        provenance: Provenance | None = None,
        *,
        at: datetime | None = None,
    ) -> Claim:
        """Record a statement, superseding what differs in its slot. Returns the claim that stands.

        An equal claim is returned as it is. One under a later schema raises `Outdated`.
        """
        with self.transaction(at=at) as transaction:
            pending = transaction.record(statement, provenance)
        return pending.claim

    def record_many(
        self,
        statements: Iterable[Item],
        provenance: Provenance | None = None,
        *,
        complete: bool = False,
        at: datetime | None = None,
        dry_run: bool = False,
        skip_bad: bool = False,
        max_retract: int | str | None = None,
    ) -> Report:
        """Load any number of statements, in bounded memory and bounded commits.

        All are checked first: a bad one raises `RowsRejected` with nothing written, unless
        `skip_bad`. A `complete` load retracts what its sources no longer say. Unlike `record`, a
        load does not bring back what was superseded, retracted or reverted by name.

        A load that would leave a source with under half of its claims is refused. `max_retract`
        sets another limit: a number of claims, or a share such as "100%".
        """
        source = provenance and source_of(provenance)
        version = source if complete and source and source.digest else None
        options = Load(
            provenance, complete, at, dry_run, skip_bad, version, max_retract=max_retract
        )
        return run_load(self._writer, statements, options)

    def supersede(
        self,
        id: str | Sequence[str],
        statement: Statement | Correction,
        provenance: Provenance | None = None,
        *,
        at: datetime | None = None,
        wrong: bool = False,
    ) -> Claim:
        """Replace a claim, or merge several, with a new one.

        Give the whole new statement, or a `Correction`, which keeps all that it does not change.
        With `wrong`, the same commit records the receipt's agent's verdict on what is replaced.
        Raises `AlreadySuperseded`, which names the winner, or `AlreadyRetracted`.
        """
        with self.transaction(at=at) as transaction:
            pending = transaction.supersede(id, statement, provenance, wrong=wrong)
        return pending.claim

    def retract(
        self,
        id: str,
        provenance: Provenance | None = None,
        *,
        at: datetime | None = None,
        wrong: bool = False,
    ) -> Claim:
        """End a claim with no successor, and return it. Source and schema default to its own.

        With `wrong`, the same commit records that verdict, as the receipt's agent's. Then the same
        saying from its source is not believed, whichever extractor reads it.
        """
        with self.transaction(at=at) as transaction:
            pending = transaction.retract(id, provenance, wrong=wrong)
        return pending.claim

    def revert(self, id: str, provenance: Provenance | None = None) -> list[Claim]:
        """Undo by appending. Returns the restored claims.

        An active claim gives way to what it replaced: one claim, each part of a merge, or nothing.
        An ended claim comes back, in place of whatever has replaced it. A restored claim keeps its
        source, extractor and schema, so the receipt needs only a run.
        """
        writer = self._writer
        operations = revert.undo(writer.now(), id, Attributor(writer), provenance)
        claims = resulting_claims(writer, writer.write(operations))
        return [
            claim
            for operation, claim in zip(operations, claims, strict=True)
            if claim and isinstance(operation, Restore)
        ]

    @contextmanager
    def transaction(
        self, provenance: Provenance | None = None, *, at: datetime | None = None
    ) -> Iterator[Transaction]:
        """Gather several changes into one commit. `provenance` fills in what theirs leave out."""
        transaction = self._begin(provenance)
        try:
            yield transaction
        finally:
            transaction._open = False
        transaction._write(at)

    def _begin(self, provenance: Provenance | None) -> Transaction:
        return Transaction(self._writer, provenance)

    def run(
        self,
        id: str | None = None,
        *,
        name: str | None = None,
        agent: str | None = None,
        parent: OpenRun | str | None = None,
        inputs: JsonValue = None,
        details: dict[str, JsonValue] | None = None,
        contract: dict[str, JsonValue] | None = None,
    ) -> AbstractContextManager[OpenRun]:
        """Record a run around a block. Writes inside it need not name it; inner runs nest.

        Asyncio tasks inherit the run. Threads and processes do not: give them `parent`, or use the
        handle's `wrap` or `environment`. If the block completes, its outputs are checked against
        `contract`, a JSON Schema. The check is recorded, and a failed one raises nothing.
        """
        if isinstance(parent, OpenRun):
            agent, parent = agent or parent.agent, parent.id
        run = Run(
            id=id or new_run_id(),
            parent=parent,
            name=name,
            agent=agent,
            inputs=inputs,
            details=details or {},
        )
        return running(self._writer, run, contract)
