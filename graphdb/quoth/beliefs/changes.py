"""Which beliefs may differ between two snapshots, found from the changes between them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from quoth.beliefs.evidence import Pair
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.names import Names
from quoth.beliefs.overlay import records_of
from quoth.beliefs.records import ALIAS, PREFER, REVIEW
from quoth.format.nodes import entity_key
from quoth.format.record import place
from quoth.ledger import PAGE, Placed, Reader, chosen_kinds
from quoth.model.schema import ANY
from quoth.model.statement import Kinds

_CLAIMS_AT_ONCE = 20_000
_COMMITS_AT_ONCE = 50


def touched_since(gatherer: Gatherer, earlier: int, kind: Kinds) -> Iterator[Pair]:
    """Every subject and predicate whose beliefs have changed since a commit, and some others.

    A pair is given under its canonical name both then and now, and may be repeated. The cost is
    that of the commits since and of the gatherer's held changes, unless a preference or the rules
    changed: then every entity is looked at. Erasure, which changes the past too, is not reported.
    """
    reader = gatherer.reader.without_held()
    stored = Gatherer(reader) if gatherer.reader.held else gatherer
    between = _Between(stored, reader.back_to(earlier), chosen_kinds(kind))
    return chain(between.pairs(), touched_by_held(gatherer, kind))


def touched_by_held(gatherer: Gatherer, kind: Kinds, after_page: int = 0) -> Iterator[Pair]:
    """As `touched_since`, for the gatherer's held changes alone, or for their later pages."""
    reader = gatherer.reader
    if not reader.held or reader.held.pages <= after_page:
        return iter(())
    before = replace(reader, held=replace(reader.held, pages=after_page))
    return _Between(gatherer, before, chosen_kinds(kind)).pairs()


def _topic(new: Placed) -> list[str]:
    assert new.change.statement
    return [new.change.statement.kind, *new.pair]


