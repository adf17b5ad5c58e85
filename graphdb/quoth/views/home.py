"""The views of one graph in one database: their manifests, and the turn to change them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from quoth.format.encoding import random_hex
from quoth.ledger import drop_views, retrying
from quoth.model.errors import Busy
from quoth.store.database import Database
from quoth.views.lens import Lens
from quoth.views.manifests import Manifest, Vocabulary, parse_manifests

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
    def turn(self) -> Iterator[None]:
        """Be the only one to build or move this graph's views, for as long as the block lasts.

        The turn is a lock that an open transaction holds, so a killed process gives it up at once.
        It only saves work: each write checks for itself that the view is still its writer's.
        """
        asked = {"graph": self.graph}

        def wait() -> None:
            with self.database.transaction(PATIENCE) as waiting:
                waiting.run("views/take_turn", asked)

        # A timeout also ends a transaction that has its lock, so waiting and holding take one each.
        while True:
            try:
                retrying(wait)
                break
            except Busy:
                if all(manifest.silent > PATIENCE for manifest in self.manifests()):
                    raise Busy(
                        f"Another process is changing a view of graph {self.graph}, and has stood "
                        f"still for {PATIENCE:.0f} seconds. Resume it or end it, and try again."
                    ) from None
        with self.database.transaction(None) as holding:
            holding.run("views/take_turn", asked)
            yield
