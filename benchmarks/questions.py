"""Questions on a ready view, against the same graph created natively on the same server."""

import random
from functools import partial
from itertools import cycle, pairwise

import inputs
from loads import growing, warm
from quoth import Provenance, Schema, Statement, views
from quoth.views.private import on_view
from rig import in_turn, quiet

# quoth is asked the same text without the label, which stands for a native graph's own.
QUESTIONS = {
    "point": "MATCH (a:Native {name: $name})-[r:calls]->(b) RETURN b.name, r.confidence",
    "three_hops": "MATCH (a:Native {name: $name})-[*1..3]->(b) RETURN count(DISTINCT b)",
    "shortest": """MATCH (a:Native {name: $name}), (b:Native {name: $other})
        RETURN length(shortestPath((a)-[*..6]-(b)))""",
    "many_rows": "MATCH (a:Native)-[r:calls]->(b) RETURN a.name, b.name, r.confidence LIMIT 5000",
    "grouped": """MATCH (a:Native)-[r:calls]->(b) WHERE r.confidence > 0.5
        RETURN b.name, count(a) AS callers ORDER BY callers DESC, b.name LIMIT 10""",
    "count_all": "MATCH (a:Native)-[:calls]->() RETURN count(*)",
}

_COPY = (
    "CREATE INDEX native_name IF NOT EXISTS FOR (n:Native) ON (n.name)",
    """MATCH (n:{view})
    CALL (n) {{ CREATE (:Native {{name: n.name}}) }} IN TRANSACTIONS OF 10000 ROWS""",
    "CALL db.awaitIndexes()",
    """MATCH (a:{view})-[r]->(b)
    CALL (a, r, b) {{
      MATCH (start:Native {{name: a.name}}), (end:Native {{name: b.name}})
      CREATE (start)-[:$(substring(type(r), 6)) {{confidence: r.confidence}}]->(end)
    }} IN TRANSACTIONS OF 10000 ROWS""",
)


def questions(rig):
    """Milliseconds of each question: native, through quoth, and through quoth with receipts."""
    size = rig.size(1_000_000, 2_000)
    yield from compare(growing(rig), rig.driver("large"), size, rig.size(40, 3))


def compare(repo, driver, size, rounds):
    snapshot = repo.now()
    view = on_view(snapshot, lambda ready: ready.label)
    yield "relationships", views.query(snapshot, "MATCH ()-->() RETURN count(*)").rows[0][0]
    with driver.session() as session:
        for statement in _COPY:
            session.run(statement.format(view=view)).consume()
    quiet()
    chance = random.Random(1)
    names = [inputs.entity(chance.randrange(size // 10)) for _ in range(100)]
    pairs = [{"name": a, "other": b} for a, b in pairwise(names) if a != b]

    def native(cypher, parameters):
        with driver.session(default_access_mode="READ", fetch_size=10_000) as session:
            return session.run(cypher, parameters).values()

    def asked(cypher, parameters, why=False):
        return views.query(snapshot, cypher.replace(":Native", ""), parameters, why=why).rows

    for name, cypher in QUESTIONS.items():
        if "LIMIT 5000" not in cypher:
            assert asked(cypher, pairs[0]) == native(cypher, pairs[0]), name
        ways = {"native": native, "quoth": asked, "why": lambda *given: asked(*given, why=True)}
        actions = {way: _turns(ask, cypher, pairs) for way, ask in ways.items()}
        yield name, in_turn(actions, rounds, rounds)


DISPUTABLE = {
    "point": "MATCH (a {name: $name})-[:owner]->(b) RETURN a.size, b.name",
    "many_rows": "MATCH (a)-[:owner]->(b) RETURN a.size, b.name LIMIT 5000",
    "grouped": "MATCH (a)-[:owner]->(b) RETURN b.name, sum(a.size)",
}


def disputes(rig):
    """Milliseconds of each question, as one subject in twenty comes to be disputed."""
    warm(rig)
    yield from compare_disputes(
        lambda graph: rig.repo("large", graph), rig.size(50_000, 100), rig.size(40, 3)
    )


def compare_disputes(open_graph, size, rounds):
    """The disputes are `nowhere`, in what the question does `read`, or `elsewhere`."""
    values = {name: {"cardinality": "one", "object": {}} for name in ("size", "colour")}
    schema = Schema(version="disputes", predicates={"owner": {"cardinality": "one"}, **values})
    contested = {"nowhere": (), "elsewhere": ("colour",), "read": ("owner", "size")}
    snapshots = {}
    for way, predicates in contested.items():
        repo = open_graph(f"disputes-{way}")
        repo.define(schema)
        for source, (step, said) in enumerate(((1, schema.predicates), (20, predicates))):
            statements = (
                Statement(
                    subject=f"thing {n}",
                    predicate=predicate,
                    object=f"team {(n + source) % 100}" if predicate == "owner" else n + source,
                )
                for n in range(0, size, step)
                for predicate in said
            )
            by = Provenance(source=f"list {source}", run="lists", schema_version=schema.version)
            repo.record_many(statements, by)
        snapshots[way] = repo.now()
    for name, cypher in DISPUTABLE.items():
        ask = partial(views.query, cypher=cypher, params={"name": "thing 20"})
        actions = {way: partial(ask, snapshot) for way, snapshot in snapshots.items()}
        assert [any(action().disputed) for action in actions.values()] == [False, False, True]
        actions["why"] = partial(ask, snapshots["read"], why=True)
        yield name, in_turn(actions, rounds, rounds)


def _turns(ask, cypher, pairs):
    parameters = cycle(pairs)
    return lambda: ask(cypher, next(parameters))
