"""An agent with no schema keeps a memory that connects, and that stays true."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from manual import DOCS
from quoth import Provenance, Schema, beliefs, query, trace
from quoth.erase import erase
from quoth.graphs import list_graphs, open_graph
from story import say, triples

EDITOR = {"subject": "user", "predicate": "prefers-editor"}


def test_objects_are_entities_unless_they_are_given_as_values(agent, repo):
    links = [("checkout-api", "depends-on", "payments"), ("payments", "owner", "Team Blue")]
    claims = [dict(zip(("subject", "predicate", "object"), link, strict=True)) for link in links]
    claims.append({"subject": "payments", "predicate": "tier", "value": "gold"})
    made = agent("record", claims=claims)["results"]
    assert len({each["claim"]["commit"] for each in made}) == 1

    (path,) = query.paths(repo.now(), "checkout-api", "Team Blue").paths
    assert len(path.claims) == 2
    (owned,) = agent("entity", name="Team Blue")["incoming"]
    assert (owned["subject"], owned["claims"]) == ("payments", [made[1]["claim"]["id"]])
    assert agent("entity", True, name="gold")["code"] == "not_found"
    found = agent("beliefs", subject="payments")["beliefs"]
    assert [(each["object"], each["entity"]) for each in found] == [
        ("Team Blue", True),
        ("gold", False),
    ]
    pages = [agent("beliefs", limit=2, offset=offset) for offset in (0, 2)]
    assert [(len(page["beliefs"]), page["more"]) for page in pages] == [(2, True), (1, False)]


def test_a_correction_or_a_restatement_turns_a_link_into_a_value_and_back(agent):
    owner = {"subject": "payments", "predicate": "owner"}
    id = agent("record", **owner, object="Team Blue", fields={"since": 2020})["claim"]["id"]
    for tool, change, is_entity in [
        ("supersede", {"object": 7}, False),
        ("supersede", {"object": "Team Red"}, True),
        ("record", {"value": "Team Red"}, False),
        ("supersede", {"quote": "Red has it."}, False),
        ("record", {"object": "Team Red"}, True),
    ]:
        named = owner if tool == "record" else {"id": id, "reason": "Checked."}
        id = agent(tool, **named, **change)["claim"]["id"]
        (belief,) = agent("beliefs", **owner)["beliefs"]
        assert (belief["entity"], belief["fields"]) == (is_entity, {"since": 2020}), change


def test_several_claims_are_recorded_together_or_not_at_all(agent, repo):
    good = {"subject": "a", "predicate": "p", "object": "b"}
    for bad in ({"derived_from": ["0" * 20]}, {"value": 1}, {"objects": "c"}, {"subject": " "}):
        agent("record", True, claims=[good, good | {"predicate": "q"} | bad])
    assert "inside each" in agent("record", True, claims=[good], fields={"n": 1})["message"]
    assert "subject" in agent("record", True, predicate="p")["message"]
    assert triples(repo.now()) == []


OBJECTS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=8),
    st.sampled_from(["", " ", "null", "[1]", "8080", "two\nlines", "long " * 3_000]),
)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(subject=st.sampled_from(["a", "null", "[1]", "true", "7"]), object=OBJECTS)
def test_any_object_is_taken_and_read_back_the_same(agent, repo, subject, object):
    predicate = f"p{repo.now().commit}"
    made = agent("record", subject=subject, predicate=predicate, object=object)["claim"]
    read = repo.now().get(made["id"])
    assert (read.subject, read.object, type(read.object)) == (subject, object, type(object))


def test_a_graph_on_the_first_memory_schema_keeps_its_claims_and_gains_entities(agent, repo):
    released = Schema(
        version="memory/1",
        description="What agents record where no other schema has the predicate.",
        predicates={"*": {"object": {}, "fields": {"*": {}}}},
    )
    repo.define(released)
    by = Provenance(source="conversation", run="old", schema_version="memory/1")
    repo.record(say("user", "prefers-editor", "vim"), by)
    assert agent("record", **EDITOR, object="vim")["outcome"] == "unchanged"
    agent("record", subject="payments", predicate="owner", object="Team Blue")
    entities = {belief.object: belief.entity for belief in beliefs.beliefs(repo.now())}
    assert entities == {"vim": False, "Team Blue": True}


def test_record_names_the_other_values_and_can_replace_them(agent, repo):
    vim = agent("record", **EDITOR, object="vim", source="dotfiles")
    assert "others" not in vim
    beliefs.add_alias(repo, "the user", "user")
    nano = agent("record", subject="the user", predicate="prefers-editor", object="nano")["claim"]
    agent("record", **EDITOR, object="ed", valid_to="1999")

    emacs = agent("record", **EDITOR, object="emacs", valid_from="2020")
    assert {(each["object"], each["source"]) for each in emacs["others"]} == {
        ("vim", "dotfiles"),
        ("nano", "conversation"),
    }
    replaced = agent("record", **EDITOR, object="emacs", valid_from="2020", replace=True)
    assert (replaced["outcome"], "others" in replaced) == ("superseded", False)
    assert {vim["claim"]["id"], nano["id"]} <= set(replaced["claim"]["supersedes"])
    assert [object for _, _, object in triples(repo.now())] == ["ed", "emacs"]
    again = agent("record", **EDITOR, object="emacs", valid_from="2020", replace=True)
    assert again["outcome"] == "unchanged"


def test_values_that_are_recorded_together_do_not_replace_each_other(agent, repo):
    agent("record", **EDITOR, object="vim")
    agent("record", claims=[EDITOR | {"object": each, "replace": True} for each in ("ed", "nano")])
    assert [object for _, _, object in triples(repo.now())] == ["ed", "nano"]


def test_saying_it_again_loses_nothing(agent, repo):
    basis = agent("record", subject="user", predicate="uses", object="Linux")["claim"]["id"]
    details = {"fields": {"confidence": 0.9, "note": "since 2010"}, "quote": "I use vim"}
    details |= {"derived_from": [basis[:8]], "rule": "guess", "said": "I use vim, mostly."}
    first = agent("record", **EDITOR, object="vim", **details)["claim"]
    for again in ({}, details, {"fields": {"confidence": 0.9}}, {"said": "Yes, vim."}):
        made = agent("record", **EDITOR, object="vim", **again)
        assert (made["outcome"], made["claim"]) == ("unchanged", first)

    surer = agent("record", **EDITOR, object="vim", fields={"confidence": 1})["claim"]
    assert surer["fields"] == {"confidence": 1, "note": "since 2010"}
    kept = (surer["quote"], surer["derived_from"], surer["provenance"]["source"])
    assert kept == ("I use vim", [basis], first["provenance"]["source"])
    assert len(triples(repo.now(), predicate="prefers-editor")) == 1


def test_restating_the_latest_value_from_elsewhere_keeps_its_fields(agent):
    predicates = {"status": {"cardinality": "latest", "object": {}, "fields": {"*": {}}}}
    agent("schema_add", version="tasks", predicates=predicates)
    done = {"subject": "T-1", "predicate": "status", "object": "done"}
    agent("record", **done, fields={"by": "noon"}, source="board")
    assert agent("record", **done)["claim"]["fields"] == {"by": "noon"}


def test_a_claim_leads_back_to_what_the_user_said(agent, repo, cypher):
    said = "Remember that I switched to emacs."
    made = agent("record", **EDITOR, object="emacs", said=said, quote="switched to emacs")["claim"]
    bare = agent("record", subject="user", predicate="uses", object="Linux")["claim"]
    read = agent("record", subject="a", predicate="p", said="Read PM-7.", source="PM-7")["claim"]
    ended = agent("retract", id=bare["id"], reason="Wrong.", said="I never used Linux.")["claim"]

    assert made["quote_match"] == "exact"
    assert agent("show", source=made["provenance"]["source"])["text"] == said
    assert agent("show", source=ended["retracted_by"]["source"])["text"] == "I never used Linux."
    assert "text" not in agent("show", source=bare["provenance"]["source"])
    now = repo.now()
    connection, step = trace.climb(now, read["id"]).steps
    assert (connection.id, step.status) == (bare["provenance"]["run"], "completed")
    (words,) = trace.get_run(now, step.id).consulted_sources
    assert (read["provenance"]["source"], query.source(now, words.name).text) == (
        "PM-7",
        "Read PM-7.",
    )

    erase(repo, source=made["provenance"]["source"], agent="dpo", reason="Asked to forget.")
    nodes = cypher("MATCH (n:Claim|Source {graph: $graph}) RETURN properties(n) AS n")
    assert "emacs" not in str(nodes)


@pytest.mark.parametrize("users", [("ada", "Ada"), ("ada@example.com", "ada-example-com")])
def test_each_users_memory_is_kept_apart(agent, repo, users):
    agent("record", subject="team", predicate="prefers-editor", object="nano")
    for user, editor in zip(users, ("vim", "emacs"), strict=True):
        assert "others" not in agent("record", **EDITOR, object=editor, user=user)
    for user, editor in zip((*users, None), ("vim", "emacs", "nano"), strict=True):
        hits = agent("search", text="editor", user=user)["hits"]
        assert [hit["object"] for hit in hits] == [editor]
        assert [each["object"] for each in agent("beliefs", user=user)["beliefs"]] == [editor]

    assert agent("search", text="editor", user="nobody")["hits"] == []
    assert len([each for each in list_graphs(repo) if each.name.startswith(repo.graph)]) == 3
    agent("record", True, **EDITOR, user=" ")
    runs = trace.list_runs(open_graph(repo, f"{repo.graph}.user.{users[1]}").now())
    assert "running" not in {run.status for run in runs}


def test_search_says_that_it_writes_and_the_tools_are_few(agent):
    tools = {each["name"]: each for each in agent.send("tools/list", {}).json()["result"]["tools"]}
    assert len(tools) <= 18
    hints = {name: tools[name]["annotations"]["readOnlyHint"] for name in ("search", "claims")}
    assert hints == {"search": False, "claims": True}


def test_a_mistaken_use_is_withdrawn_over_mcp_and_rest(agent, api):
    id = agent("record", **EDITOR, object="vim")["claim"]["id"]
    for work in ("one", "two"):
        agent("usage_used", work=work, claims=[id])
    assert agent("usage_used", work="one", claims=[id], withdraw=True)["withdrawn"][0]["id"] == id
    assert api.post("usage/withdraw", work="two", claims=[id])["result"][0]["work"] == "two"
    assert agent("impact", claim=id)["uses"] == []


def test_what_an_agent_ends_as_wrong_is_not_believed_when_its_source_repeats_it(agent):
    for tool, change in {"retract": {}, "supersede": {"object": "emacs"}}.items():
        said = {"subject": tool, "predicate": "prefers-editor", "object": "vim", "source": "log"}
        id = agent("record", **said)["claim"]["id"]
        agent(tool, id=id, reason="Misread.", wrong=True, **change)
        agent("record", **said)
    assert [each["object"] for each in agent("beliefs")["beliefs"]] == ["emacs"]


def test_the_manuals_examples_run(agent):
    examples = re.findall(r"^    (\w+) (\{.*\})$", (DOCS / "agents.md").read_text(), re.MULTILINE)
    answers = [agent(tool, **json.loads(arguments)) for tool, arguments in examples]
    outcomes = [answer["outcome"] for answer in answers[3:6]]
    assert (len(answers), outcomes) == (9, ["created", "unchanged", "superseded"])
