"""Gives a question a private view of its snapshot, and makes sure that the view stayed there."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from quoth.ledger import PAGE, Reader, Snapshot, reader_of
from quoth.model.errors import Busy, DatabaseError, NoView, QuothError
from quoth.model.times import ValidAt
from quoth.store.failures import MayNotWrite
from quoth.views import layout
from quoth.views.filling import Lost
from quoth.views.home import PATIENCE, Home
from quoth.views.lens import Lens
from quoth.views.manifests import Manifest, Seal, Vocabulary, parse_manifests
from quoth.views.moving import Mover, Progress, Survey, count_claims, movable, survey
from quoth.views.plain import NAME

KEPT = 4
"""The most private views that a graph has. The one that has been idle longest makes way."""

_TRIES = 5
_NEAR = 2_000
_USE_NOTED_EVERY = 10.0

_T = TypeVar("_T")


@dataclass(frozen=True)
class Ready:
    """A view that can be asked. All its nodes have `label`, and `reader` is at its commit.

    `valid_at` is the valid time that it shows, or None if no claim has a period.
    """

    label: str
    reader: Reader
    manifest: Manifest | None = None
    valid_at: ValidAt | None = None

    @property
    def commit(self) -> int:
        return self.reader.commit

    def names(self) -> Vocabulary:
        """The labels, types and keys that it has held, with no prefix."""
        if self.manifest is None:
            return Vocabulary()
        kept = _kept_names(self.manifest.key, self.manifest.seals[-1].stamp)
        if not kept:
            kept.append(Home(self.reader.database, self.reader.graph).names(self.manifest))
        return kept[0]

    def look_up(self, texts: Iterable[str]) -> Iterator[tuple[str, str | None, list[str]]]:
        """Each text, the `name` of the entity so called, and up to two entities with that `name`.

        If no `name` claim is believed, every node's `name` is its entity's, and none are given.
        """
        if self.manifest is None or NAME not in self.names().keys:
            return
        id, remaining = self.manifest.id, iter(texts)
        while page := [[text, layout.node_key(id, text)] for text in islice(remaining, PAGE)]:
            for row in self.reader.rows("questions/named", texts=page, prefix=f"{id}/"):
                yield row["text"], row["name"], row["entities"]


@lru_cache(maxsize=16)
def _kept_names(view: str, stamp: str) -> list[Vocabulary]:
    """A place to keep a view's names, which stay the same for as long as its stamp does."""
    return []


def on_view(
    snapshot: Snapshot,
    ask: Callable[[Ready], _T],
    lens: Lens | None = None,
    *,
    progress: Progress | None = None,
) -> _T:
    """What `ask` returns for a view of the snapshot, which is built or moved there if need be.

    `ask` must read all its rows before it returns, and is called again if the view was moved under
    it. With no right to write, `NoView` is raised unless a view is ready.
    """
    reader, lens = reader_of(snapshot), (lens or Lens()).at(snapshot)
    if not reader.commit:
        return ask(Ready(f"{layout.VIEW_LABEL}0", reader))
    home = Home(reader.database, reader.graph)
    for attempt in range(_TRIES):
        with ExitStack() as turn:
            seen = survey(reader, lens)
            found = _exact(seen, lens)
            if attempt or not found:
                try:
                    turn.enter_context(home.turn())
                    seen = survey(reader, lens)
                    found = _exact(seen, lens) or _prepare(home, seen, lens, progress)
                except Lost:
                    continue
                except MayNotWrite:
                    if not found:
                        raise _no_view(seen) from None
                # On a retry, keep the turn while the question runs, so that the view stays.
                if not attempt:
                    turn.close()
                seen = survey(reader, lens)
            manifest, seal = found
            if manifest.idle > _USE_NOTED_EVERY:
                with suppress(DatabaseError):
                    home.database.run("views/note_use", {"key": manifest.key}, timeout=PATIENCE)
            valid_at = lens.valid_at if seen.dated or not lens.moment else None
            ready = Ready(manifest.label, seen.reader, manifest, valid_at)
            try:
                answer = ask(ready)
            except QuothError:
                if _intact(ready.reader, seal):
                    raise
            else:
                if _intact(ready.reader, seal):
                    return answer
    raise Busy(f"The views of graph {reader.graph} kept changing under the question. Try again.")


def _private(manifests: list[Manifest], lens: Lens | None = None) -> list[Manifest]:
    return [m for m in manifests if m.name is None and (lens is None or m.family == lens.family)]


def _exact(seen: Survey, lens: Lens) -> tuple[Manifest, Seal] | None:
    for manifest in _private(seen.manifests, lens):
        if seal := manifest.seal(seen.position):
            return manifest, seal
    return None


def _intact(reader: Reader, seal: Seal) -> bool:
    """Whether the view still has its seal. The reader also refuses if its graph was dropped."""
    (row,) = reader.rows("views/manifests")
    return any(
        seal in manifest.seals for manifest in parse_manifests(reader.graph, row["manifests"])
    )


def _no_view(seen: Survey) -> NoView:
    return NoView(
        f"Graph {seen.reader.graph} has no ready view of commit {seen.position.commit} at this "
        "valid time, and this database user may not write one. Ask the question once as a user who "
        "may write."
    )


def _prepare(
    home: Home, seen: Survey, lens: Lens, progress: Progress | None
) -> tuple[Manifest, Seal]:
    """Clear away what was left unfinished, and move the nearest view or build another."""
    position = seen.position
    kept = movable(seen.reader, _private(seen.manifests))
    for manifest in seen.manifests:
        if manifest not in kept and (manifest.name is None or manifest.dropped):
            home.drop(manifest)
    start = min(
        _private(kept, lens),
        key=lambda each: (
            abs(each.trail[-1].commit - position.commit),
            each.trail[-1].since != position.since,
        ),
        default=None,
    )
    if start is None or not _worth_moving(seen.reader, start, room=len(kept) < KEPT):
        start = None
        for manifest in sorted(kept, key=lambda manifest: manifest.idle)[KEPT - 1 :]:
            home.drop(manifest)
    manifest = Mover(home, seen.reader, position, lens, progress=progress).bring(start)
    return manifest, manifest.seals[-1]


def _worth_moving(reader: Reader, manifest: Manifest, *, room: bool) -> bool:
    """Whether a move beats a build, which writes each claim about twice as fast.

    A view that is taken far back will be wanted at the head again, so it stays if there is room.
    """
    stands = manifest.trail[-1].commit
    distance = count_claims(reader, *sorted((stands, reader.commit)))
    enough = distance * (10 if room and reader.commit < stands else 2)
    return distance <= _NEAR or count_claims(reader, 0, reader.commit, enough) == enough
