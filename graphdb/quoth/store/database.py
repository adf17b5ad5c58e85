"""Runs named statements on one Neo4j database."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import neo4j

from quoth.format.encoding import Document
from quoth.model.errors import QuothError
from quoth.store import statements
from quoth.store.failures import Disconnected, Raced, committing, running, translated
from quoth.store.forks import renew_after_fork

Parameters = Mapping[str, Any]
Bookmarks = neo4j.Bookmarks

METADATA = {"app": "quoth"}
"""Identifies quoth's own transactions, for the guard and for Neo4j's query log."""

_RACE_ATTEMPTS = 20
_LONGEST_PAUSE = 1.0

_FIRST_PATIENCE = 1.0
"""Seconds to keep trying an address that has never answered, and is most likely mistyped."""

_INHERITED: list[neo4j.Driver] = []
"""A parent process's drivers. Closing one, as collecting it might, would hang up on the parent."""

_T = TypeVar("_T")


def retrying(attempt: Callable[[], _T]) -> _T:
    """Repeat work that is safe to repeat: after a race, or while the server cannot be reached."""
    races, pause, deadline = 0, 0.0, None
    while True:
        began = time.monotonic()
        try:
            return attempt()
        except Raced:
            races += 1
            if races == _RACE_ATTEMPTS:
                raise
            time.sleep(max(0, races - 4) * 0.02)
        except Disconnected as error:
            deadline = deadline or time.monotonic() + error.patience
            if not error.patience or began > deadline:
                # An enclosing `retrying` must not wait all over again.
                error.patience = 0
                raise
            time.sleep(max(0, min(pause, deadline - time.monotonic())))
            pause = min(pause * 2 + 0.05, _LONGEST_PAUSE)


class _Given(dict[str, Any]):
    """A statement's parameters. The driver spells out all that it sends, for a log that is off."""

    def __repr__(self) -> str:
        return f"<{', '.join(self)}>"


def _request(name: str, parameters: Parameters) -> tuple[str, Document]:
    text, names = statements.sent(name)
    return text, {"given": _Given({name: parameters[name] for name in names})}


def _records(result: neo4j.Result) -> list[Document]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


