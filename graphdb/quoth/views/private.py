"""Gives a question a private view of its snapshot, and makes sure that the view stayed there."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from quoth.forwarding import forwarded
from quoth.ledger import Reader, Repository, Snapshot, reader_of, writer_of
from quoth.model.errors import Busy, DatabaseError, NoView, QuothError
from quoth.model.times import parse_time
from quoth.store.failures import MayNotWrite
from quoth.views import layout
from quoth.views.choosing import Chooser, build_time
from quoth.views.filling import Lost
from quoth.views.home import PATIENCE, Home
from quoth.views.lens import Lens
from quoth.views.manifests import Manifest, parse_manifests
from quoth.views.moving import Mover, Progress
from quoth.views.ready import Ready
from quoth.views.sharing import Askers, askers_of
from quoth.views.surveys import Survey, count_claims, movable, survey

__all__ = ["Ready", "clear_draft", "on_view", "refresh_view"]

_TRIES = 5
_USE_NOTED_EVERY = 10.0

_T = TypeVar("_T")


def on_view(
    snapshot: Snapshot,
    ask: Callable[[Ready], _T],
    lens: Lens | None = None,
    *,
    progress: Progress | None = None,
) -> _T:
    """What `ask` returns for a view of the snapshot, which is built or moved there if need be.

    For a snapshot of `now(or_later=True)`, a view of a later commit will do, so that all who wait
    can share one move.

    `ask` must read all its rows before it returns, and is called again if another process moved
    the view under it. With no right to write, `NoView` is raised unless a view is ready.
    """
    reader, lens = reader_of(snapshot), lens or Lens()
    if reader.held and reader.held.pages:
        reader = replace(reader, or_later=False)
    elif not (reader := reader.without_held()).commit:
        return ask(Ready(f"{layout.VIEW_LABEL}0", reader))
    reader = replace(reader, moment=reader.moment if lens.valid_at else snapshot.moment)
    wanted = _Wanted(
        Home(reader.database, reader.graph), askers_of(reader), lens, reader.or_later, progress
    )
    took = None
    for attempt in range(_TRIES):
        # The last tries keep the turn, so that a question ends whatever other processes do.
        given = wanted.shared(reader) if took is None else wanted.guarded(reader, took, attempt > 2)
        with suppress(Lost), given as view:
            began = time.monotonic()
            try:
                answer = ask(view)
            except QuothError:
                if _intact(view):
                    raise
            else:
                if _intact(view):
                    return answer
            took = time.monotonic() - began
    raise Busy(f"The views of graph {reader.graph} kept changing under the question. Try again.")


@forwarded
def refresh_view(repo: Repository, progress: Progress | None = None) -> None:
    """Bring the view that questions use up to date, if the graph has one. A load calls this.

    A failure is left for the next question, which will meet it and report it.
    """
    with suppress(QuothError):
        snapshot = repo.now(or_later=True)
        reader = reader_of(snapshot)
        manifests = [] if reader.held else Home(reader.database, repo.graph).manifests()
        if any(not each.name and each.family == Lens().family for each in manifests):
            on_view(snapshot, bool, progress=progress)


def clear_draft(repo: Repository, name: str) -> None:
    """Take a draft's changes out of every view that has them, and leave the view to the graph.

    A failure is left for the next question: none is answered from changes that it did not ask for.
    """

    def holding() -> list[Manifest]:
        views = home.manifests()
        return [it for it in views if any(at.held and at.held.draft == name for at in it.trail)]

    home = Home(writer_of(repo).database, repo.graph)
    with suppress(QuothError):
        if not holding():
            return
        with home.turn():
            for manifest in holding():
                reader, stands = reader_of(repo.now()).without_held(), manifest.trail[-1]
                lens = Lens.of_family(manifest.family, parse_time(stands.since))
                seen = survey(reader.back_to(min(stands.commit, reader.commit)), lens)
                is_small = count_claims(reader, stands.held_size) == stands.held_size
                if is_small and movable(seen, [manifest]):
                    Mover(home, seen, lens).move(manifest)
                else:
                    home.drop(manifest)


def _intact(view: Ready) -> bool:
    """Whether the view's nodes are unchanged. The reader also refuses if its graph was dropped."""
    assert view.manifest
    (row,) = view.reader.rows("views/manifests")
    stamp, found = (
        view.manifest.seals[-1].stamp,
        parse_manifests(view.reader.graph, row["manifests"]),
    )
    return any(seal.stamp == stamp for each in found for seal in each.seals)


