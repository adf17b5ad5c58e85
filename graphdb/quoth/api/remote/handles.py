"""The repository, snapshots, transactions and feed of a graph that is on a server."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Self

from quoth.api.remote.dispatch import RemoteReader, ServerLink, server_of
from quoth.api.remote.messages import Pin
from quoth.api.remote.notes import OF_RUNS, dump_note
from quoth.api.remote.supporting import SentChange
from quoth.api.remote.transport import Transport
from quoth.api.table import Repository, Snapshot
from quoth.format.rules import Rules
from quoth.ledger import (
    Anchor,
    Catalog,
    Describe,
    Feed,
    Pending,
    Transaction,
    Update,
    Writer,
    chosen_kinds,
    enclosing,
)
from quoth.model.base import expect
from quoth.model.correction import Correction
from quoth.model.errors import InvalidInput
from quoth.model.names import draft_name, graph_name
from quoth.model.provenance import Provenance
from quoth.model.schema import Schema
from quoth.model.statement import Kinds, Statement
from quoth.model.times import utc

_POLL_SECONDS = 0.25


def open_remote(url: str, token: str | None, graph: str | None, timeout: float) -> Repository:
    """See `quoth.connect`. With no graph named, it is the token's usual one."""
    if not 0 < timeout < float("inf"):
        raise InvalidInput("The timeout must be a positive number of seconds.")
    graph = os.environ.get("QUOTH_GRAPH") or None if graph is None else graph_name(graph)
    link: Any = ServerLink(Transport(url, token or os.environ.get("QUOTH_TOKEN"), timeout))
    try:
        return RemoteRepository(RemoteWriter(link, link.default_graph(graph), timeout))
    except BaseException:
        link.close()
        raise


class RemoteWriter(Writer):
    """It writes only what a run records of itself. Every other write is an operation's own call."""

    draft: str | None = None
    _catalog: Catalog | None = None

    def into(self, holder: object) -> Self:
        # The server would know nothing of the holder, and would commit what is meant as a trial.
        raise server_of(self).refusal()

    def adding(self, extra: object) -> Self:
        raise server_of(self).refusal()

    def now(self) -> RemoteReader:
        return self.pinned(None)

    def pinned(self, when: int | datetime | None) -> RemoteReader:
        sent = when.isoformat() if isinstance(when, datetime) else when
        reply = server_of(self).exchange("pin", self, {"arguments": {"when": sent}})
        pin, no_bookmarks = Pin(**reply["result"]), None
        return RemoteReader(
            *(self.database, self.graph, pin.commit, no_bookmarks),  # type: ignore[arg-type]
            anchor=pin.anchor and Anchor(*pin.anchor),
            exists=pin.anchor is not None,
            moment=pin.moment,
            draft=self.draft,
            revision=pin.revision,
        )

    def catalog(self, *, fresh: bool = False) -> Catalog:
        if self._catalog is None or fresh:
            schemas, blocks = server_of(self).call("read_catalog", self)
            self._catalog = Catalog("remote", map(Rules.of, schemas), blocks)
        return self._catalog

    def write(self, operations: Sequence[object], *, at: datetime | None = None) -> Any:
        runs = [each.run for each in operations if isinstance(each, Describe)]
        notes = [dump_note(each, OF_RUNS) for each in operations if not isinstance(each, Describe)]
        if None in notes or at or not operations:
            raise server_of(self).refusal()
        server_of(self).call("write_runs", self, runs, notes, None)


class RemoteSnapshot(Snapshot):
    _reader: RemoteReader

    @property
    def draft(self) -> str | None:
        return self._reader.draft


