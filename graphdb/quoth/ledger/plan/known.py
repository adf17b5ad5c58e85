"""What a writer remembers of its own last commits, so that the next may need no read."""

from copy import copy

from quoth.format.built_in import BELIEF_RULES
from quoth.format.encoding import Document
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.state import Found, KnownSource, Needs, State, StoredClaim

_MOST = 20_000
"""Claims, slots, sources and runs that are remembered. Past that, a writer starts anew."""

_LONGEST_SLOT = 32


class Known:
    """Part of a graph as of one `head`. It is true for exactly as long as that is the head."""

    def __init__(self, head: Document, catalog: Catalog) -> None:
        self.head, self.catalog = head, catalog
        self._claims: dict[str, StoredClaim] = {}
        self._slots: dict[str, set[str]] = {}
        self._sources: dict[str, KnownSource] = {}
        self._runs: set[str] = set()

    def find(self, needs: Needs) -> Found | None:
        """All that was asked for, or None if some of it must be read."""
        ids = needs.ids | needs.references
        if (
            not _is_plain(needs, self.catalog)
            or BELIEF_RULES not in self.catalog.rules
            or needs.names
            or needs.ancestors_of
            or any(needs.sources.values())
            or not needs.sources.keys() <= self._sources.keys()
            or not needs.slots.keys() <= self._slots.keys()
            or not needs.runs <= self._runs
            or not ids <= self._claims.keys()
        ):
            return None
        claims = [self._claims[id] for id in ids.union(*map(self._slots.__getitem__, needs.slots))]
        claims.sort(key=lambda claim: claim.place)
        sources = {key: self._sources[key] for key in needs.sources}
        return Found(self.head, self.catalog, lambda: map(copy, claims), sources, set(needs.runs))

    def learn(self, needs: Needs, state: State, head: Document, catalog: Catalog) -> None:
        """Take in what was read and planned on top of this head, which has moved on to `head`."""
        self.head, self.catalog = head, catalog
        parts = (self._claims, self._slots, self._sources, self._runs)
        news = (state.claims, needs.slots, state.sources, state.runs)
        if sum(len(part) for part in (*parts, *news)) > _MOST or not _is_plain(needs, catalog):
            for part in parts:
                part.clear()
            return
        self._claims.update(state.claims)
        self._runs.update(state.runs)
        self._sources.update({key: it._replace(text=None) for key, it in state.sources.items()})
        self._slots.update({slot: set() for slot in needs.slots})
        for slot in state.slots.keys() & self._slots.keys():
            self._slots[slot].update(claim.id for claim in state.slots[slot])
            if len(self._slots[slot]) > _LONGEST_SLOT:
                del self._slots[slot]


def _is_plain(needs: Needs, catalog: Catalog) -> bool:
    """Whether these are not a load's needs, and no slot can hold claims of another cardinality."""
    disputed = any(name and catalog.disputes(name) for name in set(needs.slots.values()))
    return not (needs.refutations or needs.contents or needs.watch or needs.schemas or disputed)
