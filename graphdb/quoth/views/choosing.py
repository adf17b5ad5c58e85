"""Chooses which private view to move for a question, or to build another."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from quoth.ledger import Reader
from quoth.views.home import PATIENCE, Home
from quoth.views.lens import Lens
from quoth.views.manifests import Manifest
from quoth.views.moving import Mover, Progress
from quoth.views.sharing import Askers
from quoth.views.surveys import ALL, Survey, count_claims, movable

KEPT = 4
"""The private views that a graph keeps. The one that has been idle longest makes way."""

NEAR = 2_000
"""A view that is fewer claims away than this is moved, however small the graph."""

BRIEF = 0.5
"""Seconds for which a question may keep a move waiting, if another view could be moved instead."""

_UNUSED = 60
_LONGEST_WAIT = 30
_BUILT_A_SECOND = 20_000


def build_time(reader: Reader) -> float:
    """Roughly the seconds that another view would take, and so are worth waiting for this one."""
    return max(BRIEF, count_claims(reader, _LONGEST_WAIT * _BUILT_A_SECOND) / _BUILT_A_SECOND)


class _InUse(Exception):
    """A slow question is reading the view that was to be moved."""


@dataclass(frozen=True)
class Chooser:
    """Brings a private view to the surveyed position. It needs the home's turn."""

    home: Home
    askers: Askers
    seen: Survey
    lens: Lens
    progress: Progress | None

    def bring(self, *, quickly: bool) -> Manifest | None:
        """The view's manifest, sealed. With `quickly`, gives None rather than begin long work."""
        kept = movable(self.seen, [each for each in self.seen.manifests if not each.name], NEAR)
        unfinished = [
            each for each in self.seen.manifests if each.dropped or not (each.name or each in kept)
        ]
        starts = {
            each: distance
            for each, distance in kept.items()
            if each.family == self.lens.family and not each.reserved
        }
        if quickly and (unfinished or not starts or min(starts.values()) >= NEAR):
            return None
        for each in unfinished:
            self.home.drop(each)
        if starts and min(starts.values()) >= NEAR:
            starts = movable(self.seen, list(starts), ALL)
        goal = self.seen.position
        for each in starts:
            if quickly or goal.is_beside(each.trail[-1]):
                starts[each] += goal.held_size + each.trail[-1].held_size
        mover = Mover(self.home, self.seen, self.lens, progress=self.progress)
        room = len(kept) < KEPT or any(each.idle > _UNUSED for each in kept)
        for start, distance in self._nearest_first(starts):
            if quickly and distance >= NEAR:
                return None
            if not self._worth_moving(start, distance, room=room):
                if not quickly:
                    self.home.database.run(
                        "views/reset_dragged", {"key": start.key}, timeout=PATIENCE
                    )
                break
            with suppress(_InUse):
                return mover.move(start, partial(self._vacate, start, len(starts) == 1))
        if quickly:
            return None
        self._make_room(list(kept))
        return mover.build()

    def _nearest_first(self, starts: dict[Manifest, int]) -> Iterator[tuple[Manifest, int]]:
        """Views that are behind come first if they are near: one that is ahead is still wanted.

        Of those, the asker's own comes first. A draft then takes the one that is asked least.
        """
        goal = self.seen.position

        def rank(each: Manifest) -> tuple[bool, bool, float, int]:
            if goal.precedes(each.trail[-1]) or starts[each] >= NEAR:
                return True, False, 0, starts[each]
            return False, goal.is_beside(each.trail[-1]), -each.idle * bool(goal.held), starts[each]

        return ((each, starts[each]) for each in sorted(starts, key=rank))

    def _worth_moving(self, start: Manifest, distance: int, *, room: bool) -> bool:
        """Whether a move costs less than a build, which writes each claim twice as fast."""
        goal, stands = self.seen.position, start.trail[-1]
        is_beside = goal.is_beside(stands)
        if not (goal.precedes(stands) or (goal.held and is_beside)):
            # The passing of time alone never costs a build.
            only_time = goal.commit == stands.commit and not is_beside
            cost = 0 if distance < NEAR or only_time else 2 * distance
        else:
            # A view that is taken back, or into a draft, will be wanted where it was. Once such
            # moves have cost as much as a build, the earlier moment or the draft gets its own.
            far = 0 if distance < NEAR else distance
            cost = start.dragged + 10 * far if room else 2 * far
        return not cost or count_claims(self.seen.reader, cost) == cost

    def _vacate(self, start: Manifest, is_only: bool) -> None:
        vacate = partial(self.askers.vacate, start.label)
        if not (vacate(BRIEF) or (is_only and vacate(build_time(self.seen.reader)))):
            raise _InUse

    def _make_room(self, kept: list[Manifest]) -> None:
        """Drop the idlest views that nobody is reading, until one more can be kept."""
        surplus = len(kept) - KEPT + 1
        for each in sorted(kept, key=lambda each: -each.idle):
            if surplus > 0 and not each.reserved and self.askers.vacate(each.label, 0):
                self.home.drop(each)
                surplus -= 1
