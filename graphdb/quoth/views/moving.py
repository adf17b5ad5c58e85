"""Brings a view to a commit: by building it, or by rewriting only what differs."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from typing import Any

from quoth.beliefs import Belief
from quoth.beliefs.changes import touched_by_held
from quoth.beliefs.evidence import Pair
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import all_beliefs, beliefs_of
from quoth.format.encoding import random_hex
from quoth.ledger import Reader
from quoth.model.errors import Conflict, LimitExceeded
from quoth.model.statement import IS_A
from quoth.views import layout, unfounded
from quoth.views.differences import differences
from quoth.views.filling import Filler, Naming, TooManyNames
from quoth.views.home import Home
from quoth.views.lens import Lens, visible
from quoth.views.manifests import Manifest, Seal
from quoth.views.plain import plain_graph
from quoth.views.surveys import Survey, count_claims
from quoth.views.undoing import Undo

Progress = Callable[[int, int | None], None]
"""Is told how many claims have been laid out so far, and of how many at most, if that is known."""

PAIRS = 2_000
"""Pairs of subject and predicate that a move rewrites at a time."""

_AHEAD = 10_000
_SEALS = 16
_REPORT_EVERY = 1_000

_MOVE_COST = 2_000
"""What any move costs, with the move that undoes it, counted in the claims of a build."""

_DISPLACING = 5
"""How many times a move counts if it takes a view from the graph or from another draft."""


@dataclass(frozen=True)
class Mover:
    """Brings views in `home` to the surveyed position. It needs the home's turn.

    Both ways give the view's manifest, sealed. Held changes are laid over a view of the graph
    alone, and taken out again before it moves to another commit.
    """

    home: Home
    seen: Survey
    lens: Lens
    naming: Naming = layout.stored
    progress: Progress | None = None

    @cached_property
    def _gatherer(self) -> Gatherer:
        """Where the beliefs of the new position come from."""
        return Gatherer(self.seen.reader)

    @property
    def _beneath(self) -> "Mover":
        """Goes to the same position, but without its held changes."""
        return replace(self, seen=self.seen.without_held())

    def build(self, name: str | None = None) -> Manifest:
        if self.seen.position.held:
            return self._lay_over(self._beneath.build(name), lambda: None)
        manifest = self.home.add(self.lens, name)
        try:
            # A drop of the graph that began before the manifest was made would not have found it.
            self._head()
            filler = Filler(self.home, manifest, self.naming)
            total = self.progress and count_claims(self.seen.reader)
            held = _read_ahead(all_beliefs(self._gatherer, **self._chosen()))
            filler.write(
                plain_graph(_Counter(self.progress, total).of(held), self._gatherer.schemas)
            )
        except (Conflict, LimitExceeded):
            self.home.drop(manifest)
            raise
        return self._sealed(filler, manifest)

    def move(self, start: Manifest, vacate: Callable[[], None] = lambda: None) -> Manifest:
        """Rewrite what differs. `vacate` is called just before the first change, and may raise."""
        goal = self.seen.position
        if start.seal(goal):
            return start
        if start.seals and goal.extends(start.trail[-1]):
            return self._lay_over(start, vacate)
        if goal.held:
            displaces = goal.is_beside(start.trail[-1])
            return self._lay_over(self._beneath.move(start, vacate), vacate, displaces=displaces)
        try:
            return self._move(start, vacate)
        except TooManyNames:
            # A moved view also counts the names that it once had.
            self.home.drop(start)
            return self.build(start.name)

    def _move(self, start: Manifest, vacate: Callable[[], None]) -> Manifest:
        goal, reader = self.seen.position, self.seen.reader.without_held()
        trail = (*start.trail, goal)
        head = self._head() if any(each.commit > goal.commit for each in trail) else reader

        def gatherer_at(commit: int) -> Gatherer:
            return self._gatherer if commit == goal.commit else Gatherer(head.back_to(commit))

        # A move that was cut short may have left any of its pairs half done, so all are redone.
        pairs = chain.from_iterable(
            differences(gatherer_at, self.lens.kinds, *ends) for ends in pairwise(trail)
        )
        undo = self.home.undo(start)
        pairs = chain(sorted(undo.pairs) if undo else (), pairs)
        if not (some := list(islice(pairs, PAIRS))) and start.seals:
            return self._unchanged(start)
        filler, cost = self._rewrite(start, chain(some, pairs), vacate, undone=undo)
        # Hints and checks of questions go by a view's names, so those of a draft must not stay.
        names: dict[str, Any] = {**filler.names_beside(undo.names), "undo": None} if undo else {}
        dragged = start.dragged + cost * goal.precedes(start.trail[-1])
        return self._sealed(filler, replace(start, dragged=dragged), **names)

    def _lay_over(
        self, start: Manifest, vacate: Callable[[], None], *, displaces: bool = False
    ) -> Manifest:
        """Add the held changes that a view lacks. It is sealed at their commit and valid time."""
        goal, stands = self.seen.position, start.trail[-1]
        done = stands.held.pages if stands.held and goal.extends(stands) else 0
        if not (pairs := set(touched_by_held(self._gatherer, self.lens.kinds, done))):
            return self._unchanged(start)
        undo = self.home.undo(start) or Undo(set(), self.home.names(start))
        undo.pairs.update(pairs)
        filler, cost = self._rewrite(start, iter(sorted(pairs)), vacate, undo=undo.packed)
        dragged = start.dragged + _DISPLACING * cost * displaces
        return self._sealed(filler, replace(start, dragged=dragged))

    def _unchanged(self, start: Manifest) -> Manifest:
        """No node changes, so questions that are running on the view stay valid."""
        return self._sealed(Filler(self.home, start, self.naming), start, start.seals)

    def _rewrite(
        self,
        start: Manifest,
        pairs: Iterator[Pair],
        vacate: Callable[[], None],
        undone: Undo | None = None,
        **noted: Any,
    ) -> tuple[Filler, int]:
        """Gives the view's filler, and the cost. The manifest gets what is `noted` first."""
        some = list(islice(pairs, PAIRS))
        schemas, counter = self._gatherer.schemas, _Counter(self.progress, None)
        filler, cost = None, _MOVE_COST
        while some or not filler:
            topics = sorted({(subject, each) for subject, one in some for each in self._akin(one)})
            held = beliefs_of(self._gatherer, topics, **self._chosen())
            parts = plain_graph(counter.of(held), schemas)
            # Reading comes first, since questions may still be running on the view.
            first = list(islice(parts, _AHEAD))
            if not filler:
                vacate()
                texts = [position.text for position in (*start.trail, self.seen.position)]
                filler = Filler(self.home, start, self.naming, seals=[], trail=texts, **noted)
                if undone:
                    filler.unfounded = unfounded.parsed(undone.names.unfounded)
            filler.clear(self._names(topics))
            filler.unfounded = unfounded.without(filler.unfounded, set(topics))
            filler.write(chain(first, parts))
            cost, some = cost + 4 * len(topics), list(islice(pairs, PAIRS))
        return filler, cost

    def _sealed(
        self, filler: Filler, manifest: Manifest, kept: tuple[Seal, ...] = (), **noted: Any
    ) -> Manifest:
        """Seal a view at its new position. If its nodes did not change, some seals are `kept`."""
        goal = self.seen.position
        seals = (*kept[1 - _SEALS :], Seal(kept[-1].stamp if kept else random_hex(12), goal))
        names = filler.finish(
            seals=[seal.text for seal in seals],
            trail=[goal.text],
            dragged=manifest.dragged,
            unfounded=unfounded.entries([*filler.unfounded, *self._gatherer.unfounded]),
            **noted,
        )
        return replace(manifest, seals=seals, trail=(goal,), idle=0, names=names)

    def _names(self, topics: list[Pair]) -> dict[str, set[str]]:
        """For each subject, the names that its predicates have in the plain graph."""
        names: dict[str, set[str]] = {}
        for subject, predicate in topics:
            named = names.setdefault(subject, set())
            named.update(layout.plain_name(kind, predicate) for kind in self.lens.kinds)
            if predicate == IS_A:
                named.add(IS_A)
        return names

    def _akin(self, predicate: str) -> set[str]:
        """A predicate, and those that share a name with it: a fact's "atom.x" and an atom's "x"."""
        if "fact" not in self.lens.kinds:
            return {predicate}
        prefixes = [f"{kind}." for kind in self.lens.kinds if kind != "fact"]
        bare = predicate
        while prefix := next((each for each in prefixes if bare.startswith(each)), None):
            bare = bare.removeprefix(prefix)
        return {predicate, bare, *(prefix + bare for prefix in prefixes)}

    def _chosen(self) -> dict[str, Any]:
        """The arguments that ask for the lens's beliefs."""
        lens = self.lens
        keep = partial(visible, lens.without) if lens.without else None
        return {"kind": lens.kinds, "valid_at": lens.moment, "keep": keep}

    def _head(self) -> Reader:
        head = Reader.at_head(self.seen.reader.database, self.home.graph)
        if head.commit < self.seen.position.commit:
            raise Conflict(f"Graph {head.graph} was dropped after this snapshot was taken.")
        return head


def _read_ahead(held: Iterator[Belief]) -> Iterator[Belief]:
    """The same beliefs. A thread forms the next ones while these are being written."""

    def read() -> list[Belief]:
        return list(islice(held, _AHEAD))

    with ThreadPoolExecutor(1) as reading:
        coming = reading.submit(read)
        while some := coming.result():
            coming = reading.submit(read)
            yield from some


class _Counter:
    """Counts the claims behind the beliefs that pass through it, for a progress bar."""

    def __init__(self, progress: Progress | None, total: int | None) -> None:
        self._progress, self._total, self._done = progress, total, 0

    def of(self, held: Iterable[Belief]) -> Iterator[Belief]:
        for number, belief in enumerate(held):
            if self._progress and number % _REPORT_EVERY == 0:
                self._progress(self._done, self._total)
            self._done += len(belief.claims)
            yield belief
