"""A graph as it stood at one commit."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from typing import Unpack

from quoth.format.rules import stored
from quoth.ledger.read import listing
from quoth.ledger.read.diff import diff
from quoth.ledger.read.listing import Filters
from quoth.ledger.read.reader import Reader
from quoth.model.base import expect
from quoth.model.claim import Change, Claim
from quoth.model.errors import InvalidInput
from quoth.model.schema import BUILT_IN, Schema
from quoth.model.statement import Kind
from quoth.model.times import EARLIEST, parse_time


class Snapshot:
    """Gives the same answers for ever, erasure aside. Get one from `Repository.now` or `as_of`.

    It holds nothing open, and is safe across threads. Long results stream a page at a time.
    If its graph is dropped, it raises `Conflict`.
    Wherever an id is asked for, a claim's name or the start of its id will do.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def __repr__(self) -> str:
        return f"Snapshot(graph={self.graph!r}, commit={self.commit})"

    @property
    def graph(self) -> str:
        return self._reader.graph

    @property
    def commit(self) -> int:
        """The last commit that it sees; 0 if it is from before the first."""
        return self._reader.commit

    @cached_property
    def moment(self) -> datetime:
        """When `now` was called, the time given to `as_of`, or when that commit was recorded."""
        if self._reader.moment:
            return self._reader.moment
        rows = self._reader.rows("ledger/read/recorded_at")
        return parse_time(rows[0]["recorded_at"]) if rows else EARLIEST

    def get(self, id: str) -> Claim:
        """One claim, of any status. Raises `NotFound` if it had not been recorded yet."""
        return self._reader.get(id)

    def claims(
        self, *, after: str | None = None, limit: int | None = None, **filters: Unpack[Filters]
    ) -> Iterator[Claim]:
        """The claims that pass every filter, oldest first: by default, the active facts.

        Filters are `subject`, `predicate`, `object`, `source`, `run`, `agent`, `extractor`,
        `schema_version`, `min_confidence`, `valid_at`, `kind` and `status`. The last two take one
        value, several, or None for all (but system claims). To page, give the last id seen as
        `after`.
        """
        return listing.claims(self._reader, filters, after, limit)

    def history(self, id: str) -> Iterator[Claim]:
        """Every version of a claim, oldest first, across supersessions, merges and reverts."""
        return self._reader.select("ledger/read/history", id=self.get(id).id)

    def diff(
        self, since: "Snapshot | int", *, kind: Kind | Collection[Kind] | None = "fact"
    ) -> Iterator[Change]:
        """The net change from an earlier snapshot or commit. What was undone is left out."""
        if isinstance(since, Snapshot) and since.graph != self.graph:
            raise InvalidInput(f"Graphs {since.graph} and {self.graph} share no history.")
        if isinstance(since, Snapshot):
            since._reader.check_not_dropped()
        commit = since.commit if isinstance(since, Snapshot) else since
        expect(commit, int, "a Snapshot or a commit number")
        if not 0 <= commit <= self.commit:
            raise InvalidInput(
                f"Commit {commit} is not before commit {self.commit}. Give the earlier one first."
            )
        return diff(self._reader, commit, listing.chosen_kinds(kind))

    def schemas(self) -> list[Schema]:
        """The schema versions that users have defined, oldest first."""
        schemas = (
            stored(row["definition"]).schema for row in self._reader.rows("ledger/read/schemas")
        )
        return [
            schema.model_copy(deep=True)
            for schema in schemas
            if not schema.version.startswith(BUILT_IN)
        ]
