"""The schemas that quoth infers when a file names none."""

from collections.abc import Sequence
from hashlib import sha256

from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import IS_A

PREFIX = "inferred/"


TYPES = Schema(
    version=f"{PREFIX}types",
    description="Inferred from a list of claims: the types of its entities.",
    predicates={IS_A: Predicate(object={"type": "string"})},
)
"""A type is a value. Were it an entity, a path would lead from any person to any other."""

DATED = {
    format: Schema(
        version=f"{PREFIX}{format}s",
        description=f"Inferred from a table: the cells that are {format}s.",
        predicates={ANY: Predicate(cardinality="one", object={"type": "string", "format": format})},
    )
    for format in ("date", "date-time")
}
"""Only a schema makes a value a date. Dates have schemas of their own, so that a table's other
cells keep theirs when it gains or loses a column of dates."""


def inferred_version(format: str, exceptions: Sequence[str]) -> str:
    """A version that depends only on the predicates that differ from the format's default.

    So a file keeps its schema as it grows, and reloading it supersedes only what changed.
    """
    if not exceptions:
        return PREFIX + format
    return f"{PREFIX}{format}-{sha256(ascii(sorted(exceptions)).encode()).hexdigest()[:8]}"
