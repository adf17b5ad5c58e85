"""Reads and writes the nodes of a graph's drafts.

A draft is a head and a series of compressed pages. Pages are added at the end. Anything else, such
as leaving a row out, replaces them all with a new *edition*. A process keeps those it has read.
"""

import json
import os
import threading
import zlib
from collections import Counter, OrderedDict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import UTC, datetime

from quoth.format.encoding import Document, canonical, digest, random_hex
from quoth.ledger.held.heads import DraftHead
from quoth.ledger.held.steps import Held
from quoth.model import limits
from quoth.model.errors import LimitExceeded
from quoth.model.times import stamp
from quoth.store.database import Database

_REVISION_DIGITS = 12
_PAGES_AT_ONCE = 50
_KEPT = 8
"""The drafts whose pages a process keeps."""

_read: OrderedDict[str, Held] = OrderedDict()
_reading = threading.RLock()
_inherited: list[object] = []


def _forget_all() -> None:
    global _read, _reading
    # A forked process must not touch its parent's SQLite files, even to close them.
    _inherited.append(_read)
    _read, _reading = OrderedDict(), threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_all)


class Shelf:
    def __init__(self, database: Database, graph: str, timeout: float) -> None:
        self._database, self._graph, self._timeout = database, graph, timeout

    def heads(self, name: str | None = None) -> list[DraftHead]:
        """The open drafts, or the one with this name."""
        rows = self._database.read("ledger/drafts/heads", {"graph": self._graph, "name": name})
        return [_head(row["draft"]) for row in rows if not row["closed"]]

    def read(self, name: str) -> Held:
        """A draft as it stands. If none is open under the name, it has no id and no pages."""
        while True:
            asked = {"graph": self._graph, "name": name}
            rows, pin = self._database.pin("ledger/drafts/heads", asked)
            if not rows or rows[0]["closed"]:
                return Held(draft=DraftHead(name))
            head = _head(rows[0]["draft"])
            with _reading:
                held = _read.pop(head.edition, None) or Held()
                while held.pages < head.pages:
                    last = min(head.pages, held.pages + _PAGES_AT_ONCE) - 1
                    which = {"edition": head.edition, "first": held.pages, "last": last}
                    pages = self._database.read("ledger/drafts/pages", asked | which, pin)
                    if len(pages) <= last - held.pages:
                        break
                    for page in pages:
                        held = held.plus(json.loads(zlib.decompress(page["body"])))
                _read[head.edition] = held
                while len(_read) > _KEPT:
                    _read.popitem(last=False)
            # Fewer pages mean that the draft was replaced or closed while they were read.
            if held.pages >= head.pages:
                return replace(held, pages=head.pages, draft=head)

    def add(self, head: DraftHead, page: list[Document], commit: int, writer: str | None) -> bool:
        """Add a page that was planned at a commit. False means that it must be planned again."""
        after = head._replace(writers=sorted({*head.writers, writer or ""} - {""}))
        if not head.id:
            self.sweep(head.name)
            opened = stamp(datetime.now(UTC))
            after = after._replace(id=random_hex(16), edition=random_hex(16), opened_at=opened)
        return self._write(head, after, [page], commit)

    def rewrite(self, head: DraftHead, pages: Iterable[list[Document]], commit: int) -> bool:
        """Give a draft these pages in place of its own, unless it has changed meanwhile."""
        blank = DraftHead(head.name, head.id, random_hex(16), writers=head.writers)
        written = self._write(head, blank._replace(opened_at=head.opened_at), pages, commit)
        with _reading:
            _read.pop(head.edition, None)
        return written

    def close(self, head: DraftHead, run: str | None) -> str | None:
        """Stop writes to a draft, or with None allow them again. Gives the run that is closing it.

        That is None if the draft has changed, and another run if that began first.
        """
        rows = self._run("close", name=head.name, revision=head.revision, closing=run)
        return rows[0]["closing"] if rows else None

    def sweep(self, name: str | None = None) -> None:
        """Delete what is left of drafts that have been approved or rejected."""
        for row in self._database.read("ledger/drafts/heads", {"graph": self._graph, "name": name}):
            if row["closed"]:
                self._run("delete", name=row["draft"]["name"], id=row["draft"]["id"])
                with _reading:
                    _read.pop(row["draft"]["edition"], None)

    def _write(
        self, before: DraftHead, head: DraftHead, pages: Iterable[list[Document]], commit: int
    ) -> bool:
        bodies, revision = [], head.revision
        counts = Counter(created=head.created, superseded=head.superseded, retracted=head.retracted)
        for page in pages:
            text = canonical(page)
            revision = digest(revision + text)[:_REVISION_DIGITS]
            bodies.append(zlib.compress(text.encode(), 1))
            counts.update(_outcomes(page))
        refuse_oversize(head.name, counts.total())
        draft = head._asdict() | counts | {"revision": revision, "pages": head.pages + len(bodies)}
        draft |= {"graph": self._graph, "commit": commit, "written_at": stamp(datetime.now(UTC))}
        expected = {"edition": before.edition, "pages": before.pages, "commit": commit}
        (row,) = self._run("write", name=head.name, draft=draft, pages=bodies, expected=expected)
        return bool(row["written"])

    def _run(self, name: str, /, **parameters: object) -> list[Document]:
        given = {"graph": self._graph, **parameters}
        return self._database.run(f"ledger/drafts/{name}", given, timeout=self._timeout)


def refuse_oversize(name: str, size: int) -> None:
    if size > limits.DRAFT:
        raise LimitExceeded(
            f"Draft {name} would have {size:,} changes; the limit is {limits.DRAFT:,}. "
            "Approve it first, or divide the work among several drafts."
        )


def _head(properties: Document) -> DraftHead:
    return DraftHead(**{name: properties[name] for name in DraftHead._fields if name in properties})


def _outcomes(page: Collection[Document]) -> Iterable[str]:
    for each in page:
        if "by" in each and "topics" not in each and "left_out" not in each:
            yield (
                ("superseded" if "ends" in each else "created") if "claim" in each else "retracted"
            )
