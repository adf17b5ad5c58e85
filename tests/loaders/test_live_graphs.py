"""A question gives the same rows on a copy of a live Neo4j as on the original."""

import csv
import json
import secrets
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from neo4j import GraphDatabase

from agreement import agree
from films import bag, comparable
from proxy import Proxy
from quoth import InvalidInput, LimitExceeded, Unavailable
from quoth.store import foreign
from quoth_loaders import load


class Original:
    """Nodes with a label of their own, in the suite's server, beside the ledgers."""

    def __init__(self, driver, uri):
        self.driver, self.uri, self.label = driver, uri, f"Own{secrets.token_hex(4)}"

    def run(self, cypher, **parameters):
        found = self.driver.execute_query(cypher.replace("Own", self.label), parameters)
        return [list(record) for record in found.records]

    def load(self, repo, **how):
        [loaded] = load(repo, self.uri, labels=self.label, **how)
        return loaded

    def agrees(self, repo, cypher):
        answer = repo.now().query(cypher.replace("Own", self.label))
        assert sorted(answer.rows, key=repr) == sorted(self.run(cypher), key=repr)


@pytest.fixture
def original(driver, server, monkeypatch):
    monkeypatch.setenv("QUOTH_SOURCE_USERNAME", server.username)
    monkeypatch.setenv("QUOTH_SOURCE_PASSWORD", server.password)
    made = Original(driver, server.uri)
    yield made
    made.run("DROP CONSTRAINT Own IF EXISTS")
    made.run("MATCH (n:Own) DETACH DELETE n")


LITERALS = [
    *("0", "-9223372036854775807", "1.5", "2.0", "true", "''", "' a\\n'", "'2020-01-02'", "[]"),
    *("sqrt(-1)", "log(0)", "[1.5, exp(999)]", "[2, 1, 2]", "['b', 'a']", "[true]"),
    *("date('2020-01-02')", "[date('0001-01-01')]", "datetime('2020-01-02T03:04:05.678Z')"),
    *("datetime('2020-01-02T03:04:05.123456789Z')", "datetime('2020-01-02T03:04-03:30')"),
    *("datetime('2021-10-31T02:30+01:00[Europe/Oslo]')", "localdatetime('2020-01-02T03:04')"),
    "datetime('2021-10-31T02:30:00.000000001+02:00[Europe/Oslo]')",
    "[datetime('2020-01-02T00:00Z'), datetime('2020-01-02T00:00+02:00')]",
    *("time('03:04:05+02:00')", "time('03:04Z')", "localtime('23:59:59.5')"),
    *("duration('P1Y2M3DT4.5S')", "duration({days: -1, seconds: -1.25})", "[duration('PT0S')]"),
    *("point({x: 1, y: -2.5})", "point({latitude: 59.9, longitude: 10.7, height: 3})"),
]


def test_every_type_of_value_survives(repo, original):
    properties = ", ".join(f"p{n}: {literal}" for n, literal in enumerate(LITERALS))
    original.run(f"CREATE (n:Own {{name: 'n', {properties}}})-[:T {{{properties}}}]->(n)")
    original.run("MATCH (n:Own) SET n.bytes = $bytes", bytes=b"x")
    assert original.load(repo).remarks == {"byte arrays and vectors were left out": 1}
    original.agrees(
        repo,
        f"""MATCH (n:Own)-[r]->() UNWIND range(0, {len(LITERALS) - 1}) AS i
        UNWIND [n['p' + i], r['p' + i]] AS value UNWIND [null] + value AS item
        RETURN i, valueType(value), toString(item), value = [{", ".join(LITERALS)}][i]""",
    )


_PROPERTIES = st.dictionaries(
    st.sampled_from(["a", "b", "two words", "valid_from", "status"]),
    st.integers(0, len(LITERALS) - 1),
    max_size=3,
)
_NODES = st.lists(
    st.tuples(st.sets(st.sampled_from(["Entity", "A b", "Film"])).map(sorted), _PROPERTIES),
    min_size=1,
    max_size=6,
)
_LINKS = st.lists(
    st.tuples(st.integers(0, 2), st.sampled_from(["T", "u v"]), st.integers(0, 5), _PROPERTIES),
    max_size=12,
)
_SET = f"""FOREACH (key IN keys(given) | SET made[key] = [{", ".join(LITERALS)}][given[key]])"""
_SHOWN = """COLLECT {{ UNWIND keys({0}) AS key UNWIND [null] + {0}[key] AS item
    RETURN [key, valueType({0}[key]), toString(item)] AS shown ORDER BY shown }}"""


