"""Holds beliefs against the types that their schemas expect of subjects and objects."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import beliefs, beliefs_of
from quoth.beliefs.values import Belief, Misfit
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Snapshot, reader_of
from quoth.model.schema import Schema
from quoth.model.statement import IS_A, Kinds


@forwarded
def misfits(
    snapshot: Snapshot,
    *,
    predicate: str | None = None,
    untyped: bool = False,
    kind: Kinds = "fact",
    after: str | None = None,
) -> Iterator[Misfit]:
    """The beliefs whose subject or object is believed to be of none of the expected types.

    An entity's types are the objects of its `is-a` facts. One that has none is listed only if
    `untyped`. Nothing is refused, and a misfit is still believed. To go on from a subject, give
    it as `after`.
    """
    gatherer = Gatherer(reader_of(snapshot))
    schemas = gatherer.schemas
    declared = [each for schema in schemas.values() for each in schema.predicates.values()]
    named = {name for each in declared for name in (*each.subject_types, *each.object_types)}
    names = gatherer.meanings(named)
    found = beliefs(snapshot, predicate=predicate, kind=kind, after=after)
    ends = (end for belief in (found if named else ()) for end in _ends(belief, schemas))
    while page := list(islice(ends, PAGE)):
        types = defaultdict(set)
        for belief in beliefs_of(snapshot, [(entity, IS_A) for _, _, entity, _ in page]):
            if belief.object is not None:
                types[belief.subject].add(str(belief.object))
        for belief, end, entity, expected in page:
            fitting = {*expected, *map(names.canonical, expected)}
            if types[entity].isdisjoint(fitting) and (types[entity] or untyped):
                yield Misfit(
                    belief=belief, end=end, expected=expected, found=tuple(sorted(types[entity]))
                )


def _ends(
    belief: Belief, schemas: dict[str, Schema]
) -> Iterator[tuple[Belief, Literal["subject", "object"], str, tuple[str, ...]]]:
    declared = schemas[belief.schema_version].predicate(belief.predicate)
    if declared and declared.subject_types:
        yield belief, "subject", belief.subject, declared.subject_types
    if declared and declared.object_types and belief.entity:
        yield belief, "object", belief.object, declared.object_types
