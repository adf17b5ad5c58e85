"""What MCP makes of placeholders, and what it says of claims that are not believed."""

import pytest

from quoth.graphs import list_graphs
from story import OPEN, by, say


@pytest.mark.parametrize("blank", [None, "", "null"])
def test_a_placeholder_in_any_optional_argument_is_an_omission(agent, repo, blank):
    listed = agent.send("tools/list", {}).json()["result"]["tools"]
    takes = {tool["name"]: tool["inputSchema"]["properties"] for tool in listed}

    def filled(tool, **given):
        return agent(tool, **dict.fromkeys(takes[tool], blank) | given)

    made = filled("record", subject="web", predicate="owner", object="Blue", quote="Blue")["claim"]
    assert repo.now().get(made["id"]).provenance.source == "conversation"
    several = [{"subject": "db", "predicate": "port", "object": blank, "value": 0, "kind": blank}]
    assert filled("record", claims=several)["results"][0]["claim"]["object"] == 0
    for tool, given in {
        "search": {"text": "web"},
        "claims": {},
        "beliefs": {},
        "entity": {"name": "web"},
        "show": {"id": made["id"]},
        "impact": {"claim": made["id"]},
    }.items():
        assert {**filled(tool, **given), "commit": 0} == {**agent(tool, **given), "commit": 0}
    new = filled("supersede", id=made["id"], reason="Moved.", object="Red")["claim"]
    assert (new["subject"], new["object"], new["quote"]) == ("web", "Red", "Blue")
    assert "quote" not in agent("supersede", id=new["id"], reason="No.", clear=["quote"])["claim"]
    assert not [each for each in list_graphs(repo) if each.name.startswith(f"{repo.graph}.user")]


def test_every_tool_that_gives_a_losing_claim_says_that_it_is_not_believed(agent, repo):
    repo.define(OPEN)
    loser = repo.record(say("aspirin", "cell", 5), by("a.csv")).id
    winner = repo.record(say("aspirin", "cell", 500), by("b.csv")).id
    for found in (
        agent("search", text="aspirin")["hits"],
        agent("claims")["claims"],
        [agent("show", id=id)["claim"] for id in (loser, winner)],
        [agent(tool, id=id)["claims"][0] for id in (loser, winner) for tool in ("history", "why")],
    ):
        assert {each["id"]: each.get("believed") for each in found} == {loser: False, winner: None}
        assert "500 is believed instead" in str(found)
