"""Lets a load pass over a file, or a part of one, that it has read before.

A load leaves a memo: for the digest of the file and of each `RowGroup`, the places of the claims
that equal its statements. Claims never change, so that stays true. The next load *carries* a group,
and makes none of its statements, if all of those claims are still active.

A memo is a cache, outside the hashes. Any erasure removes all of a graph's.
"""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from pydantic_core import from_json

from quoth.format.encoding import Document, canonical
from quoth.format.record import CommitRecord, Range, commit_of, joined, ranges
from quoth.forwarding import forwarded
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.load.spool import Spool
from quoth.ledger.write.writer import Writer
from quoth.model.errors import Conflict
from quoth.model.load import Item

FEWEST = 200
"""A load of fewer statements is too quick to be worth remembering."""

_MOST = 250_000
"""Parts, stretches of places or sources in one memo, all of which are held in memory."""

Scope = Sequence[str | None]
"""A source name and an extractor, as a list or a tuple."""


class RowGroup(NamedTuple):
    """Items that `digest` stands for, such as the cells of one row.

    They are facts under the load's own receipt, and share no slot with the rest of the load.
    """

    digest: str
    items: Callable[[], Iterable[Item]]


class Forgotten(Conflict):
    """What was carried cannot be relied on after all. Nothing was written: load without a memo."""


class Memo:
    """The memo of one load.

    `key` stands for the file's name and for all the settings that decide how it is read.
    `carried` counts the statements that were not made, and `places`
    holds their claims by the run that confirms them, with None for the load's own.
    """

    def __init__(self, head: Reader, key: str) -> None:
        self.head, self._key = head, f"{head.graph}/{key}"
        self.carried = 0
        self.places: dict[str | None, list[Range]] = {}
        self.whole: Document | None = None
        self._last: Document = {}
        self._active: list[Range] = []
        self._remembered: dict[str, list[Range]] | None = None
        self._kept: dict[str, list[Range]] = {}

    def carry_whole(self, digest: str) -> Document | None:
        """Carry the whole file, if its last load was `told` this digest. Gives all it was told."""
        whole = self._last = self._recall("whole")
        if not whole or whole["told"].get("digest") != digest:
            return None
        self._read_active(whole["scopes"], whole["kinds"])
        places = _places_of(whole)
        if not (places == self._active if whole["complete"] else self._are_active(places)):
            return None
        self.whole, self.carried, self.places = whole, whole["count"], dict(whole["places"])
        return dict(whole["told"])

    def carry(self, digest: str, scope: Scope) -> bool:
        """Carry a part, if it can be."""
        if self._remembered is None:
            self._remembered = self._recall("parts")
            if self._remembered:
                self._read_active([scope], ["fact"])
        places = self._remembered.pop(digest, None)
        if places is None or not self._are_active(places):
            return False
        self._kept[digest] = places
        self.places.setdefault(None, []).extend(places)
        for first, last in places:
            self.carried += last - first + 1
        return True

    def carriable(self, scope: Scope) -> dict[str, int]:
        """The digest of each part that could be carried, with its number of statements."""
        parts = self._recall("parts")
        if parts:
            self._read_active([scope], ["fact"])
        return {
            digest: sum(last - first + 1 for first, last in places)
            for digest, places in parts.items()
            if self._are_active(places)
        }

    def not_carried(self) -> Iterator[Range]:
        """The places of the source's other active claims."""
        return _without(self._active, joined(sorted(self.places[None])))

    def save(
        self, writer: Writer, spool: Spool, last: CommitRecord, run: str | None, about: Document
    ) -> None:
        """Remember a load that has ended with this commit.

        `about` gives its `kinds`, whether it was `complete`, whether each row equals a claim of its
        `own` sources, and what it was `told` to keep. It is empty if the file cannot be carried
        whole.
        """
        count = self.carried + spool.count
        if self.whole or count < FEWEST:
            return
        parts = self._kept
        for digest, places in spool.standing_parts(_MOST - len(parts)):
            parts[digest] = ranges(places)
        whole = None
        if about and (by_run := spool.standing_places(_MOST)) is not None:
            own = joined(sorted(by_run.pop(run or "", []) + self.places.get(None, [])))
            places_by_run = [*by_run.items(), *([(None, own)] if own else [])]
            found = {"places": places_by_run, "scopes": spool.scopes(), "count": count}
            whole = canonical(about | found)
        memo = {"key": self._key, "whole": whole, "parts": json.dumps(parts, separators=(",", ":"))}
        where = {"since": self.head.commit, "commit": last.number, "hash": last.hash}
        writer.maintain("ledger/write/remember", memo=memo | where)

    def _recall(self, part: str) -> Document:
        if self.head.held:
            # A memo knows nothing of what a draft has changed.
            return {}
        rows = self.head.rows("ledger/write/recall", key=self._key, part=part)
        return dict(from_json(rows[0]["text"])) if rows and rows[0]["text"] else {}

    def _read_active(self, scopes: list[Scope], kinds: list[str]) -> None:
        if (left := self._left_of_last(scopes, kinds)) is not None:
            self._active = left
            return
        (row,) = self.head.rows("ledger/write/active_places", scopes=scopes, kinds=kinds)
        stretches: list[Range] = []
        for first, last, places in row["found"]:
            stretches += ranges(places) if places else [[first, last]]
        self._active = joined(sorted(stretches))

    def _left_of_last(self, scopes: list[Scope], kinds: list[str]) -> list[Range] | None:
        """The last load's claims that have not ended, if the scopes have no other active claim.

        That is the usual case, and counting shows it.
        """
        last = self._last
        if not last.get("own") or (last["scopes"], last["kinds"]) != ([*map(list, scopes)], kinds):
            return None
        places = _places_of(last)
        # Another load may have left the memo since this one read the head.
        if not places or commit_of(places[-1][1]) > self.head.commit:
            return None
        (row,) = self.head.rows("ledger/write/scope_tally", scopes=scopes, most=_MOST)
        if row["ended"] is None:
            return None
        left = list(_without(places, ranges(row["ended"])))
        count = sum(end - start + 1 for start, end in left)
        return left if count == row["claims"] - len(row["ended"]) else None

    def _are_active(self, places: list[Range]) -> bool:
        for first, last in places:
            index = bisect_right(self._active, [first, inf])
            if index == 0 or self._active[index - 1][1] < last:
                return False
        return True


@forwarded
def memo_of(head: Reader, key: str) -> Memo:
    """The memo for a load. A server's client gets one that asks the server."""
    return Memo(head, key)


def _places_of(whole: Document) -> list[Range]:
    return joined(sorted(stretch for _, some in whole["places"] for stretch in some))


def _without(stretches: list[Range], others: list[Range]) -> Iterator[Range]:
    """What is left of some sorted stretches when others are taken out."""
    index = 0
    for first, last in stretches:
        while first <= last and index < len(others) and others[index][0] <= last:
            start, end = others[index]
            if first < start:
                yield [first, start - 1]
            first = max(first, end + 1)
            index += end <= last
        if first <= last:
            yield [first, last]
