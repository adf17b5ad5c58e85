"""Writes parts of the plain graph to one view, in bounded transactions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from quoth.format.encoding import Document, random_hex, shown
from quoth.ledger import retrying
from quoth.model.errors import Busy, DatabaseError, LimitExceeded
from quoth.model.statement import IS_A
from quoth.views import layout, sorts, unfounded
from quoth.views.home import PATIENCE, Home
from quoth.views.manifests import Manifest, Vocabulary
from quoth.views.plain import NAME, Node, Relationship, shown_name

BATCH = 5_000
"""Nodes and relationships in one transaction, counting a thousand characters as one more."""

NAMES = 10_000
"""The most labels that one view may have, and the most types, and the most property keys."""

TYPES = 50_000
"""Views add no type to a database that has had this many. Neo4j has room for 65,535."""

_SMALL = (int, float, bool)
_WHAT = {"labels": "labels", "types": "relationship types", "keys": "property keys"}

Naming = Callable[[str], str]
"""Gives a label or a type the name that it is stored under."""


class Lost(Busy):
    """The view was dropped, as by an erasure, or taken over while it was being written."""


class TooManyNames(LimitExceeded):
    """The plain graph has more labels, types or keys than a view may."""


@dataclass
class _Batch:
    entities: dict[str, int] = field(default_factory=dict)
    nodes: list[list[Any]] = field(default_factory=list)
    relationships: list[list[Any]] = field(default_factory=list)
    names: dict[str, set[str]] = field(default_factory=lambda: {what: set() for what in _WHAT})
    sorts: set[str] = field(default_factory=set)
    weight: int = 0

    @property
    def is_full(self) -> bool:
        return self.weight >= BATCH * 1_000

    def index(self, entity: str) -> int:
        return self.entities.setdefault(entity, len(self.entities))


class Filler:
    """The one writer of a view. Making another for the same view stops this one with `Lost`."""

    def __init__(self, home: Home, manifest: Manifest, naming: Naming, **changes: Any) -> None:
        """Take the view over, and make these changes to its manifest."""
        self._home, self._manifest, self._naming = home, manifest, naming
        self._owner = random_hex(12)
        rows = self._send("views/take_over", {"changes": changes})
        if not rows:
            raise self._lost()
        self._names: dict[str, set[str]] = {what: set(rows[0][what]) for what in Vocabulary._fields}
        self._written: dict[str, set[str]] = {what: set() for what in (*_WHAT, "sorts")}
        self.unfounded = unfounded.parsed(self._names["unfounded"])
        self._unsent: tuple[Document, Document] | None = None

    def names_beside(self, earlier: Vocabulary) -> dict[str, list[str]]:
        """The view's names, if it holds only `earlier` ones and those that this filler wrote."""
        return {what: sorted(new | getattr(earlier, what)) for what, new in self._written.items()}

    def finish(self, **changes: Any) -> Vocabulary:
        """Write the last parts, with these changes to the manifest. Gives the view's names."""
        if not self._flush(changes):
            self._run("views/change_manifest", {}, changes)
        names = self._names | changes
        return Vocabulary(*(frozenset(names[what]) for what in Vocabulary._fields))

    def write(self, parts: Iterable[Node | Relationship]) -> None:
        """Add parts that the view lacks. The last few wait for the next call, or for `finish`."""
        batches = self._batches(parts)
        batch = next(batches, None)
        # A thread makes the next batch while Neo4j writes this one.
        with ThreadPoolExecutor(1) as making:
            while batch:
                coming = making.submit(next, batches, None) if batch.is_full else None
                self._write(batch)
                batch = coming.result() if coming else None

    def clear(self, pairs: Mapping[str, Iterable[str]]) -> None:
        """Take out what some subjects' predicates gave. These are as `layout.plain_name` gives."""
        self._flush({})
        subjects = []
        for subject, names in pairs.items():
            keys = [layout.key(name) for name in names]
            unnamed = {NAME: shown_name(subject)} if NAME in keys else {}
            subjects.append(
                {
                    "key": layout.node_key(self._manifest.id, subject),
                    "types": [self._naming(name) for name in names],
                    "properties": {**dict.fromkeys(self._names["keys"] & {*keys}), **unnamed},
                    "receipts": [layout.receipt("", layout.PROPERTY, key) for key in keys],
                    "labels": IS_A in names,
                }
            )
        asked = {"label": self._manifest.label, "subjects": subjects, "limit": BATCH}
        while self._run("views/change_view:views/clear", asked, {})[0]["deleted"] == BATCH:
            pass

    def _batches(self, parts: Iterable[Node | Relationship]) -> Iterator[_Batch]:
        batch, naming = _Batch(), self._naming
        for part in parts:
            if isinstance(part, Node):
                labels = [naming(label) for label in part.labels]
                batch.nodes.append(
                    [batch.index(part.entity), labels, part.properties, part.receipts, part.rivals]
                )
                batch.sorts.update(sorts.disputed(each[layout.ID_LENGTH :]) for each in part.rivals)
                batch.names["labels"].update(part.labels)
                size = len(part.entity) + 30 * len(part.receipts)
            else:
                start, end = batch.index(part.start), batch.index(part.end)
                batch.relationships.append([start, naming(part.type), end, part.properties])
                batch.names["types"].add(part.type)
                if layout.RIVALS in part.properties:
                    batch.sorts.add(sorts.disputed(layout.LINK + part.type))
                size = len(part.start) + len(part.end)
            for key, value in part.properties.items():
                size += 8 if type(value) in _SMALL else _size(value)
                if key not in layout.HIDDEN:
                    batch.names["keys"].add(key)
                    batch.sorts.update(sorts.entries(key, value))
            batch.weight += 1_000 + size
            if batch.is_full:
                yield batch
                batch = _Batch()
        if batch.weight:
            yield batch

    def _write(self, batch: _Batch) -> None:
        self._flush({})
        for what, names in {**batch.names, "sorts": batch.sorts}.items():
            self._written[what] |= names
        grown = {
            what: self._admit(what, new)
            for what, names in batch.names.items()
            if (new := names - self._names[what])
        }
        if new := batch.sorts - self._names["sorts"]:
            self._names["sorts"] |= new
            grown["sorts"] = sorted(self._names["sorts"])
        key = partial(layout.node_key, self._manifest.id)
        entities = [
            [key(entity), entity, None if (name := shown_name(entity)) is entity else name]
            for entity in batch.entities
        ]
        asked = {"entities": entities, "nodes": batch.nodes, "relationships": batch.relationships}
        self._unsent = {"label": self._manifest.label, **asked}, grown
        if batch.is_full:
            self._flush({})

    def _flush(self, changes: Document) -> bool:
        unsent, self._unsent = self._unsent, None
        if unsent:
            self._run("views/change_view:views/write", unsent[0], unsent[1] | changes)
        return bool(unsent)

    def _admit(self, what: str, new: set[str]) -> list[str]:
        """Count new names against the limits, before Neo4j keeps them for good."""
        names = self._names[what] | new
        if len(names) > NAMES:
            raise TooManyNames(
                f"The plain graph of {self._manifest.graph} would have more than {NAMES:,} "
                f"{_WHAT[what]}, such as {shown(max(new))}. Neo4j never frees such a name, so a "
                "view is limited to that many. Use fewer predicates, fields and types of entity."
            )
        if what == "types":
            self._check_room([self._naming(name) for name in new])
        self._names[what] = names
        return sorted(names)

    def _check_room(self, types: list[str]) -> None:
        try:
            (row,) = self._home.database.read("views/tokens", {"names": types})
        except DatabaseError:
            # This user may not count them, which leaves the limit for one view.
            return
        added = len(types) - len(row["known_types"])
        if added and row["types"] + added > TYPES:
            raise LimitExceeded(
                f"This database has had nearly {TYPES:,} relationship types, and Neo4j never frees "
                "one, so views add no more. Export the graph, and import it into a new database."
            )

    def _run(self, name: str, parameters: Document, changes: Document) -> list[Document]:
        """Run a statement that also changes the manifest, if the view is still this filler's."""
        next_owner = random_hex(12)
        try:
            rows = self._send(name, {**parameters, "changes": changes, "next_owner": next_owner})
        except DatabaseError:
            if any(manifest.id == self._manifest.id for manifest in self._home.manifests()):
                raise
            rows = []
        if not rows:
            raise self._lost()
        self._owner = next_owner
        return rows

    def _send(self, name: str, parameters: Document) -> list[Document]:
        given = {**parameters, "key": self._manifest.key, "owner": self._owner}
        return retrying(partial(self._home.database.once, name, given, timeout=PATIENCE))

    def _lost(self) -> Lost:
        return Lost(
            f"A view of graph {self._manifest.graph} was dropped or interrupted while it was being "
            "written, as by an erasure. Try again."
        )


def _size(value: object) -> int:
    if isinstance(value, str):
        return len(value)
    return sum(map(_size, value)) if isinstance(value, list) else 8
