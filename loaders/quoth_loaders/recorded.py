"""What a reader may ask of the graph that it loads into."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from quoth.forwarding import forwarded
from quoth.ledger import PlannedChange, Reader, loaded, noted
from quoth.model.claim import Claim
from quoth.trace import Step, steps
from quoth_loaders.messages import storable
from quoth_loaders.recasing import Recasing
from quoth_loaders.records.names import fold, respelled

READ_AS = "read-as"
"""The predicate of the note in which a table's source remembers how it is read."""

_FEW, ALL = 500, 2**62
"""How many of a source's claims are looked at first, and then for a name that those lack."""

_DOCUMENTS = 100
"""How many documents are asked about in one round trip."""

T = TypeVar("T")


class Recorded:
    """One serves a load, whose files each set the `head` to read. With none, nothing is known."""

    def __init__(self, extractor: str | None = None) -> None:
        self.head: Reader | None = None
        self._extractor = extractor
        self._names: dict[tuple[str, bool], ColumnNames] = {}
        self._recasing: Recasing | None = None

    def names(self, source: str, *, fields: bool = False) -> "ColumnNames":
        """The predicates, or the fields, that a source has, for its next version to keep to."""
        if (source, fields) not in self._names:
            self._names[source, fields] = ColumnNames(self._batches(source, fields))
        self._names[source, fields].next_version()
        return self._names[source, fields]

    def with_names(
        self,
        documents: Iterable[T],
        source: Callable[[T], str | None],
        *,
        fields: bool = False,
        extractor: str | None = None,
    ) -> Iterator[tuple[T, "ColumnNames"]]:
        """Each document with the `names` of its source, for a load that has many small sources."""
        remaining = iter(documents)
        while page := [(each, source(each)) for each in islice(remaining, _DOCUMENTS)]:
            known: dict[str | None, set[str]] = defaultdict(set)
            sources = {name for _, name in page if name}
            for claim in self.examples(sources, extractor, fields=fields, limit=ALL):
                known[claim.provenance.stored_name].update(_names_in(claim, fields))
            yield from ((each, ColumnNames(iter([known[name]]))) for each, name in page)

    def examples(
        self,
        sources: Collection[str],
        extractor: str | None = None,
        *,
        fields: bool = False,
        limit: int = _FEW,
    ) -> list[Claim]:
        """An active fact for each predicate, or each set of fields, that each source has."""
        if not (self.head and sources):
            return []
        extractor = storable(extractor) if extractor else self._extractor
        return example_facts(self.head, sorted(map(storable, sources)), extractor, fields, limit)

    def _batches(self, source: str, fields: bool) -> Iterator[set[str]]:
        for limit in (_FEW, ALL):
            if not (claims := self.examples([source], fields=fields, limit=limit)):
                return
            yield {name for claim in claims for name in _names_in(claim, fields)}

    def table(self, source: str) -> dict[str, Any]:
        """The fields of the note that says how a source's table was last read."""
        return next(iter(noted(self.head, storable(source), READ_AS) if self.head else ()), {})

    def was_loaded(self, source: str) -> bool:
        """Whether a load of the source has ever finished, though all its claims may have ended."""
        return bool(self.head and any(loaded(self.head, storable(source))))

    def graph_key(self, source: str) -> list[str]:
        """The `--key` that a source's property graph was last given."""
        loads = loaded(self.head, storable(source)) if self.head else ()
        return next((details["key"] for _, _, details in loads if "key" in details), [])

    def subjects(self, source: str) -> Iterator[str]:
        """The subjects of a source's active facts."""
        if self.head:
            yield from subjects_of(self.head, storable(source), self._extractor)

    def recasing(self, source: str, *, is_first: bool) -> Recasing:
        """Ready for the keys of a source's next version. A first one has none to compare."""
        if is_first or not self._recasing or self._recasing.source != source:
            self._recasing = Recasing(source, self.subjects)
        self._recasing.next_version()
        return self._recasing

    def facts(self, source: str, subjects: Collection[str]) -> list[Claim]:
        """A source's active facts about some subjects."""
        if not (self.head and subjects):
            return []
        about = sorted(map(storable, subjects))
        return facts_about(self.head, storable(source), self._extractor, about)

    def table_with(self, keys: Collection[str], *, besides: str) -> tuple[str, str] | None:
        """Another table that has a row with one of these keys, and that key."""
        return other_table(self.head, list(keys), besides) if self.head and keys else None

    def runs(self, ids: Iterable[str]) -> Iterator[Step]:
        """Those of these runs that the graph knows."""
        if self.head:
            yield from known_runs(self.head, ids)