class Transaction:
    """An open write transaction. It is rolled back unless `commit` is called."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, name: str, parameters: Parameters) -> list[Document]:
        text, sent = _request(name, parameters)
        with running(name):
            records = _records(self._transaction.run(text, sent))
        # The driver's result holds them in a cycle, so a batch would wait for the collector.
        sent["given"].clear()
        return records

    def commit(self) -> None:
        with committing():
            self._transaction.commit()


class Database:
    """A pool of connections, safe across threads and forks. Only `QuothError`s come out of it.

    Once the server has answered, work waits for `patience` seconds for it to come back. `revive`
    starts a server that is down, if it can, and gives its address.
    """

    def __init__(
        self,
        uri: str,
        auth: tuple[str, str] | None,
        name: str | None,
        *,
        patience: float = 30,
        revive: Callable[[], str | None] | None = None,
    ) -> None:
        self.uri = uri
        self.auth = auth
        self.name = name
        self._patience, self._revive = patience, revive
        self._has_answered = self._is_closed = False
        # Later reads wait for this client's own writes, even on another member of a cluster.
        self._written: frozenset[str] = frozenset()
        # A transaction that is rolled back gives no bookmark, though it saw the leader's commits.
        self._rollbacks = self._rollbacks_covered = 0
        renew_after_fork(self)

    def start_afresh(self) -> None:
        if hasattr(self, "_driver"):
            _INHERITED.append(self._driver)
        self._lock = threading.Lock()
        self._driver: neo4j.Driver = self._new_driver(self.uri)
        self.before_close: list[Callable[[], None]] = []
        if self._is_closed:
            self._driver.close()

    def close(self) -> None:
        for finish in self.before_close:
            finish()
        self._is_closed = True
        self._driver.close()

    def read(
        self, name: str, parameters: Parameters, pin: Bookmarks | None = None
    ) -> list[Document]:
        """Run a read that sees at least what `pin` saw, trying again if need be."""
        return retrying(lambda: self._read(name, parameters, pin)[0])

    def pin(
        self, name: str, parameters: Parameters, after: Bookmarks | None = None
    ) -> tuple[list[Document], Bookmarks]:
        """Run a read, and give its bookmarks. A read given those sees its commits whole."""
        return retrying(lambda: self._read(name, parameters, after))

    def written(self, pin: Bookmarks) -> Bookmarks:
        """Bookmarks that cover `pin`, and all that this client has written."""
        return pin + Bookmarks.from_raw_values(self._written)

    def stream(
        self, name: str, parameters: Parameters, pin: Bookmarks | None = None
    ) -> Iterator[tuple[Any, ...]]:
        """Run one long read in bounded memory. It is the caller's to repeat: see `retrying`."""
        with self.translated(), self._session(neo4j.READ_ACCESS, pin) as session:
            yield from session.run(*_request(name, parameters))

    def reading(self, pin: Bookmarks | None) -> neo4j.Session:
        """A session in which Neo4j refuses to write, for `store.questions`."""
        return self._session(neo4j.READ_ACCESS, pin)

    def run(self, name: str, parameters: Parameters, *, timeout: float | None) -> list[Document]:
        """Run one write that is safe to repeat, in a transaction of its own."""

        def attempt() -> list[Document]:
            with self.transaction(timeout) as transaction:
                records = transaction.run(name, parameters)
                transaction.commit()
                return records

        return retrying(attempt)

    def once(self, name: str, parameters: Parameters, *, timeout: float | None) -> list[Document]:
        """Run one write in one round trip. After `Disconnected`, its outcome is unknown."""
        text, sent = _request(name, parameters)
        with self._writing() as session, running(name):
            records = _records(session.run(neo4j.Query(text, METADATA, timeout), sent))
        sent["given"].clear()
        return records

    def plan(self, name: str) -> None:
        """Have Neo4j plan a write and keep the plan, however long that takes. It takes no lock."""
        text, _ = statements.sent(name)
        with self._writing() as session:
            session.run(f"EXPLAIN {text}", {"given": {}}).consume()

    def administer(self, name: str, parameters: Parameters) -> None:
        """Run one statement that is safe to repeat on the system database."""

        def attempt() -> None:
            with self.translated(), self._driver.session(database="system") as session:
                session.run(statements.text(name), dict(parameters)).consume()

        retrying(attempt)

    @contextmanager
    def transaction(self, timeout: float | None) -> Iterator[Transaction]:
        """Open a write transaction, which the server ends after `timeout` seconds."""
        with self._writing() as session:
            opened = session.begin_transaction(METADATA, timeout)
            try:
                yield Transaction(opened)
            finally:
                if not opened.closed():
                    with self._lock:
                        self._rollbacks += 1
                # A failed rollback must not hide its cause; the server rolls back by itself.
                with suppress(QuothError), translated(self.uri):
                    opened.close()

    @contextmanager
    def translated(self) -> Iterator[None]:
        """Raise quoth's errors in place of the driver's, ready for `retrying`."""
        try:
            with translated(self.uri):
                yield
        except Disconnected as error:
            self._has_answered |= error.was_answered
            error.patience = self._patience
            if not self._has_answered:
                error.patience = min(self._patience, _FIRST_PATIENCE)
            if self._revive and not self._is_closed and (uri := self._revive()):
                self._move_to(uri)
            raise
        self._has_answered = True

    @contextmanager
    def _writing(self) -> Iterator[neo4j.Session]:
        """A session on the leader. Later reads see all that it wrote, or saw."""
        before = self._written
        pin = Bookmarks.from_raw_values(before)
        with self.translated(), self._session(neo4j.WRITE_ACCESS, pin) as session:
            yield session
            after = session.last_bookmarks().raw_values
        with self._lock:
            self._written = self._written - before | after

    def _read(
        self, name: str, parameters: Parameters, pin: Bookmarks | None
    ) -> tuple[list[Document], Bookmarks]:
        rollbacks = self._rollbacks
        if pin is None and rollbacks > self._rollbacks_covered:
            # Only the leader is sure to have what the transaction saw.
            with self._writing() as session:
                found = _records(session.run(*_request(name, parameters))), session.last_bookmarks()
            self._rollbacks_covered = rollbacks
            return found
        with self.translated(), self._session(neo4j.READ_ACCESS, pin) as session:
            return _records(session.run(*_request(name, parameters))), session.last_bookmarks()

    def _session(self, mode: str, pin: Bookmarks | None) -> neo4j.Session:
        return self._driver.session(
            database=self.name,
            default_access_mode=mode,
            bookmarks=pin or Bookmarks.from_raw_values(self._written),
            fetch_size=10_000,
        )

    def _new_driver(self, uri: str) -> neo4j.Driver:
        with translated(uri):
            try:
                if uri.lower().startswith("http"):
                    # The driver would take it, for a preview of another protocol.
                    raise ValueError("give the Bolt address, not the web one.")
                return neo4j.GraphDatabase.driver(
                    uri,
                    auth=self.auth,
                    connection_timeout=5,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                )
            except ValueError as error:
                raise neo4j.exceptions.ConfigurationError(error) from error

    def _move_to(self, uri: str) -> None:
        """Follow a server that came back on another port."""
        with self._lock:
            if uri != self.uri:
                # Another thread may still be using the old driver, so it is closed with this one.
                self.before_close.append(self._driver.close)
                self.uri, self._driver = uri, self._new_driver(uri)