def test_random_graphs_come_back_as_they_are(repo, original):
    """Each graph is loaded over the one before, so changes are tested too."""

    @settings(max_examples=10)
    @given(_NODES, _LINKS)
    def round_trip(nodes, links):
        original.run("MATCH (n:Own) DETACH DELETE n")
        original.run(
            f"""UNWIND range(0, size($nodes) - 1) AS i WITH i, $nodes[i][1] AS given
            CREATE (made:Own:$($nodes[i][0]) {{name: 'n' + i}}) {_SET}
            WITH collect(made) AS nodes UNWIND $links AS link
            WITH nodes[link[0] % size(nodes)] AS a, nodes[link[2] % size(nodes)] AS b,
              link[1] AS type, link[3] AS given
            CREATE (a)-[made:$(type)]->(b) {_SET}""",
            nodes=[list(each) for each in nodes],
            links=[list(each) for each in links + links[:2]],
        )
        original.load(repo, max_retract="100%")
        labels = "COLLECT { UNWIND labels(n) AS label RETURN label ORDER BY label }"
        original.agrees(repo, f"MATCH (n:Own) RETURN {labels}, {_SHOWN.format('n')}")
        links = f"a.name, type(r), b.name, {_SHOWN.format('r')}"
        original.agrees(repo, f"MATCH (a:Own)-[r]->(b) RETURN {links}")

    round_trip()


@pytest.mark.clears_plans
def test_a_constraint_follows_a_node_through_a_change_of_name(repo, original):
    original.run("CREATE CONSTRAINT Own FOR (n:Own) REQUIRE n.code IS UNIQUE")
    original.run("CREATE (:Own {code: 1, name: 'Ann'}), (:Own {code: 2, name: 'Ann'})")
    original.load(repo)
    original.run("MATCH (n:Own {code: 2}) SET n.name = 'Bo'")
    loaded = original.load(repo)
    assert (loaded.created, loaded.superseded, loaded.retracted) == (0, 1, 0)
    assert [claim.object for claim in repo.now().claims(subject=f"{original.label}/2")][-1] == "Bo"


def test_the_password_is_neither_stored_nor_printed(original, cli, cypher, server, monkeypatch):
    original.run("CREATE (:Own {name: 'Ann'})")
    how = "load", original.uri, "--label", original.label
    printed = cli(*how, "--draft", "tonight").output + cli(*how, "--json").output
    stored = str(cypher("MATCH (n {graph: $graph}) RETURN properties(n)"))
    assert original.uri.rpartition("/")[2] in stored
    assert server.password not in printed + stored
    monkeypatch.setenv("QUOTH_SOURCE_USERNAME", "nobody")
    monkeypatch.setenv("QUOTH_SOURCE_PASSWORD", "hunter2")
    refusal = cli(*how, status=3).output
    assert "QUOTH_SOURCE_PASSWORD" in refusal and "hunter2" not in refusal


def test_a_load_takes_a_draft_and_is_guarded_against_shrinking(repo, original, cli):
    original.run("UNWIND range(1, 9) AS n CREATE (:Own {name: 'n' + n})")
    cli("load", original.uri, "--label", original.label, "--draft", "tonight")
    assert not list(repo.now().claims())
    cli("draft", "approve", "tonight")
    original.agrees(repo, "MATCH (n:Own) RETURN n.name")
    original.run("MATCH (n:Own) WHERE n.name > 'n2' DELETE n")
    with pytest.raises(LimitExceeded, match="--max-retract"):
        original.load(repo)
    assert original.load(repo, max_retract="100%").retracted == 7


