"""The PM-2117 story, and short ways to say things, for tests to build on."""

from quoth import Provenance, Schema, Statement
from quoth.beliefs.changes import touched_since
from quoth.beliefs.gathering import Gatherer
from quoth.ledger import reader_of

V1 = Schema(version="v1", predicates={"caused-by": {}})
V2 = Schema(
    version="v2",
    follows="v1",
    predicates={
        "caused-by": {
            "fields": {"confidence": {"type": "number", "minimum": 0, "maximum": 1}},
            "required": ["confidence"],
        }
    },
)
CAUSE = Statement(subject="checkout-api", predicate="caused-by", object="expired internal CA cert")
FIRST = Provenance(source="PM-2117", run="extraction-014", schema_version="v1")
SECOND = Provenance(source="PM-2117", run="extraction-029", schema_version="v2")

OPEN = Schema(
    version="open",
    predicates={
        "*": {"fields": {"*": {}}},
        "cell": {"cardinality": "one", "object": {}, "fields": {"*": {}}},
        "state": {"cardinality": "latest", "object": {}},
        "value": {"object": {}, "fields": {"*": {}}},
    },
)
"""Any predicate links entities, but `cell`, `state` and `value`: one of each cardinality."""


def tell(repo):
    """Record the first extraction and supersede it with the second."""
    repo.define(V1)
    repo.define(V2)
    v1 = repo.record(CAUSE, FIRST)
    return v1, repo.supersede(v1.id, CAUSE.with_fields(confidence=0.9), SECOND)


def say(subject, predicate, object=None, **rest):
    return Statement(subject=subject, predicate=predicate, object=object, **rest)


def by(source="doc", run="run", schema_version="open", **rest):
    return Provenance(source=source, run=run, schema_version=schema_version, **rest)


def triples(snapshot, **filters):
    found = snapshot.claims(**filters)
    return sorted(((claim.subject, claim.predicate, claim.object) for claim in found), key=repr)


def touched(one, other):
    """The subjects and predicates that a view rewrites to get from one snapshot to the other."""
    earlier, later = sorted((one, other), key=lambda snapshot: snapshot.commit)
    return touched_since(Gatherer(reader_of(later)), earlier.commit, "fact")
