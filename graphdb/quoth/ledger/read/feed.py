"""What each commit changed, in order, for programs that keep a copy of a graph."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime

from quoth.format.record import place
from quoth.ledger.read.reader import Reader
from quoth.model.base import Frozen, expect
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, InvalidInput
from quoth.store.database import Database

_COMMITS_AT_ONCE = 50
_POLL_SECONDS = 0.2

_UNENDED = {
    "status": "active",
    **dict.fromkeys(("ended_commit", "ended_at", "superseded_by", "retracted_by")),
}


class Update(Frozen):
    """What one commit did: the claims that became active, and the ids of those that stopped.

    `erased` are the ids of claims, active or not, whose text a copy must now delete.
    """

    commit: int
    recorded_at: datetime
    started: tuple[Claim, ...]
    ended: tuple[str, ...]
    erased: tuple[str, ...]


class Feed:
    """Iterate over it for an `Update` of each commit. `commit` is the last one that it gave.

    Iterating again goes on from there, with whatever has been written since.
    """

    def __init__(
        self,
        database: Database,
        graph: str,
        after: int,
        through: int | None,
        kinds: list[str],
        *,
        follow: bool,
    ) -> None:
        self._database, self._graph = database, graph
        self._start(lambda: Reader.at_head(database, graph), after, through, kinds, follow=follow)

    def _start(
        self,
        now: Callable[[], Reader],
        after: int,
        through: int | None,
        kinds: list[str],
        *,
        follow: bool,
    ) -> None:
        expect(after, int, "a commit number")
        expect(through, int | None, "a commit number")
        if follow and through is not None:
            raise InvalidInput("A feed either follows the graph or ends at a commit, not both.")
        head = now()
        head.back_to(after)
        if through is not None and after > head.back_to(through).commit:
            raise InvalidInput(f"Commit {after} comes after commit {through}, where the feed ends.")
        self._through, self._kinds, self._follow = through, kinds, follow
        self._hash: str | None = None
        self.commit = after

    def __iter__(self) -> Iterator[Update]:
        while True:
            head = Reader.at_head(self._database, self._graph)
            last = head.commit if self._through is None else self._through
            if head.commit < max(self.commit, last):
                raise self._dropped()
            while self.commit < last:
                yield from self._updates(head.back_to(min(self.commit + _COMMITS_AT_ONCE, last)))
            if not self._follow:
                return
            time.sleep(_POLL_SECONDS)

    def _updates(self, reader: Reader) -> Iterator[Update]:
        first = self.commit + 1
        rows = reader.rows("ledger/read/feed", first=first, last=reader.commit, kinds=self._kinds)
        claims = reader.within([[place(first), place(reader.commit + 1) - 1]], kinds=self._kinds)
        claim = next(claims, None)
        for row in rows:
            number, started = row["commit"], []
            if number != self.commit + 1 or self._hash not in (None, row["previous"]):
                raise self._dropped()
            while claim and claim.commit == number:
                if claim.ended_commit is None:
                    started.append(claim)
                elif claim.ended_commit > number:
                    started.append(claim.model_copy(update=_UNENDED))
                claim = next(claims, None)
            self.commit, self._hash = number, row["hash"]
            yield Update(
                commit=number,
                recorded_at=row["recorded_at"],
                started=tuple(started),
                ended=row["ended"],
                erased=row["erased"],
            )
        if self.commit < reader.commit:
            raise self._dropped()

    def _dropped(self) -> Conflict:
        return Conflict(
            f"Graph {self._graph} was dropped after the feed reached commit {self.commit}. "
            "Empty the copy, and read the feed from its start."
        )