# Each read of the graph is a function of its own, which a team's server can carry out.


@forwarded
def example_facts(
    reader: Reader, sources: list[str], extractor: str | None, fields: bool, limit: int
) -> list[Claim]:
    asked = {"sources": sources, "extractor": extractor, "fields": fields, "limit": limit}
    stored = reader.few("load/examples", **asked)
    held = {
        (
            change.by.source.name,
            *(said.get("fields", ()) if fields else [said["predicate"]]),
        ): change.id
        for change, said in _held_facts(reader, "source", sources)
        if change.by.extractor == extractor
    }
    return [*stored, *reader.fetch(held.values())]


@forwarded
def subjects_of(reader: Reader, source: str, extractor: str | None) -> Iterator[str]:
    for (names,) in reader.stream("load/subjects", source=source, extractor=extractor):
        yield from names
    held = _held_facts(reader, "source", [source])
    yield from {said["subject"]: None for change, said in held if change.by.extractor == extractor}


@forwarded
def facts_about(
    reader: Reader, source: str, extractor: str | None, subjects: list[str]
) -> list[Claim]:
    stored = reader.few("load/facts", source=source, extractor=extractor, subjects=subjects)
    ended = reader.held.acting_on([claim.id for claim in stored]) if reader.held else {}
    held = (
        change.id
        for change, _ in _held_facts(reader, "subject", subjects)
        if (change.by.source.name, change.by.extractor) == (source, extractor)
    )
    return [*(claim for claim in stored if claim.id not in ended), *reader.fetch(held)]


@forwarded
def other_table(reader: Reader, keys: list[str], besides: str) -> tuple[str, str] | None:
    about = {
        it.by.source.name: said["subject"] for it, said in _held_facts(reader, "subject", keys)
    }
    about |= {
        it["source"]: it["subject"] for it in reader.rows("load/sources_about", subjects=keys)
    }
    for source, subject in sorted(about.items()):
        loads = loaded(reader, source) if source != besides else ()
        if any(details.get("format") == "table" for _, _, details in loads):
            return source, subject
    return None


@forwarded
def known_runs(reader: Reader, ids: Iterable[str]) -> Iterator[Step]:
    return (found.step for found in steps.read(reader, ids))


def _held_facts(
    reader: Reader, column: str, values: Collection[str]
) -> Iterator[tuple[PlannedChange, dict[str, Any]]]:
    """The active facts that a draft has from some sources, or about some subjects."""
    if reader.held:
        found = [each.change for each in reader.held.claims(column, values)]
        ended = reader.held.acting_on([change.id for change in found])
        for change in found:
            if (new := change.statement) and new.kind == "fact" and new.id not in ended:
                yield change, new.content


def _names_in(claim: Claim, fields: bool) -> Iterable[str]:
    return claim.fields if fields else [claim.predicate]


class ColumnNames:
    """How a source spells its columns. It reads no more of the graph than it has to."""

    def __init__(self, batches: Iterator[set[str]]) -> None:
        self._batches = batches
        self._known: set[str] = set()
        self._used: set[str] = set()
        self.kept: set[str] = set()
        """The earlier spellings that this version was given in place of its own."""

    def spell(self, name: str, beside: Collection[str]) -> str:
        """A column's name as the source has it already, or else as it is."""
        while name not in self._known and (batch := next(self._batches, None)) is not None:
            self._known |= batch
        if name not in self._known:
            spelled = respelled(name, sorted(self._known), beside)
            (self._used if spelled == name else self.kept).add(spelled)
            return spelled
        return name

    def earlier(self, names: Iterable[str]) -> dict[str, str]:
        """Those of a document's names that its source spells otherwise, each with that spelling."""
        alike: dict[str, set[str]] = defaultdict(set)
        for name in names:
            alike[fold(name)].add(name)
        spelled = {name: self.spell(name, twins) for twins in alike.values() for name in twins}
        return {name: kept for name, kept in spelled.items() if kept != name}

    def next_version(self) -> None:
        """Take the names that the last version brought as known."""
        self._known |= self._used
        self._used, self.kept = set(), set()