def test_a_hub_keeps_its_relationships_except_to_what_is_left_out(repo, original):
    original.run(
        """CREATE (hub:Own {name: 'hub'}) WITH hub UNWIND range(1, 30) AS n
        CREATE (hub)-[:T {n: n}]->(:Own {name: 'n' + n})-[:T]->(:Own:OwnSecret), (hub)-[:T]->(hub)
        WITH hub LIMIT 1 CREATE (hub)-[:T]->(:Own:OwnSecret)"""
    )
    loaded = original.load(repo, without_labels=f"{original.label}Secret")
    assert (loaded.created, loaded.remarks) == (31 + 60, {})
    original.agrees(repo, "MATCH (a:Own)-[r]->(b:!OwnSecret) RETURN a.name, r.n, b.name")


def test_a_connection_that_breaks_writes_nothing(repo, original, monkeypatch):
    original.run("UNWIND range(1, 10100) AS n CREATE (:Own {name: 'n' + n})")
    with closing(Proxy(original.uri)) as proxy:
        original.uri, spelled = proxy.uri, foreign.spelled

        def cutting(value):
            proxy.cut()
            return spelled(value)

        monkeypatch.setattr(foreign, "spelled", cutting)
        with pytest.raises(Unavailable, match="broke off"):
            original.load(repo)
    assert repo.now().commit == 0


def test_a_login_comes_only_from_its_own_variables(repo, original, environment, monkeypatch):
    with pytest.raises(InvalidInput, match="QUOTH_SOURCE_PASSWORD") as refusal:
        load(repo, original.uri.replace("//", "//neo4j:hunter2@"))
    assert "hunter2" not in str(refusal.value)
    monkeypatch.delenv("QUOTH_SOURCE_PASSWORD")
    with pytest.raises(Unavailable, match="QUOTH_SOURCE_PASSWORD"):
        original.load(repo)


CHANGES = (
    "MATCH (m:Movie) WHERE m.released < 2000 SET m.released = m.released + 7",
    "MATCH (p:Person {name: 'Tom Hanks'}) DETACH DELETE p",
    """MATCH (m:Movie {title: 'The Matrix'}) MERGE (p:Person {name: 'Ada', born: 1990})
    MERGE (p)-[:ACTED_IN {roles: ['Clerk']}]->(m) MERGE (p)-[:ACTED_IN {roles: ['Cat']}]->(m)""",
)


@pytest.mark.slow
def test_the_movies_graph_from_a_second_server_answers_at_both_moments(
    data, repo, second_server, monkeypatch
):
    folder = data / "movies-text2cypher"
    lines = [json.loads(line) for line in (folder / "graph.jsonl").read_text().splitlines()]
    with (folder / "questions.csv").open(newline="") as file:
        questions = [row["cypher"] for row in csv.DictReader(file)]
    monkeypatch.setenv("QUOTH_SOURCE_PASSWORD", second_server.password)
    auth = second_server.username, second_server.password
    with (
        GraphDatabase.driver(second_server.uri, auth=auth, notifications_min_severity="OFF") as far,
        far.session() as session,
    ):

        def judge(cypher):
            result = session.run(cypher)
            return list(result.keys()), [comparable(list(row)) for row in result]

        def wrong(snapshot, asked):
            return [q for q in asked if not agree(q, snapshot.query(q), judge, snapshot.query)]

        session.run(
            """UNWIND $lines AS line WITH line WHERE line.label IS NOT NULL
            CREATE (n:$(line.label)) SET n = line.properties
            WITH count(*) AS made UNWIND $lines AS line
            MATCH (a {name: line.from}), (b {name: line.to})
            CREATE (a)-[r:$(line.type)]->(b) SET r = line.properties""",
            lines=lines,
        ).consume()
        everything = "MATCH (a) OPTIONAL MATCH (a)-[r]->(b) RETURN a, r, b"
        before, written = judge(everything)[1], session.last_bookmarks().raw_values
        [first] = load(repo, second_server.uri)
        session.run("RETURN 1").consume()
        assert session.last_bookmarks().raw_values == written
        assert (len(questions), first.remarks, wrong(repo.now(), questions)) == (562, {}, [])
        for change in CHANGES:
            session.run(change).consume()
        [second] = load(repo, second_server.uri)
        assert min(second.created, second.superseded, second.retracted) > 0
        assert wrong(repo.now(), questions[::12]) == []
        for commit, expected in ((first.commit, before), (second.commit, judge(everything)[1])):
            assert bag(comparable(repo.as_of(commit).query(everything).rows)) == bag(expected)
