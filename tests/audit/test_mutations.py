"""Whatever is stored, changing it shows. The list of what is stored comes from the database."""

import pytest

from everything import fill
from quoth.audit import audit

OURS = "(n:Claim|Provenance|Source|Run|Schema|Commit|Entity|QuothGraph)"
NODES = f"MATCH {OURS} WHERE n.graph = $graph OR (n:QuothGraph AND n.name = $graph)"
NODE = "MATCH (x) WHERE elementId(x) = $id"
LINK = "MATCH (a)-[x]->(b) WHERE elementId(x) = $id"
EDITED = """CASE WHEN x[$name] IS :: STRING THEN x[$name] + '0'
    WHEN x[$name] IS :: BOOLEAN THEN NOT x[$name]
    WHEN x[$name] IS :: ZONED DATETIME THEN x[$name] + duration({nanoseconds: 1})
    WHEN x[$name] IS :: LIST<ANY> THEN x[$name] + x[$name][0]
    ELSE x[$name] + 1000 END"""


def is_caught(repo):
    """Stops at the first finding, since the graph is audited hundreds of times."""

    def stop(finding):
        raise InterruptedError

    try:
        audit(repo.now(), on_finding=stop)
    except InterruptedError:
        return True
    return False


@pytest.mark.slow
def test_every_property_label_and_link_is_covered(repo, cypher):
    fill(repo)
    assert audit(repo.now()).findings == ()
    nodes = cypher(f"{NODES} RETURN elementId(n) AS id, labels(n) AS labels, keys(n) AS keys")
    links = cypher(
        f"{NODES} MATCH (n)-[x]->(b) RETURN elementId(x) AS id, type(x) AS type, keys(x) AS keys, "
        "labels(b)[0] AS to, elementId(n) AS a, elementId(b) AS b, properties(x) AS values"
    )
    properties = {(n["labels"][0], k): (NODE, n["id"]) for n in nodes for k in [*n["keys"], "new"]}
    properties |= {(x["type"], k): (LINK, x["id"]) for x in links for k in [*x["keys"], "new"]}
    kinds = {(x["type"], x["to"]): x for x in links}
    assert len({type for type, _ in kinds}) >= 14 and len(properties) > 90
    missed = []

    def attempt(what, change, undo, **parameters):
        cypher(change, **parameters)
        if not is_caught(repo):
            missed.append(what)
        cypher(undo, **parameters)

    for (owner, name), (match, id) in properties.items():
        (row,) = cypher(f"{match} RETURN x[$name] AS old", id=id, name=name)
        old = "datetime($old)" if hasattr(row["old"], "iso_format") else "$old"
        value = row["old"].iso_format().replace("+00:00", "Z") if old != "$old" else row["old"]
        for new in ["'added'"] if name == "new" else [EDITED, "null"]:
            change, undo = (f"{match} SET x[$name] = {each}" for each in (new, old))
            attempt((owner, name, new[:7]), change, undo, id=id, name=name, old=value)
    for label, id in {label: n["id"] for n in nodes for label in n["labels"]}.items():
        attempt(label, f"{NODE} REMOVE x:{label}", f"{NODE} SET x:{label}", id=id)
    for (type, to), link in kinds.items():
        ends = "MATCH (a), (b) WHERE elementId(a) = $a AND elementId(b) = $b"
        cut = f"{ends} MATCH (a)-[x:{type}]->(b) WITH x LIMIT 1 DELETE x"
        make = f"{ends} CREATE (a)-[x:{type}]->(b) SET x = $values"
        attempt(("cut", type, to), cut, make, **link)
        back = f"{ends} CREATE (b)-[:{type}]->(a)", f"{ends} MATCH (b)-[x:{type}]->(a) DELETE x"
        attempt(("forged", type, to), *back, **link)
    assert missed == []
    assert audit(repo.now()).findings == ()
