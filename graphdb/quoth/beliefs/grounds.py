"""Which derived claims have lost their grounds: an input whose saying is no longer believed."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from quoth.beliefs.evidence import Evidence, Unfounded, comparable
from quoth.beliefs.forming import Forming, Topic
from quoth.beliefs.gathering import Gatherer, by_subject
from quoth.beliefs.names import Names

_HAPPENED = frozenset(("decision", "intent", "effect", "gate"))
"""The kinds of claim that record an event, and so stand whatever becomes of their inputs."""

_TOPICS_KEPT = 50_000

_Saying = tuple[Topic, Hashable]
"""A topic, and an object with its valid period."""


@dataclass
class _Unsettled:
    forming: Forming
    claims: Sequence[Evidence]


class Grounds:
    """Follows derived claims back to their inputs, and remembers what it found believed there."""

    def __init__(self, gatherer: Gatherer) -> None:
        self._gatherer, self._records = gatherer, gatherer.records
        self._believed: dict[Topic, set[Hashable]] = {}
        self._spellings: dict[str, list[_Saying]] = {}
        """By the id of an input, its saying in each spelling that it has been given."""
        self._barred: dict[str, list[str]] = {}
        """For each derived claim that would outrank its own inputs, the ids of those inputs."""

    def lost(self, claims: Iterable[Evidence]) -> dict[str, list[str]]:
        """For each active claim that has lost grounds, the ids of those inputs."""
        derived = [claim for claim in claims if claim.ended is None and _inputs(claim)]
        if not derived or not self._records.rules_since:
            return {}
        if len(self._believed) > _TOPICS_KEPT:
            self._believed, self._spellings, self._barred = {}, {}, {}
        unsettled = self._gather(derived)
        rests_on = {
            topic: self._topics(each.claims) & unsettled.keys() for topic, each in unsettled.items()
        }
        for circle in _circles(rests_on):
            self._settle({topic: unsettled[topic] for topic in circle})
        found = {claim: lost for claim in derived if (lost := self._lost(claim))}
        names = self._gatherer.meanings(claim.subject for claim in found)
        self._gatherer.unfounded.update(
            Unfounded(names.canonical(c.subject, c.source), c.predicate, c.kind, c.rule or "")
            for c in found
        )
        return {claim.id: lost for claim, lost in found.items()}

    def _lost(self, claim: Evidence) -> list[str]:
        return self._barred.get(claim.id) or [
            id
            for id in _inputs(claim)
            if not any(said in self._believed[topic] for topic, said in self._spellings[id])
        ]

    def _topics(self, claims: Iterable[Evidence]) -> set[Topic]:
        ids = {id for claim in claims for id in _inputs(claim)}
        return {topic for id in ids for topic, _ in self._spellings[id]}

    def _gather(self, claims: Sequence[Evidence]) -> dict[Topic, _Unsettled]:
        """The topics of these claims' inputs, of the inputs of the claims there, and so on."""
        found: dict[Topic, _Unsettled] = {}
        while True:
            self._spell({id for claim in claims for id in _inputs(claim)} - self._spellings.keys())
            fresh = self._topics(claims) - found.keys()
            if not (topics := {topic for topic in fresh if topic not in self._believed}):
                return found
            wanted = by_subject(topic[:2] for topic in topics)
            evidence, names = self._gatherer.evidence(wanted, list({each[2] for each in topics}))
            forming = Forming(evidence, names, self._records.orders, self._records.withdrawals)
            found |= {topic: _Unsettled(forming, forming.standing(topic)) for topic in topics}
            claims = [claim for topic in topics for claim in found[topic].claims]

    def _spell(self, ids: set[str]) -> None:
        """Find these inputs' sayings. One that is erased has none."""
        if not ids:
            return
        inputs = self._records.by_id(ids)
        later: dict[Hashable, list[Evidence]] = defaultdict(list)
        pairs = seen = {(claim.subject, claim.predicate) for claim in inputs}
        while pairs:
            respelled = self._records.respellings(by_subject(pairs).items())
            for old, new in respelled:
                later[_as_spelled(old)].append(new)
            pairs = {(new.subject, new.predicate) for _, new in respelled} - seen
            seen = seen | pairs
        spellings = {claim.id: _reachable(claim, later) for claim in inputs}
        every = [claim for claims in spellings.values() for claim in claims]
        names = self._gatherer.meanings(claim.subject for claim in every)
        self._gatherer.name_objects(names, every)
        for id in ids:
            sayings = (_saying(claim, names) for claim in spellings.get(id, ()))
            self._spellings[id] = list(dict.fromkeys(sayings))

    def _settle(self, circle: Mapping[Topic, _Unsettled]) -> None:
        """Work out what is believed in some topics that rest only on each other and settled ones.

        Derived claims are let in as their inputs come to be believed, so a circle of claims cannot
        hold itself up. One that then outranks an input is barred, and the work starts again.
        """
        derived = [claim for each in circle.values() for claim in each.claims if _inputs(claim)]
        while True:
            waiting = set(derived)
            self._believe(circle, waiting)
            while ready := {claim for claim in waiting if not self._lost(claim)}:
                waiting -= ready
                self._believe(circle, waiting)
            if not (
                undone := {each for each in derived if each not in waiting and self._lost(each)}
            ):
                return
            self._barred |= {claim.id: self._lost(claim) for claim in undone}

    def _believe(self, circle: Mapping[Topic, _Unsettled], without: set[Evidence]) -> None:
        for topic, each in circle.items():
            claims = [claim for claim in each.claims if claim not in without]
            # An atom or a candidate counts as an input even if a rival outranks it.
            if topic[2] == "fact":
                claims = each.forming.winners(topic, claims)
            self._believed[topic] = {_saying(claim, each.forming.names)[1] for claim in claims}


