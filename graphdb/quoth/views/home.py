"""The views of one graph in one database: their manifests, and the turn to change them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from quoth.format.encoding import random_hex
from quoth.ledger import drop_views, retrying
from quoth.model.errors import Busy
from quoth.store.database import Database
from quoth.views.lens import Lens
from quoth.views.manifests import Manifest, Vocabulary, parse_manifests
from quoth.views.undoing import Undo

PATIENCE = 60.0
"""Seconds that one batch may take, and that others wait for a mover that writes nothing."""


@dataclass(frozen=True)
class Home:
    """`database` is the ledger's own, or another that holds a named view."""

    database: Database
    graph: str

    def manifests(self) -> list[Manifest]:
        (row,) = self.database.read("views/manifests", {"graph": self.graph})
        return parse_manifests(self.graph, row["manifests"])

    def names(self, manifest: Manifest) -> Vocabulary:
        rows = self.database.read("views/names", {"key": manifest.key})
        return Vocabulary(**{what: frozenset(names) for row in rows for what, names in row.items()})

    def undo(self, manifest: Manifest) -> Undo | None:
        """How to take held changes out of a view, if it may have any."""
        if not any(position.held for position in manifest.trail):
            return None
        rows = self.database.read("views/undo", {"key": manifest.key})
        return Undo.unpack(rows[0]["undo"]) if rows and rows[0]["undo"] else None

    def add(self, lens: Lens, name: str | None) -> Manifest:
        """Make the manifest of a view that is still empty."""
        id = random_hex(12)
        asked = {"key": f"{self.graph}/{id}", "id": id, "name": name or "", "family": lens.family}
        while not (rows := self.database.run("views/add_manifest", asked, timeout=PATIENCE)):
            pass
        return Manifest(self.graph, id, rows[0]["slot"], name, lens.family)

    def drop(self, manifest: Manifest) -> None:
        drop_views(self.database, self.graph, manifest.id, timeout=PATIENCE)

    @contextmanager
    def turn(self, *, brief: bool = False) -> Iterator[None]:
        """Be the only one to build or move this graph's views, for as long as the block lasts.

        The turn is a lock that an open transaction holds, so a killed process gives it up at once.
        It only saves work: each write checks for itself that the view is still its writer's.
        A `brief` turn takes half the round trips, but lapses after `PATIENCE` seconds.
        """
        with self._wait_for_turn():
            if brief:
                yield
                return
        # A timeout also ends a transaction that has its lock, so waiting and holding take one each.
        with self._take_turn(None):
            yield

    def _wait_for_turn(self) -> ExitStack:
        while True:
            try:
                return retrying(partial(self._take_turn, PATIENCE))
            except Busy:
                if all(manifest.silent > PATIENCE for manifest in self.manifests()):
                    raise Busy(
                        f"Another process is changing a view of graph {self.graph}, and has stood "
                        f"still for {PATIENCE:.0f} seconds. Resume it or end it, and try again."
                    ) from None

    def _take_turn(self, timeout: float | None) -> ExitStack:
        with ExitStack() as held:
            transaction = held.enter_context(self.database.transaction(timeout))
            transaction.run("views/take_turn", {"graph": self.graph})
            return held.pop_all()
