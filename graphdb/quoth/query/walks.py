"""Paths between two entities: a search from both ends that always grows the cheaper one."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from quoth.beliefs import marked
from quoth.beliefs.gathering import Gatherer
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, chosen_kinds, reader_of
from quoth.model import limits
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.limits import countable
from quoth.model.statement import Kinds
from quoth.model.times import stamp
from quoth.query.arguments import require_entity

MAX_HOPS = 12
MAX_PATHS = 10_000
_TRIES_PER_CLAIM = 20

_Link = tuple[str, str, str]
"""A subject, a predicate and an object, under their canonical names."""

_Hop = tuple[str, _Link]
"""The entity that a hop reaches, and the link that it follows."""


class Path(Frozen):
    """`claims[i]` links `entities[i]` with `entities[i + 1]`, which are canonical names.

    `forward[i]` says that it does so from its subject to its object.
    """

    entities: tuple[str, ...]
    claims: tuple[Claim, ...]
    forward: tuple[bool, ...] = ()


class Paths(Frozen):
    """Paths, shortest first. None of up to `searched` hops is missing.

    `more` says that the limit left some out. `gave_up` says that the budget ran out.
    """

    paths: tuple[Path, ...]
    searched: int
    more: bool
    gave_up: bool


@forwarded
def paths(
    snapshot: Snapshot,
    start: str,
    end: str,
    *,
    max_hops: int = 4,
    directed: bool = False,
    predicate: str | Collection[str] | None = None,
    kind: Kinds = "fact",
    valid_at: datetime | None = None,
    limit: int = 10,
    budget: int = 100_000,
) -> Paths:
    """The shortest paths of active claims between two entities, visiting no entity twice.

    A `directed` path goes from subject to object only. Of claims that state the same link, the
    oldest that is not judged wrong stands for all. The search reads at most `budget` claims,
    however large a hub is. Raises `NotFound` if no claim had mentioned one of the entities.
    """
    countable(max_hops=max_hops, limit=limit, budget=budget)
    limits.check("A path", max_hops, MAX_HOPS, "hops")
    limits.check("The answer", limit, MAX_PATHS, "paths")
    gatherer = Gatherer(reader_of(snapshot))
    names, given = gatherer.families([start, end]), (start, end)
    start, end = map(names.canonical, given)
    if start == end:
        raise InvalidInput("A path needs two different entities.")
    predicates = [predicate] if isinstance(predicate, str) else list(predicate or ()) or None
    filters = {
        "kinds": chosen_kinds(kind),
        "predicates": predicates,
        "valid_at": valid_at and stamp(valid_at),
    }
    for name in given:
        require_entity(snapshot, name, names)
    search = _Search(gatherer, start, end, directed, filters, budget)
    found: list[list[_Hop]] = []
    searched, gave_up = 0, False
    try:
        while searched < max_hops and len(found) <= limit:
            search.grow()
            for steps in search.walks(searched + 1):
                found.append(steps)
                if len(found) > limit:
                    break
            else:
                searched += 1
    except _OverBudget:
        gave_up = True
    followed = {link: search.claims(link) for steps in found[:limit] for _, link in steps}
    claims = _standing_for(reader_of(marked(snapshot)), followed)
    listed = (
        Path(
            entities=(start, *(name for name, _ in steps)),
            claims=tuple(claims[link] for _, link in steps),
            forward=tuple(link[2] == name for name, link in steps),
        )
        for steps in found[:limit]
    )
    return Paths(paths=tuple(listed), searched=searched, more=len(found) > limit, gave_up=gave_up)


def _standing_for(reader: Reader, links: dict[_Link, list[str]]) -> dict[_Link, Claim]:
    """For each link, the first of its claims that is not judged wrong, or else the first."""
    found = dict(zip(links, reader.fetch(ids[0] for ids in links.values()), strict=True))
    for link, first in found.items():
        if first.judged_wrong:
            others = (claim for claim in reader.fetch(links[link][1:]) if not claim.judged_wrong)
            found[link] = next(others, first)
    return found


class _OverBudget(Exception):
    pass


@dataclass
class _Side:
    frontier: set[str]
    links: list[str]
    seen: set[str] = field(default_factory=set)
    cost: int | None = None
    spellings: list[str] = field(default_factory=list)


class _Search:
    """After n calls of `grow`, it knows every link of every path of up to n hops."""

    def __init__(
        self,
        gatherer: Gatherer,
        start: str,
        end: str,
        directed: bool,
        filters: dict[str, Any],
        budget: int,
    ) -> None:
        self._gatherer, self._reader = gatherer, gatherer.reader
        self._filters, self._directed = {**filters, "aliased": gatherer.has_aliases}, directed
        self._start, self._end = start, end
        self._budget, self._tries = budget, budget * _TRIES_PER_CLAIM
        both = ["SUBJECT", "OBJECT"]
        self._sides = (
            _Side({start}, ["SUBJECT"] if directed else both, {start, end}),
            _Side({end}, ["OBJECT"] if directed else both, {start, end}),
        )
        self._links: dict[_Link, set[tuple[int, str]]] = defaultdict(set)

    def grow(self) -> None:
        side = min(self._sides, key=self._cost)
        if self._cost(side) > self._budget:
            raise _OverBudget
        self._budget -= self._cost(side)
        rows = self._reader.rows("query/path_step", step=self._step(side)) if side.cost else []
        reached: set[str] = set()
        names = self._gatherer.meanings(row[end] for row in rows for end in ("subject", "object"))
        for row in rows:
            subject = names.canonical(row["subject"], row["source"])
            object = names.canonical(row["object"], row["source"])
            # In some source, one of the frontier's spellings may mean another entity.
            if subject in side.frontier or object in side.frontier:
                self._links[subject, row["predicate"], object].add((row["place"], row["id"]))
                reached.update((subject, object))
        side.frontier, side.cost = reached - side.seen, None
        side.seen |= reached

    def claims(self, link: _Link) -> list[str]:
        """The ids of the claims that state a link, oldest first."""
        return [id for _, id in sorted(self._links[link])]

    def walks(self, hops: int) -> Iterator[list[_Hop]]:
        """The paths of exactly this many hops, in an order that depends on the snapshot alone."""
        onward: dict[str, list[_Hop]] = defaultdict(list)
        back: dict[str, list[str]] = defaultdict(list)
        for link in sorted(self._links, key=lambda link: min(self._links[link])):
            subject, _, object = link
            for here, there in [(subject, object), (object, subject)][: 1 if self._directed else 2]:
                onward[here].append((there, link))
                back[there].append(here)
        distance = self._distances(back)

        def extend(here: str, steps: list[_Hop]) -> Iterator[list[_Hop]]:
            left = hops - len(steps)
            if here == self._end:
                if left == 0:
                    yield steps
                return
            self._tries -= len(onward[here])
            if self._tries < 0:
                raise _OverBudget
            for there, link in onward[here]:
                if distance.get(there, left) < left and all(there != name for name, _ in steps):
                    yield from extend(there, [*steps, (there, link)])

        return extend(self._start, [])

    def _distances(self, back: dict[str, list[str]]) -> dict[str, int]:
        """Hops to the end. The start has none, so that no path comes back through it."""
        distance, queue = {self._end: 0}, deque([self._end])
        while queue:
            there = queue.popleft()
            for here in back[there]:
                if here not in distance and here != self._start:
                    distance[here] = distance[there] + 1
                    queue.append(here)
        return distance

    def _cost(self, side: _Side) -> int:
        # Counted as of the snapshot, and not from nodes' degrees: later writes must not change
        # where a search gives up.
        if side.cost is None:
            names = self._gatherer.families(side.frontier)
            side.spellings = list(
                {each for name in side.frontier for each in names.spellings(name)}
            )
            rows = (
                self._reader.rows("query/path_cost", step=self._step(side)) if side.frontier else []
            )
            side.cost = int(rows[0]["cost"]) if rows else 0
        return side.cost

    def _step(self, side: _Side) -> dict[str, Any]:
        names = side.spellings
        return {**self._filters, "names": names, "links": side.links, "cap": self._budget + 1}
