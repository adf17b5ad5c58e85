"""The file on this machine in which extractions keep their answers, and how they are erased."""

import os
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from quoth.model.errors import InvalidInput

# The keys that 0.1.0 wrote do not tell their graph, so any erasure takes them.
_ERASE = """
DELETE FROM answers
WHERE (document GLOB :graph || '*' AND NOT document GLOB :kept || '*') OR document NOT GLOB '*/*'
"""


def answers_path() -> Path:
    import platformdirs

    cache = os.environ.get("QUOTH_CACHE") or platformdirs.user_cache_dir("quoth", appauthor=False)
    return Path(cache).expanduser() / "extract" / "answers.sqlite"


def key_prefix(graph: str, epoch: str | None = None) -> str:
    """How the keys of a graph's answers begin. Its `epoch` changes with every erasure."""
    start = f"{sha256(graph.encode()).hexdigest()[:16]}/"
    return start if epoch is None else f"{start}{epoch}/"


def erase_answers(graph: str, *, keep_epoch: str = "none") -> None:
    """Remove a graph's answers so that no byte of them stays, but for those of one epoch."""
    if not (path := answers_path()).exists():
        return
    keys = {"graph": key_prefix(graph), "kept": key_prefix(graph, keep_epoch)}
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            database.execute("PRAGMA secure_delete = ON")
            if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'answers'").fetchone():
                database.execute(_ERASE, keys)
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        raise InvalidInput(
            f"Cannot erase the answers in {path}: {error}. Delete that file, and try again."
        ) from None
