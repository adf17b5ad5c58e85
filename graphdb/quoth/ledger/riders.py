"""Adds operations to every commit that is made through one repository."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.operations import Operation
from quoth.ledger.read.reader import Reader
from quoth.ledger.repository import AnyRepository
from quoth.ledger.write.commit import Prepared, Written
from quoth.ledger.write.writer import Writer

Rider = Callable[[Sequence[Operation]], tuple[Operation, Operation]]
"""Given the operations of a commit, gives one to plan before them and one to plan after them."""


def with_rider(repo: AnyRepository, rider: Rider) -> AnyRepository:
    """The same graph. What the rider records is committed with each write, or not at all."""
    return type(repo)(_Ridden(repo._writer, rider), owns_connection=False)


class _Ridden(Writer):
    """Hands everything to the graph's own writer, so that writes still share transactions."""

    def __init__(self, writer: Writer, rider: Rider) -> None:
        self.database, self.graph, self.timeout = writer.database, writer.graph, writer.timeout
        self._writer, self._rider = writer, rider

    @property
    def unridden(self) -> Writer:
        return self._writer.unridden

    def now(self) -> Reader:
        return self._writer.now()

    def catalog(self, *, fresh: bool = False) -> Catalog:
        return self._writer.catalog(fresh=fresh)

    def settle(self) -> None:
        self._writer.settle()

    def prepare(self, operations: Sequence[Operation], after: Prepared | None) -> None:
        """Nothing is planned ahead, since the rider is asked only when a commit is written."""

    def write(self, operations: Sequence[Operation], **options: Any) -> Written:
        first, last = self._rider(operations)
        written = self._writer.write([first, *operations, last], **options)
        return replace(written, results=written.results[1:-1])
