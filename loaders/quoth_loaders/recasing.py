"""Finds the keys of a table's new version that differ from the last version's only in case."""

import sqlite3
import weakref
from collections.abc import Callable, Iterable

from quoth_loaders.messages import storable

_ALONE = (
    "SELECT folded, key FROM (SELECT * FROM {} EXCEPT SELECT * FROM {})"
    " GROUP BY folded HAVING count(*) = 1"
)
_PAIRS = (
    f"SELECT came.key, went.key FROM ({_ALONE.format('new', 'old')}) AS came"
    f" JOIN ({_ALONE.format('old', 'new')}) AS went USING (folded)"
)
_TWINS = (
    "SELECT 1 FROM (SELECT * FROM new UNION SELECT * FROM old) GROUP BY folded HAVING count(*) > 1"
)


class Recasing:
    """Serves one source's versions in turn. `stored` gives the keys that the graph has.

    After that is first asked, `old` holds every key that the graph may have. So it is asked again
    only if two keys differ in case.
    """

    def __init__(self, source: str, stored: Callable[[str], Iterable[str]]) -> None:
        self.source, self._stored = source, stored
        self._db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.executescript("CREATE TABLE new (folded, key); CREATE TABLE old (folded, key);")
        self._has_asked = False

    def next_version(self) -> None:
        self._db.executescript(
            "INSERT INTO old SELECT * FROM new EXCEPT SELECT * FROM old; DELETE FROM new;"
        )

    def add(self, keys: Iterable[str], table: str = "new") -> None:
        """Take some of the new version's keys."""
        cased = [
            key if key.isascii() else storable(key) for key in keys if key.lower() != key.upper()
        ]
        rows = zip(map(str.casefold, cased), cased, strict=True)
        self._db.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)

    def pairs(self) -> dict[str, str]:
        """Each such key with its old spelling. Keys are paired only where there is no choice."""
        if not self._db.execute(_TWINS if self._has_asked else "SELECT 1 FROM new").fetchone():
            return {}
        self._db.execute("DELETE FROM old")
        self.add(self._stored(self.source), "old")
        self._has_asked = True
        return dict(self._db.execute(_PAIRS))
