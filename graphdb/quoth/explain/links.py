"""The bare shape of a derivation. Walks order and count on it, and fetch only what they show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from quoth.explain.results import Edge, Node
from quoth.format.record import ranges
from quoth.ledger import Reader, retrying
from quoth.model.limits import not_negative


class ChainLink(NamedTuple):
    """One claim. `effect` is the one that produced its source."""

    id: str
    place: int
    kind: str
    active: bool
    inputs: tuple[str, ...]
    source: str
    effect: str | None
    run: str
    schema_version: str

    @property
    def rests_on(self) -> tuple[str, ...]:
        return (*self.inputs, self.effect) if self.effect else self.inputs


Links = Mapping[str, ChainLink]


def read_links(reader: Reader, selection: str, **parameters: Any) -> Links:
    """The links of a selection's claims, by id."""

    def attempt() -> Links:
        rows = reader.stream(f"explain/links:{selection}", **parameters)
        return {
            id: ChainLink(id, place, kind, active, tuple(to for _, to in sorted(inputs)), *receipt)
            for id, place, kind, active, inputs, *receipt in rows
        }

    return retrying(attempt)


def depths(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> dict[str, int]:
    """The fewest steps to everything that can be reached, in breadth-first order."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for near in queue:
        for far in step(near):
            if far not in found:
                found[far] = found[near] + 1
                queue.append(far)
    return found


def within(reached: Mapping[str, int], depth: int | None, limit: int | None) -> dict[str, int]:
    """The part of a walk that is shown."""
    not_negative(depth=depth, limit=limit)
    near = [(id, steps) for id, steps in reached.items() if depth is None or steps <= depth]
    return dict(near[:limit])


def fetch_nodes(reader: Reader, links: Links, shown: Mapping[str, int]) -> tuple[Node, ...]:
    claims = {claim.id: claim for claim in reader.within(ranges(links[id].place for id in shown))}
    return tuple(Node(depth=depth, claim=claims[id]) for id, depth in shown.items())


def edges_among(nodes: Sequence[Node], links: Links) -> tuple[Edge, ...]:
    shown = {node.claim.id for node in nodes}
    edges = []
    for node in nodes:
        link, rule = links[node.claim.id], node.claim.rule
        edges += [Edge(claim=link.id, input=id, rule=rule) for id in link.inputs if id in shown]
        if link.effect in shown:
            edges.append(Edge(claim=link.id, input=link.effect, rule=rule, source=link.source))
    return tuple(edges)
