"""Holds a graph in a temporary SQLite file, to join relationships to nodes in little memory."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from quoth_loaders.formats.property_graph.entries import LinkEntry, NodeEntry

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE nodes (id TEXT PRIMARY KEY, implied, wanted, entry);
CREATE TABLE links (start TEXT, type TEXT, end TEXT, entry);
CREATE TABLE names (id TEXT PRIMARY KEY, key TEXT, name TEXT) WITHOUT ROWID;
CREATE TABLE known (name TEXT PRIMARY KEY) WITHOUT ROWID;
"""


class Staging:
    """A node that is not `wanted` is held too, so that its relationships do not seem to dangle."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.executescript(_TABLES)
        self._knows_any = False

    def add_node(self, node: NodeEntry, *, wanted: bool) -> NodeEntry | None:
        """Gives the earlier node with this id, if there is one and it stays."""
        added = self._db.execute(
            "INSERT INTO nodes VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE "
            "SET implied = ?2, wanted = ?3, entry = ?4 WHERE implied AND NOT ?2",
            (node.id, node.implied, wanted, pickle.dumps(tuple(node))),
        )
        if added.rowcount or node.implied:
            return None
        return _node(self._one("SELECT entry FROM nodes WHERE id = ?", node.id))

    def add_link(self, link: LinkEntry) -> None:
        row = link.start, link.type, link.end, pickle.dumps(tuple(link))
        self._db.execute("INSERT INTO links VALUES (?, ?, ?, ?)", row)

    def add_known(self, names: Iterable[str]) -> None:
        added = self._db.executemany("INSERT OR IGNORE INTO known VALUES (?)", zip(names))
        self._knows_any = added.rowcount > 0

    def is_known(self, name: str) -> bool:
        return self._knows_any and bool(self._one("SELECT 1 FROM known WHERE name = ?", name))

    def wanted_nodes(self) -> Iterator[NodeEntry]:
        return (_node(each) for (each,) in self._db.execute("SELECT entry FROM nodes WHERE wanted"))

    def set_names(self, names: Iterable[tuple[str, str, str]]) -> None:
        """Each is a node's id, the text of its key, and its name."""
        self._db.executemany("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", names)
        self._db.execute("CREATE INDEX IF NOT EXISTS by_name ON names (name)")

    def shared_names(self) -> list[str]:
        found = self._db.execute("SELECT name FROM names GROUP BY name HAVING count(*) > 1")
        return [name for (name,) in found]

    def called(self, name: str, most: int = 1_000) -> list[tuple[NodeEntry, str]]:
        """The nodes of a name, each with the text of its key."""
        query = "SELECT entry, key FROM names JOIN nodes USING (id) WHERE name = ? LIMIT ?"
        return [(_node(entry), key) for entry, key in self._db.execute(query, (name, most))]

    def named_nodes(self) -> Iterator[tuple[str, NodeEntry]]:
        query = "SELECT name, entry FROM nodes CROSS JOIN names USING (id)"
        return ((name, _node(entry)) for name, entry in self._db.execute(query))

    def index_links(self) -> None:
        self._db.execute("CREATE INDEX by_start ON links (start, type, end)")

    def has_link(self, start: str, type: str) -> bool:
        return bool(self._one("SELECT 1 FROM links WHERE start = ? AND type = ?", start, type))

    def has_node(self, id: str) -> bool:
        return bool(self._one("SELECT 1 FROM nodes WHERE id = ?", id))

    def parallel_links(self) -> Iterator[tuple[str | None, str | None, list[LinkEntry]]]:
        """The relationships of each type between two nodes, after those nodes' names, if any."""
        rows = self._db.execute(
            "SELECT a.name, b.name, start, type, end, entry FROM links "
            "LEFT JOIN names a ON a.id = start LEFT JOIN names b ON b.id = end "
            "ORDER BY start, type, end"
        )
        for (start, end, *_), group in groupby(rows, itemgetter(0, 1, 2, 3, 4)):
            yield start, end, [LinkEntry(*pickle.loads(row[5])) for row in group]

    def _one(self, query: str, *values: str) -> Any:
        return next(self._db.execute(query, values), [None])[0]


def _node(entry: bytes) -> NodeEntry:
    return NodeEntry(*pickle.loads(entry))
