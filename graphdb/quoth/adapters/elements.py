"""A property graph's nodes and relationships, and what each says. Not public.

The adapters and the loaders both read graphs through this module.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from quoth.model.statement import IS_A

NAMES = ("name", "title", "id")
"""The properties that name a node, in order of preference."""


class Thing(NamedTuple):
    """A node, under the name of its entity."""

    name: str
    labels: Sequence[str]
    properties: Mapping[str, Any]

    def sayings(self) -> Iterator[tuple[str, Any]]:
        """A predicate and an object for each label and property."""
        for label in filter(None, self.labels):
            yield IS_A, label
        for key, value in self.properties.items():
            # A node's name is its entity's, unless a claim says otherwise.
            if value is not None and (key, value) != ("name", self.name):
                yield key, value


class Link(NamedTuple):
    """A relationship between the entities of two nodes."""

    start: str
    type: str
    end: str
    properties: Mapping[str, Any]

    @property
    def fields(self) -> dict[str, Any]:
        return {key: value for key, value in self.properties.items() if value is not None}


def naming_property(properties: Mapping[str, Any], among: Sequence[str] = NAMES) -> str | None:
    """The first of these properties that a node has, and that is not blank."""
    for key in among:
        if (value := properties.get(key)) is not None and str(value).strip():
            return key
    return None
