"""Loading a live Neo4j, beside loading a file of as many claims."""

import os
from unittest.mock import patch

import inputs
from loads import loaded, warm
from rig import quiet

_NODES = """UNWIND range(0, $nodes - 1) AS n
CALL (n) { CREATE (:Service {name: 's' + n, tier: n % 3}) } IN TRANSACTIONS"""
_LINKS = """UNWIND range(0, $nodes - 1) AS n CALL (n) {
  UNWIND range(1, 4) AS k
  MATCH (a:Service {name: 's' + n}), (b:Service {name: 's' + (n * 7919 + k) % $nodes})
  CREATE (a)-[:CALLS {confidence: k / 4.0}]->(b)
} IN TRANSACTIONS"""


def adopt(rig):
    """A million nodes and relationships on a second server. `share` is of the file's rate."""
    nodes = rig.size(200_000)
    claims, original = 6 * nodes, rig.address("original")
    with rig.driver("original").session() as session:
        session.run("CREATE CONSTRAINT FOR (s:Service) REQUIRE s.name IS UNIQUE").consume()
        for statement in (_NODES, _LINKS):
            session.run(statement, nodes=nodes).consume()
    warm(rig)
    yield "elements", 5 * nodes
    yield "claims", claims
    path = inputs.claims(rig, claims)
    quiet()
    file_seconds, _ = loaded(rig, path, "adopt-file", created=claims)
    yield "file", file_seconds
    with patch.dict(os.environ, QUOTH_SOURCE_PASSWORD=original.password):
        quiet()
        seconds, megabytes = loaded(rig, original.uri, "adopt-live", created=claims)
        yield "live", seconds
        yield "megabytes", megabytes
        yield "share", round(file_seconds / seconds, 2)
        yield "again", loaded(rig, original.uri, "adopt-live", unchanged=claims)[0]
    rig.discard("original")
