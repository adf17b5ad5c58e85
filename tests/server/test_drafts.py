"""Drafts by REST, MCP and commands: who may write to one, read it and approve it."""

import secrets

import pytest

from quoth import usage
from quoth.api import OPERATIONS
from quoth.tokens import create_token, revoke_token
from story import OPEN, by, say, triples

RECEIPT = {"source": "doc", "run": "run", "schema_version": "open"}
TIN = {"subject": "vault", "predicate": "holds", "object": "tin"}
RULE = """// rule: guarding
// yields: fact guards
MATCH (a)-[:holds]->(b) RETURN a.name AS subject, b.name AS object;"""
WRITES = {
    "/record": {"statement": TIN, "provenance": RECEIPT},
    "/supersede": {"id": "gold", "correction": {"object": "lead"}, "provenance": RECEIPT},
    "/retract": {"id": "iron", "provenance": RECEIPT},
    "/batch": {
        "changes": [{"action": "record", "statement": TIN | {"object": "zinc"}}],
        "provenance": RECEIPT,
    },
    "/derive": {"source": {"name": "rules", "text": RULE}},
}


@pytest.fixture
def graph(repo):
    repo.define(OPEN)
    for metal in ("gold", "iron"):
        repo.record(say("vault", "holds", metal, name=metal), by())
    return repo


@pytest.fixture
def bearer(http, graph):
    """Gives a function that sends requests with a new token of a role, and the code of each."""
    names = []

    def bearer(role):
        names.append(f"{role}-{secrets.token_hex(4)}")
        authorised = {"Authorization": f"Bearer {create_token(graph, names[-1], role=role).token}"}

        def send(path, body=None, key=None, **parameters):
            headers = authorised | ({"Idempotency-Key": key} if key else {})
            method, parameters = (
                "GET" if body is None else "POST",
                {"graph": graph.graph} | parameters,
            )
            return http.request(method, path, params=parameters, json=body, headers=headers)

        return send

    yield bearer
    for name in names:
        revoke_token(graph, name)


def call(send, tool, arguments, **parameters):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    message["params"] = {"name": tool, "arguments": arguments}
    return send("http://127.0.0.1/mcp", message, **parameters).json()["result"]["structuredContent"]


def test_the_role_draft_writes_only_into_drafts_and_no_other_route_takes_one(graph, bearer):
    bot, admin, head = bearer("draft"), bearer("write"), graph.now().commit
    paths = admin("/openapi.json").json()["paths"]
    routes = [(path, method, it) for path in paths for method, it in paths[path].items()]
    writing = {path for path, _, it in routes if it.get("x-role-in-draft") == "draft"}
    declared = {it.route for it in OPERATIONS.values() if it.drafts and it.role == "write"}
    assert writing == WRITES.keys() == declared | {"/batch"}
    for path, method, it in routes:
        body = None if method == "get" else WRITES.get(path, {})
        if path in WRITES:
            assert bot(path, body).status_code == 403, path
            assert bot(path, body, draft="next").status_code == 200, path
        elif "x-role-in-draft" not in it:
            assert 'no parameter \\"draft' in admin(path, body, draft="next").text, path
            if it["x-role"] != "read":
                assert bot(path, body, draft="next").status_code == 403, path
    assert bearer("read")("/record", WRITES["/record"], draft="next").status_code == 403
    assert call(bot, "record", TIN)["code"] == "forbidden"
    assert (
        call(bot, "schema_add", {"version": "v", "predicates": {}}, draft="next")["code"]
        == "forbidden"
    )
    assert call(bot, "record", TIN | {"object": "salt", "draft": "next"})["draft"] == "next"
    assert graph.now().commit == head

    assert bot("/beliefs", draft="nope").status_code == 404
    assert call(bot, "beliefs", {"draft": "nope"})["code"] == "not_found"
    held = bot("/beliefs", draft="next", predicate="holds").json()["items"]
    assert {each["object"] for each in held} == {"lead", "salt", "tin", "zinc"}


@pytest.mark.parametrize("surface", ["route", "tool"])
def test_a_token_cannot_approve_a_draft_that_it_wrote_to(graph, bearer, surface):
    author, reviewer = bearer("write"), bearer("review")
    graph.draft("next").record(say("vault", "holds", "salt"), by())
    if surface == "route":
        id = author("/record", WRITES["/record"], draft="next").json()["result"]["id"]
    else:
        id = call(author, "record", TIN, draft="next")["claim"]["id"]
    for _ in ("before leaving out", "and after"):
        refusal = author("/draft/approve", {"name": "next", "agent": "someone else"})
        assert refusal.json()["code"] == "not_approvable"
        author("/draft/leave-out", {"name": "next", "ids": [id]})
    (draft,) = reviewer("/drafts").json()["result"]
    assert draft["created"] == 1

    # Leaving out is no writing.
    extra = graph.draft("next").record(say("vault", "holds", "sand"), by())
    assert reviewer("/draft/leave-out", {"name": "next", "ids": [extra.id]}).status_code == 200
    done = reviewer("/draft/approve", {"name": "next"}).json()["result"]
    assert done["agent"].startswith("review-")
    assert [object for _, _, object in triples(graph.now())] == ["gold", "iron", "salt"]


