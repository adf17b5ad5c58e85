"""Reads which position is asked for, and which views can be brought there."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from quoth.format.built_in import BELIEF_RULES
from quoth.format.record import place
from quoth.ledger import Reader
from quoth.model.times import EARLIEST, parse_time, stamp
from quoth.views import layout
from quoth.views.lens import Lens
from quoth.views.manifests import HeldAt, Manifest, Position, parse_manifests

ALL = 2**50
"""As a limit on counting: no limit."""

_REPAIRS = 3


class Survey(NamedTuple):
    """The position that a reader and a lens ask for, and the manifests beside the ledger.

    `reader` sees those manifests' views whole. `until` is when a period next begins or ends.
    """

    position: Position
    manifests: list[Manifest]
    reader: Reader
    until: datetime | None

    @property
    def dated(self) -> bool:
        """Whether another moment than the lens's could give another view."""
        held = self.position.held
        since = max(self.position.since, held.since if held else "")
        return self.until is not None or since != stamp(EARLIEST)

    def without_held(self) -> "Survey":
        position = self.position._replace(held=None)
        return self._replace(position=position, reader=self.reader.without_held())


def survey(reader: Reader, lens: Lens) -> Survey:
    moment = lens.moment and stamp(lens.moment)
    asked = {"graph": reader.graph, "as_of": reader.commit, "moment": moment}
    (row,), pin = reader.database.pin("views/survey", asked, reader.pin)
    since, until, held_at = _latest(row["earlier"]), row["later"], None
    if (held := reader.held) and held.pages:
        earlier, later = held.bounds(moment) if moment else ([], [])
        name, size = (held.draft.name, held.draft.size) if held.draft else (None, 0)
        held_at = HeldAt(name, held.edition, held.pages, size, _latest(earlier))
        until += later
    return Survey(
        Position(
            reader.commit, row["hash"], row["erasure"], lens.without, since, layout.VERSION, held_at
        ),
        parse_manifests(reader.graph, row["manifests"]),
        replace(reader, pin=pin),
        min(map(parse_time, until), default=None),
    )


def _latest(times: Iterable[str]) -> str:
    return stamp(max(map(parse_time, times), default=EARLIEST))


def distances(seen: Survey, positions: Iterable[Position], limit: int) -> dict[Position, int]:
    """How many claims lie between each position and the one asked for, counting up to `limit`.

    Those are the claims that were written between the two commits, and those whose periods begin
    or end between the two moments. Across a change in the rules of belief, it is all of them.

    A position is left out if a view cannot be moved from it: it is
    of a dropped graph of the same name, of an older layout, or from before an erasure.
    """
    goal = seen.position
    given = [
        each
        for each in dict.fromkeys(positions)
        if (each.erasure, each.version) == (goal.erasure, goal.version)
    ]
    spans = []
    for each in given:
        earlier, later = sorted((each.commit, goal.commit))
        after, through = sorted((each.since, goal.since))
        written = {
            "earlier": earlier,
            "later": later,
            "first": place(earlier + 1),
            "last": place(later + 1) - 1,
        }
        spans.append({"commit": each.commit, "after": after, "through": through, **written})
    asked = {"spans": spans, "limit": limit, "rules": BELIEF_RULES}
    rows = seen.reader.rows("views/distances", **asked) if spans else []
    return {
        each: min(row["claims"], limit)
        for each, row in zip(given, rows, strict=True)
        if row["hash"] == each.hash
    }


def movable(seen: Survey, manifests: list[Manifest], limit: int = 0) -> dict[Manifest, int]:
    """The views that a move can start from, with their distances. The others must be dropped."""
    far = distances(seen, (position for each in manifests for position in each.trail), limit)
    return {
        each: max(far[position] for position in each.trail)
        for each in manifests
        if not each.dropped and 0 < len(each.trail) <= _REPAIRS + 1 and far.keys() >= {*each.trail}
    }


def count_claims(reader: Reader, limit: int = ALL) -> int:
    """How many claims had been written by the reader's commit, counting up to `limit`."""
    (row,) = reader.rows("views/count_claims", last=place(reader.commit + 1) - 1, limit=limit)
    count: int = row["claims"]
    return count