def _inputs(claim: Evidence) -> Sequence[str]:
    """The inputs that must stay believed. A claim does not need the one that it replaced."""
    if not claim.derived_from or claim.kind in _HAPPENED:
        return ()
    return [id for id in claim.derived_from if id not in claim.supersedes]


def _saying(claim: Evidence, names: Names) -> _Saying:
    object = names.canonical(claim.object, claim.source) if claim.entity else claim.object
    topic = (names.canonical(claim.subject, claim.source), claim.predicate, claim.kind)
    return topic, (comparable(object), claim.valid_from, claim.valid_to)


def _as_spelled(claim: Evidence) -> Hashable:
    saying = (claim.subject, claim.predicate, comparable(claim.object))
    return claim.source, claim.kind, saying, claim.valid_from, claim.valid_to


def _reachable(claim: Evidence, later: Mapping[Hashable, list[Evidence]]) -> list[Evidence]:
    found = [claim]
    for each in found:  # The list grows as it is read.
        found += [new for new in later.get(_as_spelled(each), ()) if new not in found]
    return found


def _circles(rests_on: Mapping[Topic, set[Topic]]) -> Iterator[list[Topic]]:
    """The strongly connected components, each after those that it rests on (Gabow's method)."""
    path: list[Topic] = []
    roots: list[int] = []
    position: dict[Topic, int | None] = {}
    stack: list[tuple[Topic | None, Iterator[Topic]]] = [(None, iter(rests_on))]
    while stack:
        topic, others = stack[-1]
        if (other := next(others, None)) is None:
            stack.pop()
            if topic is not None and position[topic] == roots[-1]:
                circle = path[roots.pop() :]
                del path[-len(circle) :]
                position.update(dict.fromkeys(circle))
                yield circle
        elif other not in position:
            position[other] = len(path)
            roots.append(len(path))
            path.append(other)
            stack.append((other, iter(rests_on[other])))
        elif (on_path := position[other]) is not None:
            while roots[-1] > on_path:
                roots.pop()
