"""Where sources or extractors disagree."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from heapq import merge
from itertools import chain, islice
from typing import Any, NamedTuple

from quoth.beliefs import marked
from quoth.beliefs.changes import touched_by_held
from quoth.beliefs.evidence import ALWAYS, comparable
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import beliefs_of
from quoth.beliefs.names import Names
from quoth.format.nodes import entity_key
from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, chosen_kinds, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.limits import countable
from quoth.model.schema import ANY, Schema
from quoth.model.statement import Kinds

_ENTITIES_A_PAGE = 1_000
_AT_ONCE = 200


class Disagreement(Frozen):
    """Active claims, oldest first, each of which contradicts at least one of the others.

    It is `settled` if no belief of that subject and predicate is left disputed.
    """

    subject: str
    predicate: str
    claims: tuple[Claim, ...]
    settled: bool = False


@forwarded
def conflicts(
    snapshot: Snapshot,
    *,
    subject: str | None = None,
    predicate: str | None = None,
    kind: Kinds = "fact",
    limit: int | None = None,
    open: bool = False,
    after: str | None = None,
) -> Iterator[Disagreement]:
    """Where two sources or extractors give a `one` predicate different objects, by subject.

    The claims must be active, of one kind, and valid at some same time. Names are compared after
    aliases, fields are not compared, and 1 agrees with 1.0. `open` leaves out what is settled.
    To go on from a subject, give it as `after`.
    """
    countable(limit=limit)
    kinds = [each for each in chosen_kinds(kind) if each != "system"]
    schemas = {schema.version: _cardinalities(schema) for schema in snapshot.schemas()}
    if not any(schema["one"] for schema in schemas.values()):
        return iter(())
    found = _Finder(marked(snapshot), subject, predicate, kinds, after).disagreements(schemas)
    return islice((each for each in found if not (open and each.settled)), limit)


def _cardinalities(schema: Schema) -> dict[str, Any]:
    one = {name for name, declared in schema.predicates.items() if declared.cardinality == "one"}
    return {"one": list(one), "others": list(schema.predicates.keys() - one), "rest": ANY in one}


class _Group(NamedTuple):
    """The ids of the active claims of one canonical subject, predicate and kind."""

    subject: str
    ids: list[str]


class _Finder:
    def __init__(
        self,
        snapshot: Snapshot,
        subject: str | None,
        predicate: str | None,
        kinds: list[str],
        after: str | None,
    ) -> None:
        self.snapshot, self.predicate, self.kinds = snapshot, predicate, kinds
        self.reader = reader_of(snapshot)
        # The least key that a subject may have.
        self.first = f"{snapshot.graph}/" if after is None else self._key(after) + "\0"
        self.gatherer = gatherer = Gatherer(self.reader)
        if subject is None:
            links = gatherer.all_links()
            self.names, self.subject = Names(gatherer.records.commit, links), None
            self.split = sorted({link.name for link in links if link.source})
            self.aliased = {self.names.canonical(name) for name in self.names.joined()}
            # Neo4j does not see held changes, so their subjects are read as those with aliases are.
            self.aliased |= {name for name, _ in touched_by_held(gatherer, kinds)}  # type: ignore[arg-type]
        else:
            self.names = gatherer.families([subject])
            self.subject = self.names.canonical(subject)
            self.aliased = {self.subject}

    def disagreements(self, schemas: dict[str, Any]) -> Iterator[Disagreement]:
        plain = self._of_plain_subjects(schemas) if self.subject is None else ()
        groups = merge(plain, self._of_aliased_subjects(), key=lambda each: self._key(each.subject))
        while page := list(islice(groups, _AT_ONCE)):
            claims = {c.id: c for c in self.reader.fetch(id for each in page for id in each.ids)}
            objects = self._objects(list(claims.values()))
            found = [
                (group.subject, contradicted)
                for group in page
                if (contradicted := _contradicted([claims[id] for id in group.ids], objects))
            ]
            topics = [(subject, some[0].predicate) for subject, some in found]
            held = beliefs_of(self.snapshot, topics, kind=self.kinds)  # type: ignore[arg-type]
            disputed = {(b.subject, b.predicate, b.kind) for b in held if b.disputed}
            for subject, some in found:
                settled = (subject, some[0].predicate, some[0].kind) not in disputed
                yield Disagreement(
                    subject=subject, predicate=some[0].predicate, claims=some, settled=settled
                )

    def _of_plain_subjects(self, schemas: dict[str, Any]) -> Iterator[_Group]:
        """Neo4j sifts the subjects that have no other spelling, which is most of them."""
        # "0" is the character after the "/" that ends a graph's name in a key.
        first, last = self.first, f"{self.reader.graph}0"
        page = {"last": last, "limit": _ENTITIES_A_PAGE, "schemas": schemas, "split": self.split}
        page |= {"kinds": self.kinds, "predicate": self.predicate}
        while True:
            (row,) = self.reader.rows("query/conflict_candidates", page={**page, "first": first})
            groups = map(_Group._make, chain.from_iterable(row["groups"]))
            plain = (each for each in groups if each.subject not in self.aliased)
            yield from (each for each in plain if len(self.names.family(each.subject)) == 1)
            if row["entities"] < _ENTITIES_A_PAGE:
                return
            first = row["last"] + "\0"

    def _of_aliased_subjects(self) -> Iterator[_Group]:
        subjects = iter(
            sorted((s for s in self.aliased if self._key(s) >= self.first), key=self._key)
        )
        predicates = None if self.predicate is None else [self.predicate]
        while page := list(islice(subjects, _AT_ONCE)):
            claims, names = self.gatherer.evidence(dict.fromkeys(page, predicates), self.kinds)
            topics: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(dict)
            for claim in claims:
                if claim.ended is None and claim.cardinality == "one":
                    subject = names.canonical(claim.subject, claim.source)
                    topics[subject].setdefault((claim.predicate, claim.kind), []).append(claim.id)
            for subject in page:
                groups = (ids for _, ids in sorted(topics[subject].items()))
                yield from (_Group(subject, ids) for ids in groups if len(ids) > 1)

    def _objects(self, claims: list[Claim]) -> dict[str, Hashable]:
        """Each claim's object, in a form that is equal for claims that agree."""
        objects = {claim.id: comparable(claim.object) for claim in claims}
        if self.gatherer.has_aliases:
            linked = [claim for claim in claims if self.gatherer.links_entities(claim)]
            names = self.gatherer.meanings(claim.object for claim in linked)
            objects |= {c.id: names.canonical(c.object, c.provenance.stored_name) for c in linked}
        return objects

    def _key(self, name: str) -> str:
        return entity_key(self.reader.graph, name)


def _contradicted(claims: Iterable[Claim], objects: dict[str, Hashable]) -> tuple[Claim, ...]:
    found: set[Claim] = set()
    valid: list[Claim] = []
    for claim in sorted(claims, key=lambda claim: claim.valid_from or ALWAYS):
        start = claim.valid_from or ALWAYS
        valid = [other for other in valid if other.valid_to is None or other.valid_to > start]
        differing = (other for other in valid if objects[other.id] != objects[claim.id])
        if rivals := [other for other in differing if _origin(other) != _origin(claim)]:
            found.update([claim, *rivals])
        valid.append(claim)
    return tuple(
        sorted(found, key=lambda claim: (claim.commit, claim.provenance.stored_name, claim.id))
    )


def _origin(claim: Claim) -> tuple[str, str | None, str]:
    """One source can disagree with itself, once an alias has joined two of its subjects."""
    return claim.provenance.stored_name, claim.provenance.extractor, claim.subject
