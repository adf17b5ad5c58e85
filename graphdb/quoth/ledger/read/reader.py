"""Runs named statements at one commit of one graph."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any, NamedTuple, cast

from quoth.format.encoding import Document
from quoth.format.ids import ID_DIGITS, ambiguous, could_be_id, no_such_claim
from quoth.format.record import Range, place, ranges
from quoth.ledger.held.claims import as_held, at_paths
from quoth.ledger.held.steps import Held
from quoth.ledger.read.claims import claim_of
from quoth.ledger.read.pages import with_pages
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import AmbiguousId, Conflict, DatabaseError, InvalidInput, NotFound
from quoth.model.times import stamp, utc
from quoth.store.database import Bookmarks, Database

PAGE = 1_000

ANCHORED = "ledger/read/anchored"


class Anchor(NamedTuple):
    """The graph's last commit when a snapshot was taken. Its random id identifies the graph."""

    commit: int
    id: str


@dataclass(frozen=True)
class Reader:
    """Every statement gets `$graph` and `$as_of`, and must filter all it touches by the latter.

    A *selection* is a statement that returns one column, `claim`. Each page of claims passes
    through `annotate`, by which a capability adds what it knows of them. Once the graph has been
    dropped, every read raises `Conflict`, even if another graph has taken its name.
    `moment` is the time that was asked for, or None if a commit was. `held` holds the changes of a
    draft or a dry run. Statements never see those, but `get` and `fetch` do.
    `or_later` is as given to `Repository.now`.
    """

    database: Database
    graph: str
    commit: int
    pin: Bookmarks
    written_at: str | None = None
    annotate: "Callable[[Reader, list[Claim]], list[Claim]] | None" = None
    anchor: Anchor | None = None
    exists: bool = True
    moment: datetime | None = None
    or_later: bool = False
    held: Held | None = None

    @classmethod
    def at_head(cls, database: Database, graph: str) -> "Reader":
        # Neo4j can show half of a commit. The bookmark of this read makes later ones wait for all.
        records, pin = database.pin("ledger/read/head", {"graph": graph})
        now = datetime.now(UTC)
        if not records:
            return cls(database, graph, 0, pin, exists=False, moment=now)
        (head,) = records
        if head["closed"]:
            raise Conflict(
                f"Graph {graph} cannot be read: it is being {head['closed']}. If that was cut "
                f"short, finish with `quoth graph drop {graph}`."
            )
        anchor = Anchor(head["commit"], head["id"])
        reader = cls(
            database, graph, anchor.commit, pin, head["written_at"], anchor=anchor, moment=now
        )
        if anchor.commit and not anchor.id:
            # The read saw the new head, but not yet its Commit node. Ask for the id again.
            return replace(reader, anchor=anchor._replace(id=reader._anchor_id() or ""))
        return reader

    def check_exists(self) -> None:
        if not self.exists:
            raise NotFound(f"There is no graph {self.graph}. `quoth graph list` shows them.")

    def check_not_dropped(self) -> None:
        if self.anchor and self._anchor_id() != self.anchor.id:
            raise Conflict(
                f"Graph {self.graph} was dropped after this snapshot of it was taken. "
                "If there is a new graph of that name, take a snapshot of that."
            )

    def back_to(self, commit: int, moment: datetime | None = None) -> "Reader":
        if not 0 <= commit <= self.commit:
            raise NotFound(
                f"Graph {self.graph} has no commit {commit}; its last is {self.commit}. "
                "For a moment, give a date such as 2024-12-31."
            )
        return replace(self, commit=commit, moment=moment, or_later=False)

    def back_to_moment(self, moment: datetime) -> "Reader":
        """At the last commit that was recorded by then."""
        found = self.rows("ledger/read/commit_at", moment=stamp(moment))
        return self.back_to(found[0]["commit"] if found else 0, utc(moment))

    def without_held(self) -> "Reader":
        """The graph alone, at the same commit and moment."""
        return replace(self, held=None)

    def rows(self, name: str, /, **parameters: Any) -> list[Document]:
        """The rows of a statement whose answer is small."""
        try:
            rows = self.database.read(f"{ANCHORED}:{name}", self._bound(parameters), self.pin)
        except DatabaseError:
            self.check_not_dropped()
            raise
        for row in rows:
            del row["quoth_reading"]
        return rows

    def stream(self, name: str, /, **parameters: Any) -> Iterator[tuple[Any, ...]]:
        """The rows of a long statement. If it fails, start again: see `store.database.retrying`."""
        self.check_not_dropped()
        try:
            yield from self.database.stream(name, self._bound(parameters), self.pin)
        except DatabaseError:
            self.check_not_dropped()
            raise
        self.check_not_dropped()

    def few(self, selection: str, /, **parameters: Any) -> list[Claim]:
        """The claims of a small selection, in its order, in one round trip."""
        return self._claims(self.rows(f"ledger/read/claim:{selection}", **parameters))

    def select(self, selection: str, /, **parameters: Any) -> Iterator[Claim]:
        """The claims of a selection of any size, in the order of writing."""
        return self.within(self.places(selection, **parameters))

    def places(self, selection: str, /, **parameters: Any) -> list[Range]:
        return ranges(self.rows(f"ledger/read/order:{selection}", **parameters)[0]["places"])

    def fetch(self, ids: Iterable[str], at_once: int = PAGE) -> Iterator[Claim]:
        """The claims with these whole ids, in this order. Unknown ids are left out."""
        remaining = iter(ids)
        while page := list(islice(remaining, at_once)):
            found = self.few("ledger/read/by_id", ids=page)
            if self.held:
                by_id = {claim.id: claim for claim in self._with_held(found, page)}
                found = [by_id[id] for id in page if id in by_id]
            yield from found

    def get(self, reference: str) -> Claim:
        """The claim with this id, else this name, else an id that starts so.

        Failing those, a claim with this name and a digest: see `model.statement.name_with_digest`.
        """
        expect(reference, str, "a claim's id")
        if not self.held:
            return self._stored(reference)
        new = self.held.changes("name", [reference])[-1:]
        new = new or (self.held.starting(reference) if could_be_id(reference) else [])
        if len(ids := [each.change.id for each in new]) > 1:
            raise ambiguous(reference, ids)
        return self._with_held([] if ids else [self._stored(reference)], ids)[0]

    def _with_held(self, stored: list[Claim], ids: list[str]) -> list[Claim]:
        assert self.held
        claims = as_held(stored, ids, self.held, self.commit + 1)
        if cited := {
            receipt.stored_name
            for claim in claims
            for receipt in (claim.provenance, claim.retracted_by)
            if receipt
        }:
            claims = at_paths(claims, self.paths(cited))
        new = with_pages(claims[len(stored) :], self.rows)
        return claims[: len(stored)] + (self.annotate(self, new) if self.annotate and new else new)

    def paths(self, names: Collection[str]) -> dict[str, str]:
        """What each of these sources is called: its name, unless its document has moved."""
        paths = {name: name for name in names}
        paths |= {
            it["name"]: it["path"] for it in self.rows("ledger/read/moved", names=list(names))
        }
        notes = self.held.notes(names, "placed", "moved") if self.held else []
        return paths | {note.pair[0]: note.fields.get("path", note.pair[0]) for note in notes}

    def _stored(self, reference: str) -> Claim:
        prefix = reference if could_be_id(reference) else None
        whole = prefix and len(prefix) == ID_DIGITS
        if whole and (found := self.few("ledger/read/by_id", ids=[reference])):
            return found[0]
        found = self.few("ledger/read/by_reference", name=reference, prefix=prefix)
        exact = [claim for claim in found if claim.id == reference]
        found = exact or [claim for claim in found if claim.name == reference] or found
        if len(found) > 1 and found[0].name != reference:
            raise ambiguous(reference, (claim.id for claim in found))
        found = found or self._by_bare_name(reference)
        if not found:
            raise no_such_claim(reference, self.graph, f" as of commit {self.commit}")
        return found[0]

    def _by_bare_name(self, name: str) -> list[Claim]:
        found = self.few("ledger/read/by_bare_name", name=name)
        if len(active := [claim for claim in found if claim.status == "active"]) > 1:
            each = " and ".join(f"{claim.id} from {claim.provenance.source}" for claim in active)
            raise AmbiguousId(f"Several sources describe {name}: {each}. Give one of these ids.")
        return found[:1]

    def whole_id(self, reference: str) -> str:
        """The id that a reference means. A whole one is taken as it is, with no round trip."""
        expect(reference, str, "a claim's id")
        whole = len(reference) == ID_DIGITS and could_be_id(reference)
        return reference if whole else self.get(reference).id

    def place_of(self, reference: str) -> int:
        """A claim's place in the order of writing."""
        return self.places("ledger/read/by_id", ids=[self.get(reference).id])[0][0]

    def beyond(self, after: str | None, stretches: Sequence[Range]) -> list[Range]:
        """What is left of sorted stretches after a claim. With None, all of them."""
        start = 0 if after is None else self.place_of(after) + 1
        return [[max(first, start), last] for first, last in stretches if last >= start]

    def everything(self, since: int = 0) -> list[Range]:
        """The stretch that the commits after `since` wrote."""
        return [[place(since + 1), place(self.commit + 1) - 1]]

    def within(
        self, stretches: Sequence[Range], *, limit: int | None = None, **filters: Any
    ) -> Iterator[Claim]:
        """The claims in sorted stretches that pass the filters of `ledger/read/page`."""
        start, index = 0, 0
        while index < len(stretches) and limit != 0:
            some = [[max(first, start), last] for first, last in stretches[index : index + PAGE]]
            size = min(PAGE, limit or PAGE)
            rows = self.rows(
                "ledger/read/claim:ledger/read/page",
                page={**filters, "ranges": some, "limit": size},
            )
            yield from self._claims(rows)
            limit = limit and limit - len(rows)
            if len(rows) < size:
                index += len(some)
            else:
                start = rows[-1]["claim"]["quoth_seq"] + 1
                index += sum(last < start for _, last in some)

    def _claims(self, rows: list[Document]) -> list[Claim]:
        try:
            claims = [claim_of(row) for row in rows]
        except (KeyError, TypeError, ValueError, AttributeError, InvalidInput) as error:
            raise DatabaseError(
                f"A claim in graph {self.graph} is damaged. `quoth audit` will say which, and how."
            ) from error
        claims = with_pages(claims, self.rows)
        return self.annotate(self, claims) if self.annotate else claims

    def _anchor_id(self) -> str | None:
        rows = self.database.read("ledger/read/anchor", self._bound({}), self.pin)
        return cast(str, rows[0]["id"]) if rows else None

    def _bound(self, parameters: Document) -> Document:
        anchor = self.anchor and self.anchor._asdict()
        return {"graph": self.graph, "as_of": self.commit, "anchor": anchor, **parameters}
