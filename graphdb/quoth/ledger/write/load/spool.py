"""Keeps a checked load in a temporary database, so that memory does not grow with its size."""

import json
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

from quoth.format.encoding import random_hex, random_hexes
from quoth.format.ids import ID_DIGITS
from quoth.format.record import Range
from quoth.format.rules import Rules
from quoth.ledger.plan.encoding import Attribution, Encoded
from quoth.model.load import Row
from quoth.model.provenance import Source
from quoth.model.run import Run

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -20000;
CREATE TABLE rows (
    n INTEGER PRIMARY KEY, role INTEGER, slot TEXT, fingerprint TEXT, schema TEXT, name TEXT,
    kind TEXT, single INTEGER, receipt INTEGER, place TEXT, text TEXT, links TEXT, historic INTEGER
);
CREATE TABLE receipts (n INTEGER PRIMARY KEY, source TEXT, extractor TEXT, run TEXT, body BLOB);
CREATE INDEX receipts_by_scope ON receipts (source, extractor);
CREATE TABLE others (n INTEGER PRIMARY KEY, place TEXT, body BLOB);
CREATE TABLE parts (digest TEXT, first INTEGER PRIMARY KEY, last INTEGER);
CREATE TABLE stands (row INTEGER PRIMARY KEY, place INTEGER);
CREATE TABLE spared (subject TEXT, predicate TEXT);
CREATE INDEX spared_by_subject ON spared (subject);
"""
# Python binds exact strings and integers several times faster than None, booleans and enums.
_ADD_ROW = "INSERT INTO rows VALUES (NULL, ?,?,?,?, nullif(?, ''), ?,?,?,?,?, nullif(?, ''), ?)"
_BUFFER = 2_000


class Role(IntEnum):
    """How a row reaches the planner."""

    SINGLE = 0
    FIRST = 1  # of several that mention one slot, which go together
    FOLLOWER = 2
    LINKED = 3  # after the rows that it refers to
    DONE = 4  # not at all: it is rejected, or known to be unchanged


@dataclass(slots=True)
class Incoming:
    """A checked row. A `historic` one is ended by its own file, so it competes for no slot.

    `number` is its place in the spool, or 0 once it has been respelled.
    """

    encoded: Encoded
    where: str
    supersedes: tuple[str, ...] = ()
    retracted: bool = False
    historic: bool = False
    number: int = 0

    @property
    def alone(self) -> bool:
        return self.historic or bool(self.supersedes)


class Spool:
    def __init__(self) -> None:
        # With no name, SQLite uses a private file that goes even if this process is killed.
        self.db = sqlite3.connect("", check_same_thread=False)
        self.db.executescript(_TABLES)
        self._buffer: list[tuple[Any, ...]] = []
        self._buffered = 0
        self.count = 0
        self._rules: dict[str, Rules] = {}
        self._id_prefix = ""
        self.receipt = lru_cache(maxsize=256)(self._receipt)

    def close(self) -> None:
        self.db.close()

    def add_receipt(self, by: Attribution) -> int:
        self._rules[by.rules.version] = by.rules
        body = pickle.dumps(
            (by.source, by.run, by.rules.version, by.agent, by.extractor, by.reason)
        )
        added = self.db.execute(
            "INSERT INTO receipts VALUES (NULL, ?, ?, ?, ?)",
            (by.source.name, by.extractor, by.run, body),
        )
        return added.lastrowid or 0

    def has_scope(self, source: str, extractor: str | None) -> bool:
        """Whether some receipt has this source name and extractor. Any thread may ask."""
        query = "SELECT 1 FROM receipts WHERE source = ? AND extractor IS ?"
        return self.db.execute(query, (source, extractor)).fetchone() is not None

    def add_row(self, encoded: Encoded, receipt: int, where: str, row: Row | None) -> None:
        links, retracted = "", bool(row and row.retracted)
        if encoded.inputs or retracted or (row and row.supersedes):
            links = json.dumps([encoded.inputs, row.supersedes if row else (), retracted])
        self._buffer.append(
            (
                int(Role.LINKED) if links else 0,
                encoded.slot,
                encoded.fingerprint,
                encoded.by.rules.version,
                encoded.content.get("name", ""),
                encoded.kind,
                1 if encoded.single else 0,
                receipt,
                where,
                encoded.text,
                links,
                1 if retracted else 0,
            )
        )
        self.count += 1
        self._buffered += 1 + len(encoded.text) // 1_000
        if self._buffered >= _BUFFER:
            self.flush()

    def flush(self) -> None:
        self.db.executemany(_ADD_ROW, self._buffer)
        self._buffer.clear()
        self._buffered = 0

    def add_other(self, item: Source | Run, where: str) -> None:
        self.db.execute("INSERT INTO others VALUES (NULL, ?, ?)", (where, pickle.dumps(item)))

    def spare(self, subject: str, predicate: str | None) -> None:
        """Keep completeness off the claims that a rejected row may have been about."""
        # No claim holds half of a surrogate pair, so none is spared by such a text.
        with suppress(UnicodeEncodeError):
            self.db.execute("INSERT INTO spared VALUES (?, ?)", (subject, predicate))

    def add_part(self, digest: str, first: int) -> None:
        """Note that a digest stands for the rows from this one to the last that was added."""
        self.db.execute("INSERT INTO parts VALUES (?, ?, ?)", (digest, first, self.count))

    def add_standing(self, rows: Iterable[tuple[int, int | None]]) -> None:
        """Note the place of the active claim that each row equals, or None if it repeats a row."""
        self.db.executemany("INSERT OR REPLACE INTO stands VALUES (?, ?)", rows)

    def standing_parts(self, limit: int) -> Iterator[tuple[str, list[int]]]:
        """The parts in which every row equals a claim of its own, with those claims' places."""
        found = self.db.execute(
            "SELECT digest, json_group_array(place) FROM parts"
            " JOIN stands ON row BETWEEN first AND last"
            " GROUP BY first HAVING count(place) = last - first + 1 LIMIT ?",
            [limit],
        )
        return ((digest, json.loads(places)) for digest, places in found)

    def standing_places(self, limit: int) -> dict[str, list[Range]] | None:
        """By run, the places of the claims that the rows equal.

        None if some row equals no claim, if there are other items, or if that is too much to hold.
        """
        counts = "SELECT (SELECT count(*) FROM {}), (SELECT count(*) FROM {}), count(*) FROM {}"
        stand, others, receipts = self.db.execute(
            counts.format("stands", "others", "receipts")
        ).fetchone()
        if stand < self.count or others or receipts > limit:
            return None
        found = self.db.execute(
            "SELECT run, min(place), max(place) FROM ("
            " SELECT run, stands.place, stands.place - row_number()"
            "  OVER (PARTITION BY run ORDER BY stands.place) AS stretch"
            " FROM stands JOIN rows ON rows.n = row JOIN receipts ON receipts.n = receipt"
            " WHERE stands.place IS NOT NULL) GROUP BY run, stretch LIMIT ?",
            [limit],
        ).fetchall()
        by_run: dict[str, list[Range]] = {}
        for run, first, last in found:
            by_run.setdefault(run, []).append([first, last])
        return by_run if len(found) < limit else None

    def scopes(self) -> list[tuple[str, str | None]]:
        """Each source name and extractor that some receipt has."""
        return self.db.execute("SELECT DISTINCT source, extractor FROM receipts").fetchall()

    def size(self) -> int:
        """How many rows, sources and runs are left to plan."""
        rows = self.db.execute("SELECT count(*) FROM rows WHERE role <> ?", [Role.DONE])
        return int(
            rows.fetchone()[0] + self.db.execute("SELECT count(*) FROM others").fetchone()[0]
        )

    def others(self) -> Iterator[tuple[Source | Run, str, int]]:
        """Each source or run, with its place and its size."""
        for where, body in self.db.execute("SELECT place, body FROM others ORDER BY n"):
            yield pickle.loads(body), where, len(body)

    def rows(self, condition: str, *values: Any) -> Iterator[tuple[Role, Incoming]]:
        cursor = self.db.execute(
            "SELECT n, role, slot, fingerprint, kind, single, receipt, place, text, links, "
            f"historic FROM rows WHERE {condition} ORDER BY n",
            values,
        )
        tails = random_hexes(ID_DIGITS - 2)
        for count, row in enumerate(cursor):
            n, role, slot, fingerprint, kind, single, receipt, where, text, links, historic = row
            if count % 5_000 == 0:
                # Ids that start alike land near each other in Neo4j's index, which is faster.
                self._id_prefix = random_hex(2)
            id = self._id_prefix + next(tails)
            by = self.receipt(receipt)
            encoded = Encoded(id, by, kind, from_json(text), text, slot, fingerprint, bool(single))
            incoming = Incoming(encoded, where, historic=bool(historic), number=n)
            if links:
                inputs, supersedes, incoming.retracted = json.loads(links)
                encoded.inputs, incoming.supersedes = tuple(inputs), tuple(supersedes)
            yield role, incoming

    def _receipt(self, number: int) -> Attribution:
        (body,) = self.db.execute("SELECT body FROM receipts WHERE n = ?", (number,)).fetchone()
        source, run, version, *rest = pickle.loads(body)
        return Attribution(source, run, self._rules[version], *rest)
