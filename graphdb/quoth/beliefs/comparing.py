"""What two snapshots believe differently."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from quoth.beliefs.changes import touched_by_held
from quoth.beliefs.evidence import Pair, comparable
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import beliefs_of
from quoth.beliefs.values import Belief
from quoth.ledger import Snapshot, reader_of
from quoth.model.statement import Kinds

_PAIRS_AT_ONCE = 5_000


class Difference(NamedTuple):
    """The beliefs of one subject and predicate that only one of two snapshots holds."""

    lost: list[Belief]
    gained: list[Belief]


def saying(belief: Belief) -> Hashable:
    """What a belief says of its subject and predicate. Quotes and fields are no part of it."""
    return belief.kind, comparable(belief.object), belief.valid_from, belief.valid_to


def held_differences(snapshot: Snapshot, *, kind: Kinds = "fact") -> Iterator[Difference]:
    """How the held changes of a draft or a dry run would change beliefs, by subject and predicate.

    Its cost is that of the changes and of what they reach, whatever the size of the graph.
    """
    reader = reader_of(snapshot)
    after = Gatherer(reader)
    pairs = touched_by_held(after, kind)
    return differing(Gatherer(reader.without_held()), after, pairs, kind=kind)


def differing(
    before: Gatherer,
    after: Gatherer,
    pairs: Iterable[Pair],
    *,
    kind: Kinds = "fact",
    valid_at: tuple[datetime | None, datetime | None] = (None, None),
    key: Callable[[Belief], Hashable] = saying,
) -> Iterator[Difference]:
    """A difference for each of these pairs that has one. `valid_at` has a time for each side."""
    remaining = iter(sorted(set(pairs)))
    while page := list(islice(remaining, _PAIRS_AT_ONCE)):
        held: dict[Pair, list[dict[Hashable, Belief]]] = defaultdict(lambda: [{}, {}])
        for side, gatherer in enumerate((before, after)):
            for belief in beliefs_of(gatherer, page, kind=kind, valid_at=valid_at[side]):
                held[belief.subject, belief.predicate][side][key(belief)] = belief
        for _, (old, new) in sorted(held.items(), key=lambda item: item[0]):
            if old.keys() != new.keys():
                yield Difference(
                    [belief for said, belief in old.items() if said not in new],
                    [belief for said, belief in new.items() if said not in old],
                )
