"""A graph's schemas, blocks and moves. Writers keep a copy, and check its stamp under the lock."""

from collections.abc import Iterable, Iterator

from quoth.format import slots
from quoth.format.encoding import Document
from quoth.format.rules import Rules, stored
from quoth.model.errors import Erased
from quoth.model.schema import BUILT_IN, Cardinality, Schema, renames

UNCHECKED = "unchecked"
"""The stamp of a catalog that was read without the lock, perhaps in the middle of a commit."""


class Catalog:
    """`stamp` is the id of the last commit that changed the catalog, or "-" before there is one.

    `paths` are those to which a document has ever moved.
    """

    @classmethod
    def read(cls, stamp: str, found: Document) -> "Catalog":
        return cls(stamp, map(stored, found["schemas"]), found["blocks"], found["paths"])

    def __init__(
        self, stamp: str, rules: Iterable[Rules], blocks: Iterable[str], paths: Iterable[str] = ()
    ) -> None:
        self.stamp = stamp
        self.rules = {each.version: each for each in rules}
        self.blocks = frozenset(blocks)
        self.paths = frozenset(paths)
        self._disputed: dict[str, bool] = {}
        self._renames: dict[str, dict[str, str]] = {}

    def stamped(self, stamp: str) -> "Catalog":
        return Catalog(stamp, self.rules.values(), self.blocks, self.paths)

    def with_rules(self, rules: Iterable[Rules]) -> "Catalog":
        return Catalog(self.stamp, [*self.rules.values(), *rules], self.blocks, self.paths)

    def own(self) -> list[Rules]:
        """The schemas that users defined."""
        return [rules for version, rules in self.rules.items() if not version.startswith(BUILT_IN)]

    def refuse_blocked(self, what: str, value: object) -> None:
        if self.blocks and slots.block(what, value) in self.blocks:
            raise Erased(f"This {what} was erased, and is blocked from coming back.")

    def lineage(self, version: str | None) -> Iterator[Schema]:
        """A schema version, and then those that it follows."""
        # Bounded, so that a cycle written behind quoth's back cannot hang a writer.
        for _ in self.rules:
            if (rules := self.rules.get(version or "")) is None:
                return
            yield rules.schema
            version = rules.schema.follows

    def follows(self, later: str, earlier: str) -> bool:
        """Whether one version follows another, directly or through others."""
        return any(schema.follows == earlier for schema in self.lineage(later))

    def former_names(self, version: str, predicate: str) -> dict[str, Cardinality]:
        """What a version's predicate was called before, each name with its cardinality then."""
        if not (renamed := self._renamed(version)):
            return {}
        declared = (
            (old, rules.schema.predicate(old))
            for old, new in renamed.items()
            if new == predicate
            for rules in self.own()
            if old not in self._renamed(rules.version)
        )
        return {old: each.cardinality for old, each in declared if each}

    def current_name(self, version: str, predicate: str) -> str:
        """What a version calls a predicate that may have been renamed."""
        return self._renamed(version).get(predicate, predicate)

    def _renamed(self, version: str) -> dict[str, str]:
        if (renamed := self._renames.get(version)) is None:
            renamed = self._renames[version] = renames(list(self.lineage(version)))
        return renamed

    def disputes(self, predicate: str) -> bool:
        """Whether the graph's schemas give this predicate more than one cardinality."""
        if (disputed := self._disputed.get(predicate)) is None:
            declared = (rules.schema.predicate(predicate) for rules in self.own())
            disputed = len({each.cardinality for each in declared if each}) > 1
            self._disputed[predicate] = disputed
        return disputed
