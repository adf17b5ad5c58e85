"""A question gives what Neo4j gives on the same graph created natively, and receipts suffice."""

import csv
import json
import re
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

import pytest

import films
from agreement import agree, rows_of
from films import bag, comparable
from quoth import InvalidQuestion, Schema, Statement
from quoth.beliefs import add_alias, add_aliases, prefer
from quoth.review import review
from quoth.views import query
from story import OPEN, by, say

QUESTIONS = Path(__file__).with_name("questions.cypher").read_text().strip().split("\n\n")


@pytest.mark.parametrize("cypher", QUESTIONS, ids=range(len(QUESTIONS)))
def test_a_question_gives_what_neo4j_gives_whether_or_not_it_asks_why(snapshot, judge, cypher):
    columns, expected = judge(cypher)
    assert expected
    for why in (False, True):
        answer = query(snapshot, cypher, why=why)
        assert answer.columns == columns
        assert bag(rows_of(answer)) == bag(expected)
        if "ORDER BY" in cypher.rpartition("RETURN")[2] and "COLLECT" not in cypher:
            assert rows_of(answer) == expected


def suffice(snapshot, repo, cypher, rows=1, **options):
    """Check that each of some complete rows is also given by a graph of its claims alone."""
    answer = query(snapshot, cypher, why=True, **options)
    whole = compress(zip(answer.rows, answer.claims, strict=True), answer.complete)
    found = sorted(whole, key=lambda each: len(each[1]))
    for row, ids in found[:: -max(1, len(found) // rows)][:rows]:
        listed = [answer.receipts[id].statement for id in ids]
        repo.record_many(listed, films.BY, complete=True, max_retract="100%")
        alone = query(repo.now(), cypher, **options)
        assert bag([comparable(row)]) <= bag(rows_of(alone)), (cypher, row)
    return answer


def test_a_graph_of_one_rows_claims_gives_that_row(snapshot, repo):
    repo.define(films.SCHEMA)
    lacking = r"SKIP|NOT \(p\)|NOT anything|&!Director|IS NULL"
    for cypher in QUESTIONS:
        answer = suffice(snapshot, repo, cypher)
        assert set(answer.complete) == {not re.search(lacking, cypher)}, cypher


ABSENCES = {
    "WHERE COUNT { (p)-->() } = 0": True,
    "WHERE 2 > COUNT { (p)-->() }": True,
    "WHERE EXISTS { (p)-->() } = false": True,
    "WHERE size([(p)-->(m) | m]) = 0": True,
    "WHERE isEmpty(COLLECT { MATCH (p)-->(m) RETURN m })": True,
    "WHERE p.born IS NULL": True,
    "WHERE NOT p.born IS NOT NULL": True,
    "WHERE coalesce(p.born, 0) = 0": True,
    "WHERE NOT 'Director' IN labels(p)": True,
    "WHERE (p)-->() XOR p:Director": True,
    "WHERE CASE WHEN p:Director THEN false ELSE true END": True,
    "OPTIONAL MATCH (p)-->(m) WITH p, m WHERE m IS NULL": True,
    "OPTIONAL MATCH (p)-->(m) WITH p, count(m) AS n WITH p, n AS k WHERE k = 0": True,
    "MATCH (p)-->(m) WITH p, collect(m) AS ms WHERE all(m IN ms WHERE m:Movie)": True,
    "WITH p, EXISTS { (p)-->() } AS works WHERE NOT works": True,
    "WHERE COUNT { (p)-->() } > 1 AND COUNT { (p)-->() } <> 0": False,
    "WHERE NOT p.born IS NULL AND NOT p.born > 1940 AND p.name <> 'x'": False,
    "WHERE $none IS NULL OR p.born = $none": False,
    "WHERE NOT isEmpty([(p)-->(m) | m])": False,
    "WHERE none(year IN [1931] WHERE year = p.born)": False,
    "OPTIONAL MATCH (p)-->(m) WITH p, m WHERE m IS NOT NULL": False,
    "MATCH (p)-->(m) WITH p, count(m) AS n WHERE n >= 2": False,
}


@pytest.mark.parametrize("test", ABSENCES, ids=range(len(ABSENCES)))
def test_a_row_is_complete_unless_it_tests_an_absence(snapshot, test):
    answer = query(snapshot, f"MATCH (p:Person) {test} RETURN p.name", {"none": None}, why=True)
    assert set(answer.complete) == {not ABSENCES[test]}


def test_the_listed_claims_give_the_row_with_no_other_decision(repo, new_graph):
    sayings = {
        "wiki": [("ALIEN", "by", "R. Scott"), ("Alien", "cell", 1979), ("Alien", "by", "human")],
        "blog": [("Alien", "cell", 1980), ("Scott", "from", "Paris")],
        "epic": [("Helen", "by", "Paris"), ("Helen", "cell", 1956), ("Paris", "from", "Troy")],
    }
    repo.define(OPEN)
    for source, said in sayings.items():
        repo.record_many([say(*each) for each in said], by(source))
    (wrong,) = repo.now().claims(object="human")
    review(repo, wrong.id, verdict="wrong", reviewer="desk")
    add_aliases(repo, [("ALIEN", "Alien"), ("R. Scott", "Ridley"), ("Ilium", "Troy")])
    add_alias(repo, "Ridley", "Scott")
    add_alias(repo, "Paris", "Paris of Troy", source="epic")
    prefer(repo, sources=["wiki"])

    cypher = """MATCH (f)-[:by]->(p)-[:from]->(c)
        RETURN f.name, f.cell, p.name, c.name ORDER BY f.name"""
    answer = query(repo.now(), cypher, why=True)
    assert answer.rows == [
        ["Alien", 1979, "Scott", "Paris"],
        ["Helen", 1956, "Paris of Troy", "Troy"],
    ]
    assert answer.complete == [True, True]
    assert [len(ids) for ids in answer.claims] == [3 + 3, 3 + 1]
    for row, ids in zip(answer.rows, answer.claims, strict=True):
        alone = new_graph()
        alone.define(OPEN)
        for claim in map(answer.receipts.get, ids):
            if claim.predicate == "alias":
                add_alias(alone, claim.subject, **claim.fields)
            else:
                alone.record(claim.statement, by(claim.provenance.source))
        assert query(alone.now(), cypher).rows == [row]


def test_a_row_is_not_complete_if_a_preference_ranks_its_own_claims(repo):
    predicates = {"*": {"fields": {"*": {}}}, "at": {"cardinality": "one"}}
    repo.define(Schema(version="open", predicates=predicates))
    for source, year in (("wiki", 2010), ("blog", 2015)):
        start, end = (datetime(each, 1, 1, tzinfo=UTC) for each in (year, year + 10))
        repo.record(say("Ann", "at", source, valid_from=start, valid_to=end), by(source))
        repo.record(say("Ann", "knows", "Bob", fields={"since": year}), by(source))

    def complete():
        asked = ("knows]->(b) RETURN b.name", "knows]->() RETURN r.since", "knows]->() RETURN r")
        asked += ("at]->({name: 'blog'}) RETURN r.valid_from", "at]->({name: 'blog'}) RETURN 1")
        now = repo.now()
        return [query(now, f"MATCH ()-[r:{q}", why=True, valid_at="any").complete[0] for q in asked]

    assert all(complete())
    prefer(repo, sources=["wiki"])
    assert complete() == [True, False, False, False, True]


def test_a_row_that_shows_a_period_rests_on_the_claims_that_cut_it(repo, new_graph):
    def job(employer, start=None, end=None):
        times = [year and datetime(year, 1, 1, tzinfo=UTC) for year in (start, end)]
        period = dict(zip(("valid_from", "valid_to"), times, strict=True))
        fields = {"confidence": 0.9 if start else 0.1}
        return Statement(subject="Ann", predicate="at", object=employer, fields=fields, **period)

    # Confidence decides, since a graph of one row's claims records them in another order.
    schema = Schema(version="films", predicates={"at": {"cardinality": "one", "fields": {"*": {}}}})
    alone = new_graph()
    for each in (repo, alone):
        each.define(schema)
    repo.record_many([job("Home"), job("Acme", 2020), job("Globex", 2024, 2026)], films.BY)
    now = repo.now()
    for cypher in ("MATCH ()-[r]->(c) RETURN c.name, r.valid_to", "MATCH ()-[r]->() RETURN r"):
        assert len(suffice(now, alone, cypher, rows=4, valid_at="any").rows) == 4
    acme = query(now, "MATCH ()-->(c {name: 'Acme'}) RETURN c.name", why=True, valid_at="any")
    assert len(acme.claims[0]) == 1
    assert not any(query(now, "MATCH ()-[r]->() RETURN r.quoth_disputed", why=True).complete)


def test_receipts_hold_what_was_matched_and_read_and_no_more(snapshot):
    cypher = """MATCH (p:Director)-[:DIRECTED]->(m {released: 1979}) WHERE p.born > 1900
        WITH p, count(m) AS films RETURN p.name, films"""
    (ids,) = query(snapshot, cypher, why=True).claims
    said = {(claim.subject, claim.predicate, claim.object) for claim in map(snapshot.get, ids)}
    assert said == {
        ("Ridley Scott", "is-a", "Director"),
        ("Ridley Scott", "DIRECTED", "Alien"),
        ("Ridley Scott", "born", 1937),
        ("Alien", "released", 1979),
    }


def test_a_node_that_only_relationships_put_in_the_graph_has_one_as_its_receipt(repo):
    snapshot = films.record(repo, [], films.LINKS[:2])
    answer = query(snapshot, "MATCH (n {name: 'Aliens'}) RETURN n.name", why=True)
    assert [snapshot.get(id).object for id in answer.claims[0]] == ["Aliens"]


def test_too_many_receipts_are_capped_and_the_row_says_so(repo):
    links = [{"from": "hub", "type": "T", "to": f"n{n}", "properties": {}} for n in range(1_100)]
    snapshot = films.record(repo, [], links)
    cypher = "MATCH ()-->(n) WHERE toInteger(substring(n.name, 1)) < $n RETURN count(*)"
    for size, listed, complete in ((1_000, 1_000, True), (1_001, 1_000, False)):
        answer = query(snapshot, cypher, {"n": size}, why=True)
        assert (answer.rows, answer.complete) == ([[size]], [complete])
        assert len(set(answer.claims[0])) == listed


@pytest.mark.slow
def test_the_text2cypher_corpus_as_of_a_commit_among_other_peoples_data(
    data, repo, new_graph, driver, cypher
):
    folder = data / "movies-text2cypher"
    lines = [json.loads(line) for line in (folder / "graph.jsonl").read_text().splitlines()]
    nodes = [{**line, "labels": [line["label"]]} for line in lines if "label" in line]
    links = [line for line in lines if "type" in line]
    with (folder / "questions.csv").open(newline="") as file:
        # The test of loading a live graph asks them all.
        questions = [row["cypher"] for row in csv.DictReader(file)][::20]
    then = films.record(repo, nodes, links)

    later = [
        Statement(**{**dict(each), "object": 2030}) if isinstance(each.object, int) else each
        for each in films.statements(nodes, links[::3])
    ]
    others = films.statements([], [{**link, "type": "DIRECTED"} for link in films.LINKS[:7]])
    repo.record_many([*later, *others], films.BY, complete=True)
    for elsewhere in (repo.now(), films.record(new_graph(), nodes, links[::2])):
        query(elsewhere, "RETURN 1")
    own = "(:Person {name: 'Tom Hanks', own: $graph})-[:ACTED_IN]->(:Movie {own: $graph})"
    cypher(f"CREATE {own}")

    wrong, refused = [], []
    try:
        with films.judge(driver, nodes, links) as judge:
            for question in questions:
                try:
                    answer = query(then, question, why=True)
                except InvalidQuestion as error:
                    refused.append(str(error))
                    continue
                if not agree(question, answer, judge, lambda text: query(then, text)):
                    wrong.append(question)
    finally:
        left = cypher(f"MATCH path = {own} DETACH DELETE path RETURN count(*) AS paths")
    assert (len(questions), wrong, refused, left) == (29, [], [], [{"paths": 1}])
