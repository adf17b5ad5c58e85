"""The schemas under which agents record what no schema of the user's covers."""

from dataclasses import dataclass, field

from quoth.ledger import Snapshot, Transaction
from quoth.model.claim import Claim
from quoth.model.schema import ANY, Predicate, Schema

# A version says of each predicate that its objects are entities, or that they are values. An agent
# may use one predicate both ways, so there is a version for each.
ENTITIES = Schema(
    version="memory/2",
    description="Links that agents record where no other schema has the predicate.",
    predicates={ANY: Predicate(fields={ANY: {}})},
)
VALUES = Schema(
    version="memory/2-values",
    description="Values that agents record where no other schema has the predicate.",
    predicates={ANY: Predicate(object={}, fields={ANY: {}})},
)

_OWN = {schema.version: schema for schema in (ENTITIES, VALUES)}

_NOT_THE_USERS = {*_OWN, "memory/1"}
"""Stored graphs may have memory/1. It allows any predicate, but no new claim is given it."""

_LONGEST_NAME = 200


@dataclass
class Schemas:
    """Chooses the schema versions of one transaction."""

    snapshot: Snapshot
    transaction: Transaction
    _known: dict[str, Schema] = field(init=False)

    def __post_init__(self) -> None:
        self._known = {schema.version: schema for schema in self.snapshot.schemas()}

    def choose(self, predicate: str, object: object, as_value: bool) -> str:
        """The newest version that names the predicate, else one that allows any, else memory's."""
        theirs = [
            each for each in reversed(self._known.values()) if each.version not in _NOT_THE_USERS
        ]
        for schema in theirs:
            if predicate in schema.predicates:
                return schema.version
        for schema in theirs:
            if (any := schema.predicates.get(ANY)) and not (as_value and any.object == "entity"):
                return schema.version
        return _own_version(predicate, object, as_value)

    def after(
        self, old: Claim, predicate: str | None = None, object: object = None, *, as_value: bool
    ) -> str:
        """The version of a claim's successor, given the predicate and object that the call gave.

        It is the claim's own, except that memory's two versions follow how the object was given.
        """
        version, said = old.provenance.schema_version, old.object if object is None else object
        if predicate not in (None, old.predicate):
            stays_a_value = object is None and version == VALUES.version
            return self.choose(predicate or old.predicate, said, as_value or stays_a_value)
        if version in (ENTITIES.version, VALUES.version) and object is not None:
            return _own_version(old.predicate, object, as_value)
        return version

    def use(self, version: str) -> str:
        """Define a version of memory's if this is its first use."""
        if version in _OWN and version not in self._known:
            self.transaction.define(_OWN[version])
            self._known[version] = _OWN[version]
        return version

    def holds_one_in_all(self, claim: Claim) -> bool:
        """Whether the claim's slot is shared by every source."""
        schema = self._known.get(claim.provenance.schema_version)
        declared = schema.predicate(claim.predicate) if schema else None
        return declared is not None and declared.cardinality == "latest"


def _own_version(predicate: str, object: object, as_value: bool) -> str:
    return (VALUES if as_value or not _is_name(predicate, object) else ENTITIES).version


def _is_name(predicate: str, object: object) -> bool:
    """Whether an object could be an entity's name. A note is a sentence, and so is a long text."""
    if not isinstance(object, str):
        return object is None
    one_line = bool(object.strip()) and len(object.splitlines()) == 1
    return one_line and len(object) <= _LONGEST_NAME and predicate != "note"
