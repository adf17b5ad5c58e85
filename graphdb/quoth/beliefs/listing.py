"""The beliefs of a snapshot: of some subjects, pointing at an entity, or all of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from heapq import merge
from itertools import groupby, islice

from quoth.beliefs.evidence import comparable
from quoth.beliefs.forming import Forming, Keep
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.grounds import Grounds
from quoth.beliefs.records import TooMany
from quoth.beliefs.values import Belief
from quoth.format.nodes import entity_key, is_plain
from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, chosen_kinds, reader_of
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.limits import countable
from quoth.model.schema import BUILT_IN, SCRATCH_SCHEMA
from quoth.model.statement import Kinds
from quoth.model.times import utc

_CLAIMS_AT_ONCE = 10_000
_FIRST_SUBJECTS, _MOST_SUBJECTS = 100, 4_000

_Asked = tuple[str, Collection[str] | None]


@forwarded
def beliefs(
    snapshot: Snapshot,
    *,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | int | float | bool | None = None,
    disputed: bool = False,
    valid_at: datetime | None = None,
    kind: Kinds = "fact",
    after: str | None = None,
    limit: int | None = None,
) -> Iterator[Belief]:
    """What the graph holds, given its active claims, aliases, verdicts and preferences.

    Any spelling of a `subject` or `object` will do. Beliefs come subject by subject, in bounded
    memory. To go on from a subject, give it as `after`.
    """
    for name, value in {"subject": subject, "predicate": predicate, "after": after}.items():
        expect(value, str | None, f"text for {name}")
    if object is not None and not is_plain(object):
        raise InvalidInput("Only a name, text, number or truth value can filter by object.")
    countable(limit=limit)
    asking = BeliefReader.of(snapshot, kind, valid_at)
    gatherer = asking.gatherer
    entity = asking.canonical(object) if isinstance(object, str) else None
    subjects: Iterable[str]
    if subject is not None:
        subjects = [asking.canonical(subject)]
    elif entity is not None and _objects_are_entities(gatherer, predicate):
        subjects = asking.pointing_at(entity, predicate)
    else:
        subjects = _all_subjects(gatherer, after)
    predicates = None if predicate is None else [predicate]
    found = asking.beliefs((name, predicates) for name in _after(snapshot, subjects, after))
    if object is not None:
        literal = comparable(object)
        found = (b for b in found if comparable(b.object) == (entity if b.entity else literal))
    return islice((each for each in found if each.disputed) if disputed else found, limit)


def all_beliefs(
    source: Snapshot | Gatherer, *, kind: Kinds, valid_at: datetime | None, keep: Keep | None
) -> Iterator[Belief]:
    """Every belief, subject by subject.

    `keep` is given each claim's source name and extractor, and leaves out those for which it is
    false before any belief is formed.
    """
    asking = BeliefReader.of(source, kind, valid_at, keep)
    return asking.beliefs((name, None) for name in _all_subjects(asking.gatherer, None))


def beliefs_of(
    source: Snapshot | Gatherer,
    topics: Iterable[str | tuple[str, str]],
    *,
    kind: Kinds = "fact",
    valid_at: datetime | None = None,
    keep: Keep | None = None,
) -> Iterator[Belief]:
    """The beliefs of many subjects, or pairs of subject and predicate, subject by subject.

    Subjects are canonical names: one that is an alias has no beliefs. `keep` is as for
    `all_beliefs`.
    """
    wanted: dict[str, set[str] | None] = {}
    for topic in topics:
        if isinstance(topic, str):
            wanted[topic] = None
        elif (predicates := wanted.setdefault(topic[0], set())) is not None:
            predicates.add(topic[1])
    return BeliefReader.of(source, kind, valid_at, keep).beliefs(wanted.items())


def supported_by(snapshot: Snapshot, claims: Iterable[Claim]) -> list[Belief]:
    """The beliefs that have one of these claims among their own."""
    gatherer, left = Gatherer(reader_of(snapshot)), {c.id: c for c in claims if not c.erased}
    found = beliefs_of(gatherer, gatherer.pairs_of(left.values()), kind=None)
    return [belief for belief in found if not left.keys().isdisjoint(belief.claims)]


@forwarded
def incoming(
    snapshot: Snapshot,
    name: str,
    *,
    predicate: str | None = None,
    kind: Kinds = "fact",
    valid_at: datetime | None = None,
    after: str | None = None,
) -> Iterator[Belief]:
    """The beliefs whose object is this entity, under any of its spellings.

    They come subject by subject. To go on from a subject, give it as `after`.
    """
    expect(name, str, "an entity's name")
    asking = BeliefReader.of(snapshot, kind, valid_at)
    entity = asking.canonical(name)
    subjects = asking.pointing_at(entity, predicate)
    found = asking.beliefs((each, subjects[each]) for each in _after(snapshot, subjects, after))
    return (belief for belief in found if belief.entity and belief.object == entity)


@dataclass
class BeliefReader:
    gatherer: Gatherer
    kinds: list[str]
    valid_at: datetime | None
    keep: Keep | None

    @classmethod
    def of(
        cls,
        source: Snapshot | Gatherer,
        kind: Kinds,
        valid_at: datetime | None,
        keep: Keep | None = None,
    ) -> "BeliefReader":
        kinds = chosen_kinds(kind)
        if "system" in kinds:
            raise InvalidInput("System claims give no beliefs. List them with `quoth claims`.")
        gatherer = source if isinstance(source, Gatherer) else Gatherer(reader_of(source))
        return cls(gatherer, kinds, valid_at and utc(valid_at), keep)

    def canonical(self, name: str) -> str:
        return self.gatherer.meanings([name]).canonical(name)

    def pointing_at(self, entity: str, predicate: str | None) -> dict[str, set[str]]:
        """The canonical subjects and predicates of the claims that may point at an entity."""
        gatherer, graph = self.gatherer, self.gatherer.reader.graph
        spellings = gatherer.families([entity]).spellings(entity)
        pairs = gatherer.records.pointing_at(spellings, self.kinds, predicate)
        names = gatherer.meanings(subject for subject, _ in pairs)
        found: dict[str, set[str]] = defaultdict(set)
        for subject, its_predicate in pairs:
            for canonical in names.meanings(subject).values():
                found[canonical].add(its_predicate)
        return dict(sorted(found.items(), key=lambda item: entity_key(graph, item[0])))

    def beliefs(self, asked: Iterable[_Asked]) -> Iterator[Belief]:
        """Takes as many subjects at once as turn out to fit in memory."""
        remaining, waiting, size = iter(asked), list[_Asked](), _FIRST_SUBJECTS
        records, grounds = self.gatherer.records, Grounds(self.gatherer)
        while waiting := waiting + list(islice(remaining, max(0, size - len(waiting)))):
            wanted = dict(waiting[:size])
            most = _CLAIMS_AT_ONCE if len(wanted) > 1 else None
            try:
                claims, names = self.gatherer.evidence(wanted, self.kinds, most=most)
            except TooMany:
                size = max(1, len(wanted) // 4)
                continue
            waiting = waiting[size:]
            if len(claims) < _CLAIMS_AT_ONCE // 3:
                size = min(size * 2, _MOST_SUBJECTS)
            forming = Forming(claims, names, records.orders, records.withdrawals)
            # The claims of a whole family were read, and some may now mean another entity.
            topics = [
                topic
                for topic in sorted(forming.topics)
                if (predicates := wanted.get(topic[0], ())) is None or topic[1] in predicates
            ]
            derived = topics if any(claim.derived_from for claim in claims) else ()
            lost = grounds.lost(claim for topic in derived for claim in forming.standing(topic))
            found: dict[str, list[Belief]] = {subject: [] for subject in wanted}
            for topic in topics:
                found[topic[0]] += forming.beliefs(topic, lost, self.valid_at, self.keep)
            del claims, forming
            for some in found.values():
                yield from some


def _after(snapshot: Snapshot, subjects: Iterable[str], after: str | None) -> Iterator[str]:
    start = "" if after is None else entity_key(snapshot.graph, after)
    return (name for name in subjects if entity_key(snapshot.graph, name) > start)


def _all_subjects(gatherer: Gatherer, after: str | None) -> Iterator[str]:
    reader = gatherer.reader

    def key(name: str) -> str:
        return entity_key(reader.graph, name)

    # A canonical name may be one that no claim has used.
    chosen = sorted({link.canonical for link in gatherer.all_links()}, key=key)
    for name, _ in groupby(merge(gatherer.records.entity_names(after), chosen, key=key)):
        yield name


def _objects_are_entities(gatherer: Gatherer, predicate: str | None) -> bool:
    return all(
        declared is None or declared.object == "entity"
        for version, schema in gatherer.schemas.items()
        if not version.startswith(BUILT_IN) or version == SCRATCH_SCHEMA
        for declared in ([schema.predicate(predicate)] if predicate else schema.predicates.values())
    )
