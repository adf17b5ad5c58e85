"""A row says when it rests on a disputed belief, whether or not it is asked why."""

import pytest

from quoth import Schema
from quoth.beliefs import prefer
from quoth.store.questions import Session
from quoth.views import query
from story import by, say

SCHEMA = Schema(
    version="open",
    predicates={
        "*": {},
        "maker": {"cardinality": "one"},
        **{name: {"cardinality": "one", "object": {}} for name in ("dose", "price")},
    },
)


def record(repo):
    """The dose of x and the maker of y are disputed."""
    repo.define(SCHEMA)
    agreed = [say(drug, *each) for drug in "xyz" for each in (("is-a", "Drug"), ("price", 1))]
    agreed += [say("y", "dose", 7), say("z", "dose", 7), say("z", "maker", "Acme")]
    repo.record_many([*agreed, say("x", "dose", 5), say("y", "maker", "Acme")], by("a"))
    repo.record_many([say("x", "dose", 500), say("y", "maker", "Bolt")], by("b"))
    return repo.now()


@pytest.fixture(scope="module")
def drugs(new_graph):
    return record(new_graph())


MARKED = {
    "RETURN d.name, d.dose": "x",
    "RETURN d.name, d": "x",
    "RETURN d.name, d {.*} AS all": "x",
    "WHERE d.dose > 6 RETURN d.name": "x",
    "WITH d AS e RETURN e.name, e['dose']": "x",
    "MATCH (d)-[:maker]->() RETURN d.name": "y",
    "MATCH (d)-[*1..2]-() RETURN DISTINCT d.name": "y",
    "WHERE EXISTS { (d)-->() } RETURN d.name": "y",
    "RETURN d.name, COUNT { (d)-->() }, d.dose": "xy",
    "CALL (d) { RETURN d.dose AS n UNION RETURN 1 AS n } RETURN d.name, sum(n)": "x",
    "RETURN min(d.name), sum(d.dose)": "x",
    "RETURN d.name, d.price": "",
}


@pytest.mark.parametrize("rest", MARKED, ids=range(len(MARKED)))
def test_only_the_rows_that_rest_on_a_dispute_are_marked(drugs, rest):
    for why in (False, True):
        answer = query(drugs, f"MATCH (d:Drug) {rest}", why=why)
        marked = {row[0] for row, it in zip(answer.rows, answer.disputed, strict=True) if it}
        assert (marked, answer.hints) == (set(MARKED[rest]), [])
    assert list(map(bool, answer.rivals)) == answer.disputed


def test_where_a_dispute_cannot_be_followed_every_row_is_marked(drugs):
    answer = query(drugs, "MATCH (d:Drug) RETURN d.name ORDER BY COUNT { (d)-[:maker]->() }")
    assert all(answer.disputed) and "every row is marked" in answer.hints[0]


def test_a_question_that_reads_nothing_disputed_traces_nothing(drugs, monkeypatch):
    sent, read = [], Session.read
    monkeypatch.setattr(Session, "read", lambda *all: sent.append(all[1]) or read(*all))
    query(drugs, "MATCH (d:Drug) WHERE NOT (d)-[:recalled]->() RETURN d.price")
    assert len(sent) == 1 and "quoth_rivals" not in sent[0]


def test_a_dispute_is_not_lost_among_too_many_claims(repo):
    repo.define(SCHEMA)
    repo.record_many([say(f"d{n:04}", "dose", 1) for n in range(1_100)], by("a"))
    repo.record(say("d1099", "dose", 2), by("b"))
    cypher = "MATCH (d) WITH d ORDER BY d.name RETURN sum(d.dose)"
    assert (
        query(repo.now(), cypher).disputed == query(repo.now(), cypher, why=True).disputed == [True]
    )


def test_the_command_marks_a_row_and_names_its_rival_until_someone_decides(repo, cli):
    disputed, cypher = record(repo), "MATCH (d {name: 'x'}) RETURN d.dose AS dose"
    assert cli("query", cypher).stdout == "dose\n500   [disputed]\n"
    assert cli("query", cypher, "--csv").stdout.split() == ["dose,disputed", "500,true"]
    assert cli("query", cypher, "--json").rows[0]["disputed"] is True
    row, _, heading, rival = cli("query", cypher, "--why").stdout.splitlines()
    assert (row, heading) == ("dose: 500  [disputed]", "  Disputed by:")
    assert "x dose 5 (a," in rival

    prefer(repo, sources=["a"])
    answer = query(repo.now(), cypher, why=True)
    assert (answer.rows, answer.disputed, answer.rivals) == ([[5]], [False], [[]])
    assert query(disputed, cypher).disputed == [True]
