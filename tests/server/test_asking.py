"""Questions and rules, over REST and MCP."""

from datetime import UTC, datetime
from functools import partial

import films
from story import OPEN, by, say

DIRECTED = "MATCH (p:Person)-[:DIRECTED]->(:Movie {title: $title}) RETURN p.name AS name"


def test_rest_describes_answers_and_derives(repo, api, read_only):
    commit = films.record(repo).commit
    asked = {"cypher": DIRECTED, "params": {"title": "Alien"}, "why": True}
    assert read_only.post("/query", **asked)["commit"] == commit == repo.now().commit
    assert api.get("/query")["result"]["labels"][0]["name"] == "Person"
    (line,) = api.post("/query", **asked)["result"]["rows"]
    assert (line["row"], len(line["claims"])) == ({"name": "Ridley Scott"}, 4)
    assert [each["claim"] for each in line["receipts"]] == line["claims"]
    assert api.post("/query", 422, cypher="CREATE ()")["code"] == "refused_question"
    assert api.post("/query", 422, cypher="RETURN x")["code"] == "invalid_question"

    text = """// rule: makers\n// yields: fact is-a
        MATCH (p)-[:DIRECTED]->() RETURN p AS subject, 'Maker' AS object"""
    (report,) = api.post("/derive", source={"name": "rules", "text": text})["result"]
    assert report["created"] == 3
    makers = {"cypher": "MATCH (p:Maker) RETURN count(p) AS n"}
    assert api.post("/query", **makers)["result"]["rows"][0]["row"] == {"n": 3}
    assert read_only.post("/query", **makers)["commit"] == repo.now().commit


def test_rest_and_mcp_answer_for_one_moment_and_say_which(repo, api, agent):
    repo.define(OPEN)
    change = datetime(2020, 1, 1, tzinfo=UTC)
    said = [
        say("Acme", "ceo", "Ann", valid_to=change),
        say("Acme", "ceo", "Bob", valid_from=change),
    ]
    repo.record_many(said, by())
    cypher, began = "MATCH ()-[:ceo]->(p) RETURN p.name AS name ORDER BY name", datetime.now(UTC)
    for ask in (lambda **given: api.post("/query", **given)["result"], partial(agent, "query")):
        now, always = ask(cypher=cypher), ask(cypher=cypher, valid_at="any")
        assert [line["row"]["name"] for line in now["rows"]] == ["Bob"]
        assert began <= datetime.fromisoformat(now["valid_at"]) <= datetime.now(UTC)
        assert (len(always["rows"]), always["valid_at"]) == (2, "any")
    assert api.get("/query", valid_at="any")["result"]["nodes"] == 3


def test_an_agent_learns_the_graph_and_asks(repo, agent):
    films.record(repo)
    assert "  (:Person)-[:DIRECTED]->(:Movie) 4" in agent("query")["graph"]
    (line,) = agent("query", cypher=DIRECTED, params={"title": "Alien"}, why=True)["rows"]
    assert (line["row"], len(line["claims"])) == ({"name": "Ridley Scott"}, 4)
    many = agent("query", cypher="UNWIND range(1, 500) AS n RETURN n")
    assert len(many["rows"]) + many["left_out"]["rows"] == 500
    assert agent("query", True, cypher="CALL db.labels()")["code"] == "refused_question"


def test_a_dispute_and_its_quotes_come_with_the_answer(repo, api, agent):
    repo.define(OPEN)
    for source, dose in (("a", 5), ("b", 500)):
        repo.record(say("x", "cell", dose, quote=f"take {dose}"), by(source))
    cypher = "MATCH (d) RETURN d.cell AS dose"
    for ask in (lambda **it: api.post("/query", **it)["result"], lambda **it: agent("query", **it)):
        assert ask(cypher=cypher)["rows"][0]["disputed"]
        (line,) = ask(cypher=cypher, why=True)["rows"]
        cited = [(each["source"], each["quote"]) for each in line["receipts"] + line["rivals"]]
        assert cited == [("b", "take 500"), ("a", "take 5")]
