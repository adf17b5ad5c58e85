"""Holds planned steps in a temporary database, so that memory does not grow with their number."""

import json
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from quoth.format.encoding import Document, canonical
from quoth.format.record import commit_of, place
from quoth.format.rules import Rules, stored
from quoth.ledger.held.documents import Decoder, page_of
from quoth.ledger.held.heads import DraftHead
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.planned import UNWRITTEN, PlannedChange, Step
from quoth.model.provenance import Source

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE steps (
    place INTEGER PRIMARY KEY, what TEXT, source TEXT, extractor TEXT,
    id TEXT, slot TEXT, name TEXT, subject TEXT, predicate TEXT, object TEXT, body TEXT
);
CREATE TABLE links (id TEXT, place INTEGER, ends INTEGER, PRIMARY KEY (id, place, ends));
"""
_AT_ONCE = 2_000


class Placed(NamedTuple):
    """A held change, and its place in the order of writing."""

    place: int
    change: PlannedChange

    @property
    def commit(self) -> int:
        return commit_of(self.place)

    @property
    def content(self) -> Document:
        """What its new claim says. A retraction says nothing."""
        return self.change.statement.content if self.change.statement else {}


class _Database:
    def __init__(self) -> None:
        # With no name, SQLite uses a private file that goes even if this process is killed.
        self.db = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self.db.executescript(_TABLES)
        self.lock, self.decoder = threading.Lock(), Decoder()
        self.indexed: set[str] = set()
        self.corrects = False

    def __del__(self) -> None:
        self.db.close()


@dataclass(frozen=True)
class Held:
    """Some pages of steps. A page is what one commit would have written.

    It is a value: `plus` gives a longer one, and leaves this one as it is. Its pages count as the
    commits after `base`. If they are those of a `draft`, that is its head.
    """

    base: int = UNWRITTEN
    pages: int = 0
    draft: DraftHead | None = None
    _shared: _Database = field(default_factory=_Database, repr=False)

    @property
    def last(self) -> int:
        """The commit that its last page counts as."""
        return self.base + self.pages

    def page_of(self, changes: ChangeSet) -> list[Document]:
        """A change set as a page, in which every source means the version that it means now."""

        def version_of(source: Source) -> str:
            known = changes.state.source(source)
            return (known and known.digest) or ""

        return page_of(changes.steps, {rules.version for rules in self.schemas()}, version_of)

    def plus(self, page: Sequence[Document]) -> "Held":
        """These pages and one more. Only the longest `Held` of a database may grow."""
        shared, first = self._shared, place(self.last + 1)
        for rules in (stored(each["schema"]) for each in page if "schema" in each):
            shared.decoder.rules[rules.version] = rules
        shared.corrects |= any("by_name" in each for each in page)
        links = [
            (id, at, ends)
            for at, each in enumerate(page, first)
            for ends, ids in ((1, each.get("ends", ())), (0, [each.get("restores")]))
            for id in ids
            if id
        ]
        with shared.lock:
            shared.db.execute("BEGIN")
            shared.db.executemany(
                "INSERT INTO steps VALUES (?,?,?,?,?,?,?,?,?,?,?)",
                ((at, *_columns(each), canonical(each)) for at, each in enumerate(page, first)),
            )
            shared.db.executemany("INSERT INTO links VALUES (?,?,?)", links)
            shared.db.execute("COMMIT")
        return replace(self, pages=self.pages + 1)

    def steps(self, *, by_source: bool = False) -> Iterator[tuple[int, Step]]:
        """Every step with its place: in order, or with those of each source brought together."""
        together = "iif(what IN ('claim', 'retraction', 'source'), first, place), "
        order = self._rows(
            "SELECT json_group_array(place) FROM (SELECT place FROM ("
            " SELECT place, what, min(place) OVER (PARTITION BY source) AS first FROM steps"
            f" WHERE place < :end) ORDER BY {together * by_source} place)"
        )
        places = json.loads(order[0][0])
        for start in range(0, len(places), _AT_ONCE):
            some = places[start : start + _AT_ONCE]
            bodies = dict(self._where("place", some, "place, body"))
            yield from ((at, self._shared.decoder.step(json.loads(bodies[at]))) for at in some)

    def changes(self, column: str, values: Collection[Any]) -> list[Placed]:
        """The changes that have one of these values, in order.

        The column is `source`, `what` ("claim", "retraction" or "note") or, for a new claim, `id`,
        `slot`, `name`, `subject`, `predicate`, or `object` where that is an entity.
        """
        found = self._where(column, values, "place, body")
        return self._placed(row for row in found if '"by":' in row[1])

    def notes(self, subject: str | None, *predicates: str) -> list[Placed]:
        """The system claims with these predicates, of one subject or of any, in order."""
        column, values = ("predicate", predicates) if subject is None else ("subject", [subject])
        found = self._placed(self._where(column, values, "place, body", only="note"))
        return [note for note in found if note.content["predicate"] in predicates]

    def starting(self, prefix: str) -> list[Placed]:
        """Up to two new claims whose ids start so."""
        self._index("id")
        query = "SELECT place, body FROM steps WHERE id BETWEEN :a AND :z AND place < :end LIMIT 2"
        return self._placed(self._rows(query, a=prefix, z=prefix + "g"))

    def acting_on(self, ids: Collection[str], *, ending: bool = True) -> dict[str, Placed]:
        """By a claim's id, the change that ends it or, if not `ending`, that restores it."""
        found = self._rows(
            "SELECT links.id, place, body FROM links JOIN steps USING (place)"
            " WHERE links.id IN (SELECT value FROM json_each(:ids)) AND ends = :ends"
            " AND place < :end",
            ids=json.dumps(list(ids)),
            ends=ending,
        )
        placed = self._placed(row[1:] for row in found)
        return dict(zip((row[0] for row in found), placed, strict=True))

    def has_changes_from(self, sources: Collection[str]) -> bool:
        return bool(self._where("source", sources, "1", limit=1))

    def corrects(self) -> bool:
        """Whether some change ends a claim by name."""
        return self._shared.corrects

    def documents(self, what: str, sources: Collection[str] | None = None) -> list[Document]:
        """The steps of one sort, as they are held: "schema", "source", "run" or "read"."""
        if sources is None:
            found = self._where("what", [what], "what, body")
        else:
            found = self._where("source", sources, "what, body", only=what)
        return [json.loads(body) for _, body in found]

    def schemas(self) -> list[Rules]:
        """The schemas that the steps define or use, each after any that it follows."""
        return [stored(each["schema"]) for each in self.documents("schema")] if self.pages else []

    def _where(
        self, column: str, values: Collection[Any], give: str, only: str = "", limit: int = -1
    ) -> list[Any]:
        if not (values and self.pages):
            return []
        self._index(column)
        return self._rows(
            f"SELECT {give} FROM steps WHERE {column} IN (SELECT value FROM json_each(:values))"
            " AND +place < :end AND :only IN ('', what) ORDER BY +place LIMIT :limit",
            limit=limit,
            values=json.dumps(list(values)),
            only=only,
        )

    def _index(self, column: str) -> None:
        """A load never looks most columns up, so each is indexed at its first use."""
        if column != "place" and column not in self._shared.indexed:
            self._rows(f"CREATE INDEX IF NOT EXISTS by_{column} ON steps ({column})")
            self._shared.indexed.add(column)

    def _rows(self, query: str, **values: Any) -> list[Any]:
        with self._shared.lock:
            return self._shared.db.execute(
                query, {"end": place(self.last + 1), **values}
            ).fetchall()

    def _placed(self, rows: Iterable[Sequence[Any]]) -> list[Placed]:
        return [Placed(at, self._shared.decoder.change(json.loads(body))) for at, body in rows]


def _columns(document: Document) -> tuple[Any, ...]:
    """What a step is looked up by: all the columns between `place` and `body`."""
    if by := document.get("by"):
        if not (claim := document.get("claim")):
            return "retraction", by[0], by[5], *[None] * 6
        said = json.loads(claim[2])
        about = said["subject"], said["predicate"], said["object"] if "entity" in said else None
        what = "note" if "topics" in document else "claim"
        return what, by[0], by[5], claim[0], claim[3], said.get("name"), *about
    if source := document.get("source"):
        return "source", source["name"], *[None] * 7
    if read := document.get("read"):
        return "read", *read[:2], *[None] * 6
    return "schema" if "schema" in document else "run", *[None] * 8
