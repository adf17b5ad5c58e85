"""The beliefs around entities, for a walk that must not pay for the size of a hub.

Reading the names in a claim is quick, and forming beliefs is slow. So the caller looks at many
mentions, and asks for the beliefs of only the most promising.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from quoth.beliefs.evidence import Evidence, Pair
from quoth.beliefs.gathering import Gatherer, by_subject
from quoth.beliefs.listing import BeliefReader
from quoth.beliefs.names import Names
from quoth.beliefs.overlay import HeldRecords
from quoth.beliefs.records import Records, Subjects
from quoth.beliefs.values import Belief
from quoth.format.nodes import entity_key
from quoth.ledger import Placed, Snapshot
from quoth.model.times import stamp

HUB = 200
"""An entity is a hub if it is the subject, or the object, of this many claims."""


class Mention(NamedTuple):
    """An active claim, which may or may not be believed.

    `is_link` says that its object is an entity. `degree` counts the claims of its subject.
    """

    id: str
    subject: str
    predicate: str
    object: str | None
    is_link: bool
    degree: int


class Around(NamedTuple):
    """The mentions of one entity under all its spellings. Of a hub's, only some are here."""

    mentions: list[Mention]
    spellings: list[str]
    is_hub: bool


class Surroundings:
    """The facts that hold at a snapshot's moment. It remembers what it has read."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._asking = BeliefReader.of(snapshot, "fact", snapshot.moment)
        self._moment = snapshot.moment
        self.gatherer = self._asking.gatherer
        self._around: dict[str, Around] = {}
        self._topics: dict[Pair, list[Belief]] = {}

    def around(self, entities: Collection[str]) -> dict[str, Around]:
        """What is said of and about each of these canonical names."""
        if new := [entity for entity in entities if entity not in self._around]:
            self._read_around(new)
        return {entity: self._around[entity] for entity in entities}

    def _read_around(self, entities: list[str]) -> None:
        reader, names = self.gatherer.reader, self.gatherer.families(entities)
        spellings = {entity: names.spellings(entity) for entity in entities}
        keys = {entity_key(reader.graph, name) for some in spellings.values() for name in some}
        sides = defaultdict(list)
        moment = self._moment.isoformat()
        for row in reader.rows("beliefs/around", keys=list(keys), most=HUB, moment=moment):
            sides[row["name"]].append(row)
        for entity, some in spellings.items():
            rows = [side for name in some for side in sides[name]]
            mentions = [Mention(*each) for side in rows for each in side["mentions"]]
            is_hub = any(side["crowded"] for side in rows)
            if held := reader.held:
                new = [held.claims(end, some) for end in ("subject", "object")]
                is_hub |= max(map(len, new)) >= HUB
                now = stamp(self._moment)
                valid = [each for side in new for each in side[-HUB:] if each.is_valid_at(now)]
                mentions = self._with_held(mentions, valid)
            self._around[entity] = Around(mentions, some, is_hub)

    def _with_held(self, stored: list[Mention], new: list[Placed]) -> list[Mention]:
        """The latest first, and without those that the held changes end."""
        held = self.gatherer.reader.held
        assert held
        degrees = {each.subject: each.degree for each in stored}
        mentions = [
            Mention(
                claim.id,
                *each.pair,
                None if (object := claim.content.get("object")) is None else str(object)[:1_000],
                "entity" in claim.content,
                degrees.get(each.pair[0], 0),
            )
            for each in reversed(new)
            if (claim := each.change.statement) and claim.kind == "fact"
        ] + stored
        ended = held.acting_on([each.id for each in mentions])
        return [each for each in mentions if each.id not in ended]

    def mentions(self, ids: list[str]) -> list[Mention]:
        if not ids:
            return []
        (row,) = self.gatherer.reader.rows("beliefs/mentions:ledger/read/by_id", ids=ids)
        mentions = [Mention(*each) for each in row["mentions"]]
        if held := self.gatherer.reader.held:
            mentions = self._with_held(mentions, held.claims("id", ids))
        found = {each.id: each for each in mentions}
        return [found[id] for id in ids if id in found]

    def believed(self, mentions: Collection[Mention]) -> dict[str, list[Belief]]:
        """By each mention's id: the belief that it supports or, if it lost, those that beat it.

        Where a predicate holds one value, that is the value of the moment, whatever was mentioned.
        """
        names = self.gatherer.meanings(each.subject for each in mentions)
        of_hubs = [each for each in mentions if each.degree >= HUB and self._stands_alone(each)]
        others = [each for each in mentions if each not in of_hubs]
        new = {topic for each in others for topic in _topics(each, names)} - self._topics.keys()
        self._topics |= _by_topic(self._asking, new)
        known = self._topics | self._of_hubs(of_hubs, names)
        return {
            each.id: [
                belief
                for topic in _topics(each, names)
                for belief in known[topic]
                if belief.single or each.id in belief.claims
            ]
            for each in mentions
        }

    def _stands_alone(self, mention: Mention) -> bool:
        """Whether its object is an entity, and no other object can compete with it."""
        declared = (each.predicate(mention.predicate) for each in self.gatherer.schemas.values())
        return mention.is_link and all(each.cardinality == "many" for each in declared if each)

    def _of_hubs(self, mentions: list[Mention], names: Names) -> dict[Pair, list[Belief]]:
        """Beliefs about these links alone, without the hubs' other claims."""
        topics = {topic for each in mentions for topic in _topics(each, names)}
        if not topics:
            return {}
        ends = [each.subject for each in mentions], [each.object or "" for each in mentions]
        families = self.gatherer.families([*ends[0], *ends[1]])
        hubs, objects = ({name for end in some for name in families.family(end)} for some in ends)
        gatherer = Gatherer(reader := self.gatherer.reader)
        gatherer.records = links = (_HeldLinks if reader.held else _Links)(reader)
        links.hubs, links.objects = hubs, objects
        return _by_topic(replace(self._asking, gatherer=gatherer), topics)


def _topics(mention: Mention, names: Names) -> list[Pair]:
    """A subject's spelling can mean another entity in each source."""
    subjects = sorted(set(names.meanings(mention.subject).values()))
    return [(subject, mention.predicate) for subject in subjects]


def _by_topic(asking: BeliefReader, topics: Collection[Pair]) -> dict[Pair, list[Belief]]:
    found: dict[Pair, list[Belief]] = {topic: [] for topic in topics}
    for belief in asking.beliefs(by_subject(sorted(topics)).items()):
        found[belief.subject, belief.predicate].append(belief)
    return found


class _Links(Records):
    """For some spellings of hubs, reads only the claims that have one of some objects."""

    hubs: Collection[str]
    objects: Collection[str]

    def claims(
        self, subjects: Subjects, kinds: list[str], most: int | None, *, active: bool, ended: bool
    ) -> list[Evidence]:
        pairs, others = list[list[str]](), []
        for name, predicates in subjects:
            if name in self.hubs and predicates:
                pairs += [[name, predicate] for predicate in predicates]
            else:
                others.append((name, predicates))
        keys = [self._key(name) for name in self.objects]
        found = self._evidence("beliefs/between", keys=keys, pairs=pairs, kinds=kinds)
        if others:
            found += super().claims(others, kinds, most, active=active, ended=ended)
        return found


class _HeldLinks(HeldRecords, _Links):
    """Those claims, as the reader's held changes would leave them."""
