"""The keys of a table's rows, and the entities that they name."""

import re
import sqlite3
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
        encoded = key.encode(errors="surrogatepass")
        if self._db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (encoded, where)).rowcount:
            return None
        return str(
            self._db.execute("SELECT place FROM keys WHERE key = ?", [encoded]).fetchone()[0]
        )

    def close(self) -> None:
        self._db.close()
