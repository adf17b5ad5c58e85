"""A view as a question is given it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from quoth.ledger import PAGE, Reader
from quoth.model.times import ValidAt
from quoth.views import layout
from quoth.views.home import Home
from quoth.views.manifests import Manifest, Vocabulary
from quoth.views.plain import NAME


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
        if self.manifest.names:
            return self.manifest.names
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
