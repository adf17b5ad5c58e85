"""Holds planned steps in a temporary database, so that memory does not grow with their number."""

import json
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from quoth.format.encoding import Document, canonical, random_hex
from quoth.format.record import commit_of, place
from quoth.format.rules import Rules, stored
from quoth.ledger.held.documents import Decoder, page_of, source_id
from quoth.ledger.held.heads import DraftHead
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.planned import UNWRITTEN, PlannedChange, Step, Topics, WholeReading
from quoth.model.provenance import Source

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE steps (
    place INTEGER PRIMARY KEY, what TEXT, source TEXT, extractor TEXT,
    id TEXT, slot TEXT, name TEXT, subject TEXT, predicate TEXT, object TEXT,
    valid_from TEXT, valid_to TEXT, body TEXT
);
CREATE TABLE links (id TEXT, place INTEGER, link TEXT, PRIMARY KEY (id, place, link));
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

    @property
    def pair(self) -> tuple[str, str]:
        return self.content["subject"], self.content["predicate"]

    @property
    def fields(self) -> Document:
        fields: Document = self.content.get("fields", {})
        return fields

    def is_valid_at(self, moment: str | None) -> bool:
        """Whether its new claim's period holds a time. With none, it does."""
        start, end = self.content.get("valid_from", ""), self.content.get("valid_to")
        return not moment or (start <= moment and (not end or moment < end))

    @property
    def about(self) -> Topics:
        """What a system claim is about."""
        assert self.change.topics
        return self.change.topics


class HeldVersion(NamedTuple):
    """A version of a source that the held changes record. `id` stands in until it is written."""

    id: str
    digest: str | None
    source: Source
    commit: int


class VersionHead(NamedTuple):
    """A version of a source without its text, which has so many `characters` if there is one."""

    place: int
    name: str
    id: str
    digest: str | None
    uri: str | None
    characters: int | None

    @property
    def commit(self) -> int:
        return commit_of(self.place)