class _Between:
    """The gatherer's reader differs from `before` by commits or by held changes, never both."""

    def __init__(self, gatherer: Gatherer, before: Reader, kinds: list[str]) -> None:
        self.gatherer, self.reader, self.before = gatherer, gatherer.reader, records_of(before)
        self.since, self.held, self.kinds = self.before.commit, gatherer.reader.held, kinds
        self._other_kinds: list[Pair] = []
        """Pairs that are not asked for, but from which those that are may derive."""

    def pairs(self) -> Iterator[Pair]:
        direct, seen = self._direct(), set[Pair]()
        while (page := list(islice(direct, _CLAIMS_AT_ONCE))) or self._other_kinds:
            yield from page
            changed, self._other_kinds = page + self._other_kinds, []
            yield from self._canonical(list(self.gatherer.linked(changed, seen, derived=True)))

    def _direct(self) -> Iterator[Pair]:
        preferred: set[str] = set()
        for topics in self._held_topics() if self.held else self._started_or_ended():
            decided = [(subject, what) for kind, subject, what in topics if kind == "system"]
            yield from self._canonical(self._pairs(topics))
            yield from self._judged([id for id, what in decided if what == REVIEW])
            yield from self._renamed([name for name, what in decided if what == ALIAS])
            preferred.update(subject for subject, what in decided if what in PREFER.values())
        if preferred:
            renamed = self.gatherer.renamed_predicates
            while later := {new for old, new in renamed if old in preferred} - preferred:
                preferred |= later
            yield from self._ranked(None if ANY in preferred else list(preferred))
        yield from self._withdrawn()
        if self.since and (adopted := self.gatherer.records.rules_since) and self.since < adopted:
            yield from self._ranked(None, alone=True)

    def _withdrawn(self) -> Iterator[Pair]:
        """The claims of the sources that have been withdrawn, or have come back."""
        if self.gatherer.has_verdicts:
            now, then = self.gatherer.records.withdrawals, self.before.withdrawals
            for name in {*now, *then}:
                if now.get(name) != then.get(name):
                    citing = self._topics("beliefs/citing", name=name)
                    citing += map(_topic, self.held.claims("source", [name]) if self.held else ())
                    yield from self._canonical(self._pairs(citing))

    def _held_topics(self) -> Iterator[list[list[str]]]:
        assert self.held
        for some in self.held.after(self.since):
            new = [_topic(each) for each in some if each.change.statement]
            yield new + self._topics_of([id for each in some for id in each.change.ends])

    def _topics_of(self, ids: list[str]) -> list[list[str]]:
        stored = self._topics("ledger/read/by_id", ids=ids) if ids else []
        return stored + list(map(_topic, self.held.changes("id", ids) if self.held else ()))

    def _started_or_ended(self) -> Iterator[list[list[str]]]:
        head, first = self.reader.commit, self.since + 1
        after, before = place(first) - 1, place(head + 1)
        while first <= head or after < before - 1:
            last = min(first + _COMMITS_AT_ONCE - 1, head)
            written = {"after": after, "before": before, "limit": _CLAIMS_AT_ONCE}
            (row,) = self.reader.rows(
                "beliefs/touched", **written, since=self.since, first=first, last=last
            )
            yield row["topics"]
            first, after = last + 1, row["last"] if row["claims"] == _CLAIMS_AT_ONCE else before

    def _judged(self, ids: list[str]) -> Iterable[Pair]:
        """The pairs of some judged claims, under every name that aliases join to their subjects."""
        pairs = self._pairs(self._topics_of(ids))
        names = self.gatherer.families(subject for subject, _ in pairs)
        wide = ((name, predicate) for subject, predicate in pairs for name in names.family(subject))
        return self._named(wide, names)

    def _renamed(self, changed: list[str]) -> Iterator[Pair]:
        """The pairs that mention, as subject or object, a spelling whose meaning has changed."""
        names = self.gatherer.families(changed)
        for name in list(names.joined()):
            if names.meanings(name) != names.meanings(name, self.since):
                mentions = self._topics(
                    "ledger/read/mentions", name=name, link=None, predicate=None
                )
                yield from self._canonical(self._pairs(mentions))

    def _ranked(self, predicates: list[str] | None, *, alone: bool = False) -> Iterator[Pair]:
        """The pairs that have several claims, since a preference can change only those.

        With `alone`, also the pairs that have one claim, which new rules of belief can change.
        """
        joined = set(Names(self.reader.commit, self.gatherer.all_links()).joined())
        spellings = self.gatherer.records.entity_names()
        while page := list(islice(spellings, PAGE)):
            subjects = [
                [entity_key(self.reader.graph, name), alone or name in joined] for name in page
            ]
            topics = self._topics("beliefs/accompanied", subjects=subjects, predicates=predicates)
            yield from self._canonical(self._pairs(topics))

    def _topics(self, selection: str, **parameters: object) -> list[list[str]]:
        (row,) = self.reader.rows(f"beliefs/topics:{selection}", **parameters)
        topics: list[list[str]] = row["topics"]
        return topics

    def _pairs(self, topics: list[list[str]]) -> list[Pair]:
        others = (each for each in topics if each[0] != "system" and each[0] not in self.kinds)
        self._other_kinds += [(subject, predicate) for _, subject, predicate in others]
        return [(subject, predicate) for kind, subject, predicate in topics if kind in self.kinds]

    def _canonical(self, pairs: list[Pair]) -> Iterable[Pair]:
        return self._named(pairs, self.gatherer.meanings(subject for subject, _ in pairs))

    def _named(self, pairs: Iterable[Pair], names: Names) -> Iterable[Pair]:
        if not self.gatherer.has_aliases:
            return dict.fromkeys(pairs)
        return dict.fromkeys(
            (canonical, predicate)
            for subject, predicate in pairs
            for at in (self.since, None)
            for canonical in names.meanings(subject, at).values()
        )