@dataclass(frozen=True)
class _Wanted:
    """The view that one question wants. Its readers have a `moment`, unless the lens has one."""

    home: Home
    askers: Askers
    lens: Lens
    or_later: bool
    progress: Progress | None

    @contextmanager
    def shared(self, reader: Reader) -> Iterator[Ready]:
        """A view that is ready, or else the outcome of the next move. Other threads leave it be."""
        key: Hashable = self.lens
        if not (self.or_later and self.askers.awaited(key)):
            surveyed, seen = time.monotonic(), self._survey(reader)
            if found := self._found(seen):
                with self.askers.reading(found, surveyed) as view:
                    if view and view.manifest:
                        if view.manifest.idle > _USE_NOTED_EVERY:
                            self._note_use(view.manifest, 0)
                        yield view
                        return
            if not self.or_later:
                key = (self.lens.family, seen.position)
        while True:
            with (
                ExitStack() as turn,
                self.askers.sharing(key, reader, partial(self._prepare, turn)) as view,
            ):
                # The others need not wait for this round trip.
                turn.close()
                if view:
                    # Moments that share a position share a view, but each answer states its own.
                    own = view.valid_at and not self.or_later and self._lens(reader).valid_at
                    yield replace(view, valid_at=own) if own else view
                    return

    @contextmanager
    def guarded(self, reader: Reader, took: float, keep_turn: bool) -> Iterator[Ready]:
        """A view that other processes leave be too, for a question that `took` so many seconds.

        They wait for a quick question. For a slow one they move or build another view.
        """
        reserve = 0 if keep_turn or took < build_time(reader) else 2 * took
        with ExitStack() as turn:

            def prepare(readers: list[Reader]) -> Ready:
                view = self._prepare(turn, readers, may_lapse=False)
                if reserve and view.manifest:
                    self._note_use(view.manifest, reserve)
                    turn.close()
                return view

            with self.askers.sharing(object(), reader, prepare) as view:
                assert view
                yield view

    def _prepare(self, turn: ExitStack, readers: list[Reader], *, may_lapse: bool = True) -> Ready:
        """A view that suits all these readers. The home's turn lasts until `turn` is closed."""
        reader = max(readers, key=lambda each: each.commit)
        if moments := [each.moment for each in readers if each.moment]:
            reader = replace(reader, moment=max(moments))
        try:
            if may_lapse:
                turn.enter_context(self.home.turn(brief=True))
                if view := self._bring(reader, quickly=True):
                    return view
                turn.close()
            turn.enter_context(self.home.turn())
            view = self._bring(reader, quickly=False)
        except MayNotWrite:
            view = self._found(self._survey(reader))
        if view is None:
            raise NoView(
                f"Graph {reader.graph} has no ready view of commit {reader.commit} at this valid "
                "time, and this database user may not write one. Ask the question once as a user "
                "who may write."
            )
        return view

    def _bring(self, reader: Reader, *, quickly: bool) -> Ready | None:
        seen = self._survey(reader)
        if found := self._found(seen):
            return found
        lens = self._lens(seen.reader)
        chooser = Chooser(self.home, self.askers, seen, lens, self.progress)
        manifest = chooser.bring(quickly=quickly)
        moved = replace(seen.reader, pin=self.home.database.written(seen.reader.pin))
        return self._ready(seen._replace(reader=moved), manifest) if manifest else None

    def _survey(self, reader: Reader) -> Survey:
        """Survey the reader's commit or, if that will do, a later one at which a view is ready."""
        seen = survey(reader, self._lens(reader))
        ahead = [
            seal.position.commit
            for each in self._ours(seen)
            for seal in each.seals
            if seal.position.commit > reader.commit and not seal.position.held
        ]
        if self.or_later and ahead and not self._found(seen):
            head = Reader.at_head(reader.database, reader.graph)
            later = replace(head, commit=min(max(ahead), head.commit), anchor=reader.anchor)
            return survey(later, self._lens(later))
        return seen

    def _lens(self, reader: Reader) -> Lens:
        return self.lens.at(Snapshot(reader))

    def _ours(self, seen: Survey) -> list[Manifest]:
        return [
            each for each in seen.manifests if not each.name and each.family == self.lens.family
        ]

    def _found(self, seen: Survey) -> Ready | None:
        ready = (each for each in self._ours(seen) if each.seal(seen.position))
        return next(map(partial(self._ready, seen), ready), None)

    def _ready(self, seen: Survey, manifest: Manifest) -> Ready:
        lens = self._lens(seen.reader)
        valid_at = lens.valid_at if seen.dated or not lens.moment else None
        return Ready(manifest.label, seen.reader, manifest, valid_at)

    def _note_use(self, manifest: Manifest, reserve: float) -> None:
        with suppress(DatabaseError):
            asked = {"key": manifest.key, "reserve": reserve}
            self.home.database.run("views/note_use", asked, timeout=PATIENCE)