class _Database:
    def __init__(self) -> None:
        # With no name, SQLite uses a private file that goes even if this process is killed.
        self.db = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self.db.executescript(_TABLES)
        self.lock, self.decoder = threading.Lock(), Decoder()
        self.indexed: set[str] = set()
        self.id = random_hex(16)
        self.corrects = self.refers_back = False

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

    @property
    def edition(self) -> str:
        """Equal for two if the pages of one are the first pages of the other."""
        return self.draft.edition if self.draft else self._shared.id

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
        links = [(id, at, link) for at, each in enumerate(page, first) for link, id in _links(each)]
        shared.refers_back |= any(link != "ends" for _, _, link in links)
        with shared.lock:
            shared.db.execute("BEGIN")
            shared.db.executemany(
                "INSERT INTO steps VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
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

    def claims(self, column: str, values: Collection[Any]) -> list[Placed]:
        """As `changes`, but only the new claims that are no system claims."""
        return self._placed(self._where(column, values, "place, body", only="claim"))

    def after(self, commit: int) -> Iterator[list[Placed]]:
        """The changes of the pages that count as later than a commit, some at a time."""
        query = "SELECT place, body FROM steps WHERE place > :last AND place < :end LIMIT :limit"
        last = place(commit + 1) - 1
        while rows := self._rows(query, last=last, limit=_AT_ONCE):
            yield self._placed(row for row in rows if '"by":' in row[1])
            last = rows[-1][0]

    def names(self) -> list[str]:
        """The names of the entities that the new claims mention."""
        query = "SELECT {0} FROM steps WHERE what = 'claim' AND {0} NOT NULL AND place < :end"
        found = self._rows(" UNION ".join(map(query.format, ("subject", "object"))))
        return [name for (name,) in found]

    def bounds(self, moment: str) -> tuple[list[str], list[str]]:
        """The nearest ends of the new claims' periods up to a time, and the nearest after it."""

        def nearest(test: str, order: str) -> Iterator[str]:
            for column in ("valid_from", "valid_to"):
                self._index(column)
                for (found,) in self._rows(
                    f"SELECT {column} FROM steps WHERE {column} {test} :moment AND +place < :end"
                    f" ORDER BY {column} {order} LIMIT 1",
                    moment=moment,
                ):
                    yield found

        return list(nearest("<=", "DESC")), list(nearest(">", "ASC"))

    def notes(self, subjects: str | Collection[str] | None, *predicates: str) -> list[Placed]:
        """The system claims with these predicates, of some subjects or of any, in order."""
        wanted = [subjects] if isinstance(subjects, str) else subjects
        column, values = ("predicate", predicates) if wanted is None else ("subject", wanted)
        found = self._placed(self._where(column, values, "place, body", only="note"))
        return [note for note in found if note.content["predicate"] in predicates]

    def starting(self, prefix: str) -> list[Placed]:
        """Up to two new claims whose ids start so."""
        self._index("id")
        query = "SELECT place, body FROM steps WHERE id BETWEEN :a AND :z AND place < :end LIMIT 2"
        return self._placed(self._rows(query, a=prefix, z=prefix + "g"))

    def acting_on(self, ids: Collection[str], *, ending: bool = True) -> dict[str, Placed]:
        """By a claim's id, the change that ends it or, if not `ending`, that restores it."""
        return dict(self._linking(ids, "ends" if ending else "restores"))

    def deriving_from(self, ids: Collection[str]) -> list[Placed]:
        """The new claims that have one of these as an input."""
        return [placed for _, placed in self._linking(ids, "input")]

    def refers_back(self) -> bool:
        """Whether some change may restore a claim, or derive from one."""
        return self._shared.refers_back

    def versions(self, names: Collection[str] | None = None) -> list[HeldVersion]:
        """The new versions of these sources, or of all, in order."""
        return [
            HeldVersion(source_id(step.name, each["version"]), each["version"] or None, step, at)
            for at, each in self._documents("source", names)
            if isinstance(step := self._shared.decoder.step(each), Source)
        ]

    def version_heads(self, names: Collection[str] | None = None) -> list[VersionHead]:
        """As `versions`, with no text."""
        column, values = ("what", ["source"]) if names is None else ("source", names)
        give = (
            "place, source, id, nullif(json_extract(body, '$.version'), ''),"
            " json_extract(body, '$.source.uri'), length(json_extract(body, '$.source.text'))"
        )
        return [VersionHead(*row) for row in self._where(column, values, give, only="source")]

    def texts(self, ids: Collection[str]) -> dict[str, Source]:
        """Those of these new versions that have a text, by id."""
        found = self._where("id", ids, "id, body", only="source")
        sources = {id: Source(**json.loads(body)["source"]) for id, body in found}
        return {id: source for id, source in sources.items() if source.text is not None}

    def readings(self, names: Collection[str]) -> list[tuple[int, WholeReading]]:
        """The whole readings of these sources, each with the commit that its page counts as."""
        return [(at, WholeReading(*each["read"])) for at, each in self._documents("read", names)]

    def corrects(self) -> bool:
        """Whether some change ends a claim by name."""
        return self._shared.corrects

    def documents(self, what: str, sources: Collection[str] | None = None) -> list[Document]:
        """The steps of one sort, as they are held: "schema", "source", "run" or "read"."""
        return [document for _, document in self._documents(what, sources)]

    def schemas(self) -> list[Rules]:
        """The schemas that the steps define or use, each after any that it follows."""
        return [stored(each["schema"]) for each in self.documents("schema")] if self.pages else []

    def _documents(self, what: str, sources: Collection[str] | None) -> list[tuple[int, Document]]:
        if sources is None:
            found = self._where("what", [what], "place, body")
        else:
            found = self._where("source", sources, "place, body", only=what)
        return [(commit_of(at), json.loads(body)) for at, body in found]

    def _linking(self, ids: Collection[str], link: str) -> Iterator[tuple[str, Placed]]:
        found = self._rows(
            "SELECT links.id, place, body FROM links JOIN steps USING (place)"
            " WHERE links.id IN (SELECT value FROM json_each(:ids)) AND link = :link"
            " AND place < :end",
            ids=json.dumps(list(ids)),
            link=link,
        )
        return zip((row[0] for row in found), self._placed(row[1:] for row in found), strict=True)

    def _where(self, column: str, values: Collection[Any], give: str, only: str = "") -> list[Any]:
        if not (values and self.pages):
            return []
        self._index(column)
        return self._rows(
            f"SELECT {give} FROM steps WHERE {column} IN (SELECT value FROM json_each(:values))"
            " AND +place < :end AND :only IN ('', what) ORDER BY +place",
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


def _links(document: Document) -> Iterator[tuple[str, str]]:
    """The claims that a step ends, restores or has as an input."""
    for id in document.get("ends", ()):
        yield "ends", id
    if id := document.get("restores"):
        yield "restores", id
    for id in document["claim"][5] if "claim" in document else ():
        yield "input", id


def _columns(document: Document) -> tuple[Any, ...]:
    """What a step is looked up by: all the columns between `place` and `body`."""
    if by := document.get("by"):
        if not (claim := document.get("claim")):
            return "retraction", by[0], by[5], *[None] * 8
        said = json.loads(claim[2])
        about = said["subject"], said["predicate"], said["object"] if "entity" in said else None
        period = said.get("valid_from"), said.get("valid_to")
        what = "note" if "topics" in document else "claim"
        return what, by[0], by[5], claim[0], claim[3], said.get("name"), *about, *period
    if source := document.get("source"):
        name = source["name"]
        return "source", name, None, source_id(name, document["version"]), *[None] * 7
    if read := document.get("read"):
        return "read", *read[:2], *[None] * 8
    return "schema" if "schema" in document else "run", *[None] * 10
