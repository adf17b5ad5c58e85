"""Keeps the answers that have been paid for on disk.

So a killed extraction pays again only for the calls that were in flight. A document of several
chunks keeps its answers after its commit too, so an edit pays only for the chunks that it changes.
"""

import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from quoth.extract.chunks import Chunk, Outline
from quoth.extract.method import Findings, digest
from quoth.local.answers import answers_path, erase_answers, key_prefix
from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth.model.statement import Statement

_KEPT_SECONDS = 7 * 24 * 3600

# With a write-ahead log, a commit survives the death of the process without waiting for the disk.
_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS answers (
    document TEXT, question TEXT, answer TEXT, at REAL, PRIMARY KEY (document, question)
);
"""

_PUT = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)"


class Journal:
    """`prefix` stands for the graph, and `recipe` is all else that an answer depends on."""

    def __init__(
        self, database: sqlite3.Connection, prefix: str, extractor: str, recipe: str
    ) -> None:
        self._database, self._prefix = database, prefix
        self._extractor, self._recipe = extractor, digest(recipe)
        self._lock = threading.Lock()

    def get(self, chunk: Chunk) -> tuple[Findings, Counter[str]] | None:
        """The answer that has been paid for, if any, with its tokens until they are recorded."""
        with self._lock:
            found = self._database.execute(
                "SELECT answer FROM answers WHERE document = ? AND question = ?", self._key(chunk)
            ).fetchone()
        if found is None:
            return None
        entries, used, _ = json.loads(found[0])
        answer: Findings = [
            Rejected(**entry) if "where" in entry else Statement(**entry) for entry in entries
        ]
        return answer, Counter(used)

    def outlines(self, document: str) -> Iterator[Outline]:
        """The document's chunks that have an answer."""
        with self._lock:
            rows = self._database.execute(
                "SELECT json_extract(answer, '$[2]') FROM answers "
                "WHERE document = ? AND question GLOB ?",
                [self._document(document), f"{self._recipe}*"],
            ).fetchall()
        yield from (Outline(*json.loads(outline)) for (outline,) in rows)

    def put(self, chunk: Chunk, answer: Findings, used: Counter[str]) -> None:
        with self._lock:
            self._database.execute(_PUT, self._row(chunk, answer, used, time.time()))

    def keep(self, document: str, answers: Iterable[tuple[Chunk, Findings]]) -> None:
        """Keep just these answers for a committed document, until it is read again or has gone."""
        rows = [self._row(chunk, answer, Counter(), None) for chunk, answer in answers]
        self.forget([document])
        with self._lock:
            self._database.executemany(_PUT, rows)

    def forget(self, documents: Iterable[str]) -> None:
        keys = json.dumps([self._document(name) for name in documents])
        with self._lock:
            self._database.execute(
                "DELETE FROM answers WHERE document IN (SELECT value FROM json_each(?))", [keys]
            )

    def close(self) -> None:
        """A call that was abandoned may still come back, and must not meet a half-closed file."""
        with self._lock:
            self._database.close()

    def _document(self, name: str) -> str:
        return self._prefix + digest(f"{self._extractor}\n{name}")

    def _key(self, chunk: Chunk) -> tuple[str, str]:
        return self._document(chunk.document), self._recipe + digest(chunk.question)

    def _row(
        self, chunk: Chunk, answer: Findings, used: Counter[str], at: float | None
    ) -> tuple[object, ...]:
        """A row with no time does not expire."""
        entries = [{name: getattr(each, name) for name in each.model_fields_set} for each in answer]
        return *self._key(chunk), json.dumps([entries, used, chunk.outline], default=str), at


@contextmanager
def opened(graph: str, epoch: str, extractor: str, recipe: str) -> Iterator[Journal]:
    """Answers of another `epoch` are from before an erasure, perhaps made on another machine."""
    path = answers_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        database.executescript(_TABLES)
        database.execute("DELETE FROM answers WHERE at < ?", [time.time() - _KEPT_SECONDS])
    except (OSError, sqlite3.Error) as error:
        raise InvalidInput(
            f"Cannot keep answers in {path}: {error}. "
            "Delete that file, or set QUOTH_CACHE to a folder that you can write to."
        ) from None
    with closing(Journal(database, key_prefix(graph, epoch), extractor, recipe)) as journal:
        erase_answers(graph, keep_epoch=epoch)
        yield journal
