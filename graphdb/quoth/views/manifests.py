"""A view's manifest: the one node that says what the view holds, and whether it may be asked."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from quoth.format.encoding import Document, canonical
from quoth.model.times import EARLIEST, stamp
from quoth.views import layout
from quoth.views.lens import Without


class HeldAt(NamedTuple):
    """The held changes in a view: the first `pages` of an `edition`, of a `draft` or a dry run.

    `since` is as in a `Position`, for their periods. `size` counts a draft's changes.
    """

    draft: str | None
    edition: str
    pages: int
    size: int
    since: str


class Position(NamedTuple):
    """All that decides what a view holds, besides its family.

    `hash` tells the commit from one of the same number in a graph that was dropped and made again.
    `erasure` is the commit of the graph's last erasure, since an erasure changes the past too.
    `since` is the last time, up to the view's moment, at which a valid period began or ended. All
    moments from then until the next such time give the same view, and so have the same position.
    """

    commit: int
    hash: str | None
    erasure: int
    without: Without | None = None
    since: str = stamp(EARLIEST)
    version: int = 0
    held: HeldAt | None = None

    @property
    def text(self) -> str:
        without = self.without and [self.without[0], sorted(self.without[1])]
        return canonical(list({**self._asdict(), "without": without}.values()))

    def precedes(self, other: Self) -> bool:
        """Whether a move from `other` to here goes back, in commits or in valid time."""
        return self.commit < other.commit or self.since < other.since

    def is_beside(self, other: Self) -> bool:
        """Whether the two are for different askers: of the graph and of a draft, or of two."""
        mine, theirs = (it.held and (it.held.draft or it.held.edition) for it in (self, other))
        return mine != theirs

    def extends(self, other: Self) -> bool:
        """Whether it differs from `other` only in that its draft has more pages."""
        if not (self.held and self.held.draft and other.held):
            return False
        shorter = self.held._replace(pages=other.held.pages, size=other.held.size)
        return self.held.pages > other.held.pages and self._replace(held=shorter) == other

    @property
    def held_size(self) -> int:
        return self.held.size if self.held else 0

    @classmethod
    def parse(cls, text: str) -> Self:
        read = cls(*json.loads(text))
        read = read._replace(held=read.held and HeldAt(*read.held))
        return read._replace(without=read.without and (read.without[0], frozenset(read.without[1])))


class Seal(NamedTuple):
    """A promise that a view is whole at a position. `stamp` is new whenever its nodes changed."""

    stamp: str
    position: Position

    @property
    def text(self) -> str:
        # One text, because Neo4j can show one property of a commit without another.
        return f"{self.stamp} {self.position.text}"

    @classmethod
    def parse(cls, text: str) -> Self:
        stamp, _, position = text.partition(" ")
        return cls(stamp, Position.parse(position))


@dataclass(frozen=True)
class Manifest:
    """A view as its manifest last described it. `name` is None for a private view.

    `seals` is empty while the view is being changed, and after a change that was cut short. It has
    several if moves between their positions changed nothing. `trail` is where the view last stood
    whole, and then each position that it has since set out for; it is empty until the first build
    ends. `idle` is the seconds since its last use, and `silent` since its last write.
    `dragged` is what its moves back have cost, counted in claims. It is `reserved` while a slow
    question, perhaps of another process, is reading it. Only its mover is given its `names`.
    """

    graph: str
    id: str
    slot: int
    name: str | None
    family: str
    seals: tuple[Seal, ...] = ()
    trail: tuple[Position, ...] = ()
    dropped: bool = False
    idle: float = 0
    silent: float = 0
    dragged: int = 0
    reserved: bool = False
    names: "Vocabulary | None" = field(default=None, compare=False)

    @property
    def key(self) -> str:
        return f"{self.graph}/{self.id}"

    @property
    def label(self) -> str:
        return f"{layout.VIEW_LABEL}{self.slot}"

    def seal(self, position: Position) -> Seal | None:
        """Its seal for this position, if it is ready to be asked there."""
        return next((seal for seal in self.seals if seal.position == position), None)


def parse_manifests(graph: str, rows: Iterable[Document]) -> list[Manifest]:
    """The manifests that a statement returned, but none that is half made or half deleted."""
    return [
        Manifest(
            graph,
            row["id"],
            row["slot"],
            row["name"] or None,
            row["family"],
            tuple(map(Seal.parse, row["seals"] or ())),
            tuple(map(Position.parse, row["trail"] or ())),
            bool(row["dropped"]),
            row["idle"],
            row["silent"],
            row["dragged"] or 0,
            bool(row["reserved"]),
        )
        for row in rows
        if all(row[key] is not None for key in ("id", "slot", "name", "family", "idle", "silent"))
    ]


class Vocabulary(NamedTuple):
    """The labels, relationship types and property keys that a view has held since it was built.

    `sorts` says what sorts of value each key has held, in the form of `sorts.entry`.
    `unfounded` holds what `unfounded.entries` gives.
    """

    labels: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    sorts: frozenset[str] = frozenset()
    unfounded: frozenset[str] = frozenset()