def test_a_retry_into_a_draft_gets_the_first_answer_even_after_approval(graph, bearer):
    bot = bearer("draft")
    retraction = {"id": "gold", "reason": "Sold.", "idempotency_key": "tool"}

    def answers():
        by_route = bot("/retract", WRITES["/retract"], "route", draft="next")
        return by_route.status_code, by_route.text, call(bot, "retract", retraction, draft="next")

    first, revision = answers(), graph.get_draft("next").revision
    assert (first[0], first[2]["claim"]["status"]) == (200, "retracted")
    assert answers() == first
    graph.approve_draft("next", revision=revision)
    assert answers() == first and graph.list_drafts() == []
    assert (
        bot("/retract", WRITES["/retract"], "route", draft="other").json()["code"] == "key_reused"
    )


def test_an_agent_reads_its_draft_back_and_nothing_of_it_reaches_the_graph(repo, bearer, graph):
    send, head = bearer("write"), graph.now().commit

    def agent(tool, **arguments):
        result = call(send, tool, arguments, draft="mine")
        assert "code" not in result, result
        return result

    def objects(listed):
        return [each["object"] for each in listed]

    editor = {"subject": "user", "predicate": "cell"}
    assert agent("search", text="editor")["hits"] == []
    vim = agent("record", **editor, value="vim", said="My editor is vim.")["claim"]
    assert agent("record", **editor, value="vim")["outcome"] == "unchanged"
    tin = agent("record", **TIN, replace=True)["claim"]
    assert len(tin["supersedes"]) == 2
    assert objects(agent("record", **TIN | {"object": "salt"})["others"]) == ["tin"]
    nano = agent("supersede", id=vim["id"], value="nano", reason="Changed.")["claim"]
    why = {"derived_from": [nano["id"]], "rule": "habit"}
    guess = agent("record", subject="user", predicate="likes", object="terminals", **why)["claim"]

    assert objects(agent("claims", subject="vault")["claims"]) == ["tin", "salt"]
    page = agent("claims", subject="vault", status="all", limit=3)["claims"]
    assert objects(page) == ["gold", "iron", "tin"]
    assert objects(agent("claims", subject="vault", after=tin["id"])["claims"]) == ["salt"]
    assert set(objects(agent("search", text="vault")["hits"])) == {"tin", "salt"}
    (hit,) = agent("search", text="editors")["hits"]
    assert agent("show", id=hit["id"])["text"] == hit["text"] == "My editor is vim."
    assert objects(agent("history", id=vim["id"])["claims"]) == ["nano", "vim"]
    assert objects(agent("history", id="gold")["claims"]) == ["tin", "iron", "gold"]
    assert objects(agent("why", id=guess["id"])["claims"]) == ["terminals", "nano"]
    assert objects(agent("entity", name="user")["beliefs"]) == ["nano", "terminals"]
    assert objects(agent("beliefs", **editor)["beliefs"]) == ["nano"]
    assert "nano" in str(agent("query", cypher="MATCH (n {name: 'user'}) RETURN n.cell")["rows"])
    assert "terminals" in agent("context", question="What does the user like?")["text"]
    assert objects(agent("claims", as_of=head - 1)["claims"]) == ["gold"]
    agent("impact", claim=nano["id"])
    agent("usage_used", work="task", claims=[nano["id"]])
    agent("usage_outcome", work="task", outcome="success")
    assert call(send, "beliefs", {"draft": "other"}, draft="mine")["code"] == "invalid_input"

    usage.flush(graph)
    assert graph.now().commit == head
    graph.approve_draft("mine")
    assert graph.now().get(nano["id"]).status == "active"
    agent("retract", id=guess["id"], reason="A guess.")
    assert graph.get_draft("mine").retracted == 1


def test_an_agent_needs_no_schema_in_a_draft(agent, repo):
    agent("record", subject="user", predicate="prefers", object="vim", draft="mine")
    agent("record", subject="user", predicate="age", value=40, draft="mine")
    assert repo.now().schemas() == []
    repo.approve_draft("mine")
    assert len(triples(repo.now())) == 2


def test_commands_say_that_they_wrote_into_the_draft(graph, cli, tmp_path):
    (tmp_path / "sizes.csv").write_text("name,size\nvault,3\n")
    (tmp_path / "rules.cypher").write_text(RULE)
    receipt, head = ["--source", "doc", "--run", "run", "--schema", "open"], graph.now().commit
    for command in (
        ["load", tmp_path / "sizes.csv", "--key", "name"],
        ["record", "vault", "holds", "tin", *receipt],
        ["supersede", "gold", "--object", "lead", *receipt],
        ["retract", "iron", *receipt],
        ["record", "vault", "holds", "sand", "--name", "sand", *receipt],
        ["retract", "sand", *receipt],
        ["derive", tmp_path / "rules.cypher"],
    ):
        done = cli(*command, "--draft", "next")
        assert "draft next" in done.stdout.lower() and "ommit" not in done.stdout
        assert "quoth draft approve next" in done.stderr
    assert graph.now().commit == head
    (tin,) = cli("beliefs", "--draft", "next", "--predicate=holds", "--object=tin", "--json").rows
    assert cli("show", tin["claims"][0], "--draft", "next", "--json").rows[0]["believed"]
    (draft,) = cli("draft", "leave-out", "next", tin["claims"][0], "--json").rows
    assert cli("draft", "list", "--json").rows == [draft]
    assert "revert --run" in cli("draft", "approve", "next", "--revision", draft["revision"]).stdout
    assert triples(graph.now(), predicate="holds") == [("vault", "holds", "lead")]