class RemoteRepository(Repository):
    _writer: RemoteWriter

    def __init__(self, writer: Writer, *, owns_connection: bool = True) -> None:
        if not isinstance(writer, RemoteWriter):
            # `open_graph` has made a plain one.
            writer = RemoteWriter(writer.database, writer.graph, writer.timeout)
        super().__init__(writer, owns_connection=owns_connection)

    def now(self, *, or_later: bool = False) -> Snapshot:
        return RemoteSnapshot(replace(self._writer.now(), or_later=or_later))

    def as_of(self, when: int | datetime) -> Snapshot:
        return RemoteSnapshot(self._writer.pinned(when if isinstance(when, int) else utc(when)))

    def draft(self, name: str) -> Self:
        writer = RemoteWriter(self._writer.database, self.graph, self._writer.timeout)
        writer.draft = draft_name(name)
        return type(self)(writer, owns_connection=False)

    def feed(
        self,
        after: int = 0,
        *,
        as_of: int | datetime | None = None,
        follow: bool = False,
        kind: Kinds = "fact",
    ) -> Feed:
        kinds, through = chosen_kinds(kind), None if as_of is None else self.as_of(as_of).commit
        return RemoteFeed(self._writer, after, through, kinds, follow=follow)

    def _begin(self, provenance: Provenance | None) -> Transaction:
        return RemoteTransaction(self._writer, provenance)


class RemoteTransaction(Transaction):
    """Each change is checked here as it is added. The server gets the calls, and checks again."""

    def __init__(self, writer: Writer, provenance: Provenance | None) -> None:
        super().__init__(writer, provenance)
        self._sent: list[SentChange] = []
        self._pending: list[Pending] = []

    def define(self, schema: Schema) -> None:
        expect(schema, Schema, "a Schema")
        if not self._open:
            raise InvalidInput("This transaction has ended. Start another.")
        schemas = [*(each.schema for each in self._sent if each.schema), schema]
        checked = server_of(self._writer).call("check_schemas", self._writer, schemas)
        self._defining = tuple(map(Rules.of, checked))
        self._sent.append(SentChange(None, schema=schema.model_copy(deep=True)))

    def record(self, statement: Statement, provenance: Provenance | None = None) -> Pending:
        return self._kept(super().record(statement, provenance), provenance, None, statement)

    def supersede(
        self,
        id: str | Sequence[str],
        statement: Statement | Correction,
        provenance: Provenance | None = None,
        *,
        wrong: bool = False,
    ) -> Pending:
        ids = list(id) if isinstance(id, Iterator) else id
        pending = super().supersede(ids, statement, provenance, wrong=wrong)
        ends = [ids] if isinstance(ids, str) else list(ids)
        return self._kept(pending, provenance, ends, statement, wrong)

    def retract(
        self, id: str, provenance: Provenance | None = None, *, wrong: bool = False
    ) -> Pending:
        pending = super().retract(id, provenance, wrong=wrong)
        return self._kept(pending, provenance, [id], None, wrong)

    def _kept(
        self,
        pending: Pending,
        provenance: Provenance | None,
        ends: list[str] | None,
        new: Statement | Correction | None,
        wrong: bool = False,
    ) -> Pending:
        # The caller can still change the statement's lists and dictionaries before the commit.
        new, around = new and new.model_copy(deep=True), enclosing(self._writer.graph)
        change = SentChange(around and around[:2], provenance, ends, wrong=wrong)
        part: dict[str, Any] = {"correction" if isinstance(new, Correction) else "statement": new}
        self._sent.append(change._replace(pending=pending.id, **part))
        self._pending.append(pending)
        return pending

    def _write(self, at: datetime | None) -> None:
        self.commit, results = server_of(self._writer).call(
            "write_changes", self._writer, self._sent, self._provenance, at
        )
        for pending, (claim, outcome) in zip(self._pending, results, strict=True):
            pending.id, pending._claim, pending._outcome = claim.id, claim, outcome


class RemoteFeed(Feed):
    """It asks for the commits after its own, so a lost connection loses and repeats nothing."""

    def __init__(
        self, writer: Writer, after: int, through: int | None, kinds: list[str], *, follow: bool
    ) -> None:
        self._writer = writer
        self._start(writer.now, after, through, kinds, follow=follow)

    def __iter__(self) -> Iterator[Update]:
        while True:
            updates, hash, more = server_of(self._writer).call(
                "read_feed", self._writer, self.commit, self._through, self._kinds, self._hash
            )
            for update in updates:
                # The hash is of the last commit, and the caller may stop before that.
                self.commit, self._hash = update.commit, hash if update is updates[-1] else None
                yield update
            if not (more or self._follow):
                return
            time.sleep(0 if more else _POLL_SECONDS)
