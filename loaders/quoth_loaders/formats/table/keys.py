"""The keys of a table's rows, and the entities that they name."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.cells import as_name
from quoth_loaders.messages import shown
from quoth_loaders.records.base import Unread

JOIN = " / "
"""What stands between the parts of a key of several columns."""

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_BARE = re.compile(rf"{_NUMBER}(?:{JOIN}{_NUMBER})*")
_KEY_BYTES = 25_000_000


def is_bare(key: str) -> bool:
    """Whether a key is only a number, or numbers, which say nothing of what the row is."""
    return _BARE.fullmatch(key) is not None


def entity_name(type: str | None, key: str) -> str:
    """Such as Customer/1. Any other key is the entity's name as it is."""
    return f"{type}/{key}" if type and is_bare(key) else key


def key_part(column: str | None, cells: dict[str, Any]) -> str:
    """One column's share of a row's key."""
    part = None if column is None else as_name(cells[column])
    if isinstance(part, str):
        return part.strip()
    if isinstance(part, Unread):
        raise InvalidInput(f"Column {shown(column)}: {part.message}")
    if isinstance(part, bool):
        return str(part).lower()
    if part:
        raise InvalidInput(f"Column {shown(column)}: a key must be one value, not {shown(part)}.")
    return ""


class SeenKeys:
    """The keys met so far. The first are kept in memory, and those of a larger table on disk."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._room = _KEY_BYTES
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE keys (key PRIMARY KEY, place) WITHOUT ROWID")

    def add(self, key: str, where: str) -> str | None:
        """Where the key was met before, if it was."""
        if key in self._first:
            return self._first[key]
        if self._room > 0:
            self._first[key] = where
            self._room -= 150 + len(key) + len(where)
            return None
        encoded = _encoded(key)
        if self._db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (encoded, where)).rowcount:
            return None
        return str(
            self._db.execute("SELECT place FROM keys WHERE key = ?", [encoded]).fetchone()[0]
        )

    def close(self) -> None:
        self._db.close()


class Recasing:
    """Finds the keys of a new version that differ from the last version's only in case."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.create_function("folded", 1, lambda key: _encoded(_decoded(key).casefold()))
        self._db.executescript("CREATE TABLE new (key); CREATE TABLE old (key);")
        self._has_letters = False

    def add(self, keys: Iterable[str]) -> None:
        """Take some of the new version's keys."""
        if cased := [(_encoded(key),) for key in keys if key.lower() != key.upper()]:
            self._db.executemany("INSERT INTO new VALUES (?)", cased)
            self._has_letters = True

    def pairs(self, old: Iterator[str]) -> dict[str, str]:
        """Each such key with its `old` spelling. Keys are paired only where there is no choice."""
        if not self._has_letters:
            return {}
        self._db.executemany("INSERT INTO old VALUES (?)", zip(map(_encoded, old)))
        alone = (
            "SELECT folded(key) AS folded, key FROM (SELECT key FROM {} EXCEPT SELECT key FROM {})"
            " GROUP BY 1 HAVING count(*) = 1"
        )
        found = self._db.execute(
            f"SELECT came.key, went.key FROM ({alone.format('new', 'old')}) AS came"
            f" JOIN ({alone.format('old', 'new')}) AS went USING (folded)"
        )
        return {_decoded(came): _decoded(went) for came, went in found}

    def close(self) -> None:
        self._db.close()


def _encoded(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


def _decoded(key: bytes) -> str:
    return key.decode(errors="surrogatepass")
