"""Runs Cypher that is not quoth's own: in read mode, for a bounded time."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Thread
from typing import Any, NamedTuple, TypeVar

import neo4j
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from quoth.model.errors import InvalidInput, InvalidQuestion, LimitExceeded
from quoth.store.database import Bookmarks, Database, Parameters, retrying
from quoth.store.failures import Raced

__all__ = [
    "Date",
    "DateTime",
    "Duration",
    "Failed",
    "Node",
    "Path",
    "Plan",
    "Point",
    "Relationship",
    "Session",
    "Time",
]

_GRACE = 5.0
"""Seconds to wait beyond the timeout, since Neo4j looks for overdue work only every two."""

_T = TypeVar("_T")


class Failed(InvalidQuestion):
    """Neo4j blames the statement. `status` is its code, and the message is its own."""

    def __init__(self, message: str, status: str) -> None:
        super().__init__(message)
        self.status = status


class Plan(NamedTuple):
    """What a statement would do: each operator's name, with its details."""

    reads_only: bool
    operators: list[tuple[str, str]]


class Session(NamedTuple):
    """Its statements see at least what `pin` saw. They are read as Cypher 5 on every server."""

    database: Database
    pin: Bookmarks | None
    timeout: float

    def plan(self, text: str, parameters: Parameters) -> Plan:
        """Compile a statement without running it. In a message, its first line is line 2."""
        summary = self._run(f"CYPHER 5 EXPLAIN\n{text}", parameters, neo4j.Result.consume)
        operators, pending = [], [summary.plan] if summary.plan else []
        while pending:
            operator = pending.pop()
            name = operator["operatorType"].partition("@")[0]
            operators.append((name, operator.get("args", {}).get("Details", "")))
            pending += operator.get("children", ())
        return Plan(summary.query_type == "r", operators)

    def read(
        self,
        text: str,
        parameters: Parameters,
        take: Callable[[list[str], Iterator[tuple[Any, ...]]], _T],
    ) -> _T:
        """Give `take` the columns and rows. It may stop early, and may be called again."""
        return self._run(
            f"CYPHER 5\n{text}", parameters, lambda result: take(list(result.keys()), iter(result))
        )

    def _run(self, text: str, parameters: Parameters, take: Callable[[neo4j.Result], _T]) -> _T:
        def attempt() -> _T:
            with self.database.translated(), self._blamed(), self.database.reading(self.pin) as s:
                try:
                    result = s.run(neo4j.Query(text, timeout=self.timeout), dict(parameters))
                except (TypeError, ValueError) as error:
                    raise InvalidInput(f"Neo4j cannot take this text or value: {error}.") from None
                return take(result)

        # Neo4j cannot stop in the middle of one expression, so the wait has a limit of its own.
        outcome: Future[_T] = Future()

        def work() -> None:
            try:
                outcome.set_result(retrying(attempt))
            except BaseException as error:
                outcome.set_exception(error)

        Thread(target=work, daemon=True).start()
        try:
            return outcome.result(self.timeout + _GRACE)
        except TimeoutError:
            raise self.overdue() from None

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except neo4j.exceptions.Neo4jError as error:
            code = error.code or ""
            if "TransactionTimedOut" in code:
                raise self.overdue() from None
            if code.endswith("EntityNotFound"):
                raise Raced(
                    "What the question was reading kept being deleted. Try again."
                ) from None
            if ".Statement." in code or ".Procedure." in code or "StackOverFlow" in code:
                raise Failed(error.message or code, code) from None
            raise

    def overdue(self) -> LimitExceeded:
        return LimitExceeded(
            f"The question was stopped after {self.timeout:g} seconds. Bound its variable-length "
            "paths and its loops, start from a name, or raise the timeout."
        )
