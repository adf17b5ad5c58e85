"""The schemas of a property graph's claims.

Each claim is under the smallest schema that gives it its type. So a claim keeps its schema however
the rest of the graph changes, and one name can be a date here, a text there and a relationship too.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from quoth.format.encoding import canonical, digest
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import IS_A

VALUES = Schema(
    version="property-graph/values",
    description="The labels and properties of a graph's nodes.",
    predicates={
        IS_A: Predicate(object={"type": "string"}),
        ANY: Predicate(cardinality="one", object={}),
    },
)

LISTS = Schema(
    version="property-graph/lists",
    description="The lists of a graph's nodes in which each item is a claim of its own.",
    predicates={ANY: Predicate(object={})},
)


@cache
def for_values(format: str | None) -> Schema:
    if format is None:
        return VALUES
    return Schema(
        version=f"property-graph/{format}s",
        description=f"The properties of a graph's nodes that are of the type {format}.",
        predicates={ANY: Predicate(cardinality="one", object=_typed(format))},
    )


def for_links(formats: Mapping[str, str]) -> Schema:
    return _for_links(tuple(sorted(formats.items())))


@cache
def _for_links(formats: tuple[tuple[str, str], ...]) -> Schema:
    fields = {name: _typed(format) for name, format in formats}
    return Schema(
        version="property-graph/links" + (f"-{digest(canonical(fields))[:8]}" if fields else ""),
        description="A graph's relationships, with their properties as fields.",
        predicates={ANY: Predicate(fields=fields | {ANY: {}})},
    )


def _typed(format: str) -> dict[str, Any]:
    """A value in this format, or a list of them."""
    return {"format": format, "items": {"format": format}}
