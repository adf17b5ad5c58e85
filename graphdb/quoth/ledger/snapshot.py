"""A graph as it stood at one commit."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from quoth.format.rules import stored
from quoth.ledger.read import listing
from quoth.ledger.read.diff import diff
from quoth.ledger.read.reader import Reader
from quoth.model.base import expect
from quoth.model.claim import Change, Claim, Status
from quoth.model.errors import InvalidInput
from quoth.model.schema import BUILT_IN, Schema
from quoth.model.statement import Kinds
from quoth.model.times import EARLIEST, parse_time

AnySnapshot = TypeVar("AnySnapshot", bound="Snapshot")


class Snapshot:
    """The part of `quoth.Snapshot` that the ledger provides."""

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

    @property
    def draft(self) -> str | None:
        """The name of the draft that it reads through, if any. See `Repository.draft`."""
        held = self._reader.held
        return held.draft.name if held and held.draft else None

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
        self,
        *,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | int | float | bool | None = None,
        source: str | None = None,
        run: str | None = None,
        agent: str | None = None,
        extractor: str | None = None,
        schema_version: str | None = None,
        kind: Kinds = "fact",
        status: Status | Collection[Status] | None = "active",
        min_confidence: float | None = None,
        valid_at: datetime | None = None,
        after: str | None = None,
        limit: int | None = None,
    ) -> Iterator[Claim]:
        """The claims that pass every filter, oldest first: by default, the active facts.

        `kind` and `status` take one value, several, or None for all (but system claims). To page,
        give the last id seen as `after`.
        """
        filters = {"subject": subject, "predicate": predicate, "object": object, "source": source}
        filters |= {"run": run, "agent": agent, "extractor": extractor}
        filters |= {"schema_version": schema_version, "min_confidence": min_confidence}
        chosen = {"kind": kind, "status": status, "valid_at": valid_at}
        return listing.claims(self._reader, {**filters, **chosen}, after, limit)

    def history(self, id: str, *, after: str | None = None) -> Iterator[Claim]:
        """Every version of a claim, oldest first, across supersessions, merges and reverts.

        To page, give the last id seen as `after`.
        """
        places = self._reader.places("ledger/read/history", id=self.get(id).id)
        return self._reader.within(self._reader.beyond(after, places))

    def diff(
        self,
        since: "Snapshot | int",
        *,
        kind: Kinds = "fact",
        after: str | None = None,
    ) -> Iterator[Change]:
        """The net change from an earlier snapshot or commit. What was undone is left out.

        To page, give as `after` the last change's new claim or, if it has none, its old one.
        """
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
        return diff(self._reader, commit, listing.chosen_kinds(kind), after)

    def schemas(self) -> list[Schema]:
        """The schema versions that users have defined, oldest first."""
        defined = [stored(row["definition"]) for row in self._reader.rows("ledger/read/schemas")]
        held = self._reader.held.schemas() if self._reader.held else []
        schemas = {rules.version: rules.schema for rules in (*defined, *held)}.values()
        return [
            schema.model_copy(deep=True)
            for schema in schemas
            if not schema.version.startswith(BUILT_IN)
        ]
