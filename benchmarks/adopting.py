"""Loading a live Neo4j, beside loading a file of claims."""

import os
from unittest.mock import patch

from loads import growing, loaded
from rig import quiet

_NODES = """UNWIND range(0, $nodes - 1) AS n
CALL (n) { CREATE (:Service {name: 's' + n, tier: n % 3}) } IN TRANSACTIONS"""
_LINKS = """UNWIND range(0, $nodes - 1) AS n CALL (n) {
  UNWIND range(1, 4) AS k
  MATCH (a:Service {name: 's' + n}), (b:Service {name: 's' + (n * 7919 + k) % $nodes})
  CREATE (a)-[:CALLS {confidence: k / 4.0}]->(b)
} IN TRANSACTIONS"""


def adopt(rig):
    """A million nodes and relationships on a second server. `share` is of a file's rate."""
    nodes = rig.size(200_000)
    claims, original = 6 * nodes, rig.address("original")
    with rig.driver("original").session() as session:
        session.run("CREATE CONSTRAINT FOR (s:Service) REQUIRE s.name IS UNIQUE").consume()
        for statement in (_NODES, _LINKS):
            session.run(statement, nodes=nodes).consume()
    growing(rig)
    file_rate = rig.size(1_000_000, 2_000) / rig.made["growing"][0]
    yield "elements", 5 * nodes
    yield "claims", claims
    yield "file_rate", round(file_rate)
    with patch.dict(os.environ, QUOTH_SOURCE_PASSWORD=original.password):
        quiet()
        seconds, megabytes = loaded(rig, original.uri, "adopt-live", created=claims)
        yield "live", seconds
        yield "megabytes", megabytes
        yield "share", round(claims / seconds / file_rate, 2)
        yield "again", loaded(rig, original.uri, "adopt-live", unchanged=claims)[0]
    rig.discard("original")
