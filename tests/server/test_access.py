"""Every route and tool, as each kind of caller. A new one fails here until it is in the tables."""

import json
import secrets
from datetime import UTC, datetime, timedelta
from time import sleep
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from quoth import DatabaseError, Snapshot, Source, beliefs, review, trace, usage
from quoth.audit import audit
from quoth.tokens import create_token, revoke_token
from story import OPEN, by, say

ROLES = ["read", "draft", "review", "write"]
SECRET = "zebra"
"""What only the other graph says. No request holds it, so no answer may."""

FORGED = {"agent": "mallory"}
RECEIPT = {"source": "doc", "run": "forged", "schema_version": "open", **FORGED}
RULE = """// rule: guarding
// yields: fact guards
MATCH (a)-[:holds]->(b) RETURN a.name AS subject, b.name AS object;"""
EVERYTHING = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, r"
CHECKS = {"name": "checks", "text": f"// watch: everything\n{EVERYTHING}"}


def writes(id, other):
    """For each route and tool that is not a plain read: the role that it needs, and a good call."""
    statement = {"subject": "vault", "predicate": "holds", "object": "gold"}
    routes = {
        "/query": ("read", {"cypher": EVERYTHING, "why": True}),
        "/check": ("read", {"source": CHECKS}),
        "/draft/leave-out": ("review", {"name": "next", "ids": [other], **FORGED}),
        "/draft/approve": ("review", {"name": "next", **FORGED}),
        "/draft/reject": ("review", {"name": "bad", **FORGED}),
        "/review": ("review", {"claim": id, "verdict": "unsure", "reviewer": "mallory"}),
        "/alias/add": ("review", {"name": "safe", "canonical": "vault", **FORGED}),
        "/alias/remove": ("review", {"name": "safe", **FORGED}),
        "/alias/distinguish": ("review", {"name": "safe", "other": "vault", **FORGED}),
        "/alias/apply": ("review", {"min_score": 0.5, **FORGED}),
        "/prefer": ("review", {"sources": ["doc"], **FORGED}),
        "/prefer/withdraw": ("review", {"by": "source", **FORGED}),
        "/check/save": ("review", {"source": CHECKS, **FORGED}),
        "/schema": ("write", {"version": "more", "predicates": {}}),
        "/record": ("write", {"statement": statement, "provenance": RECEIPT}),
        "/derive": ("write", {"source": {"name": "rules", "text": RULE}, **FORGED}),
        "/usage/retrieved": ("write", {"query": "vault", "claims": [id], **FORGED}),
        "/usage/used": ("write", {"work": "job", "claims": [id], **FORGED}),
        "/usage/outcome": ("write", {"work": "job", "outcome": "success", **FORGED}),
        "/usage/withdraw": ("write", {"work": "job", "claims": [id], **FORGED}),
        "/retract": ("write", {"id": id, "wrong": True, "provenance": RECEIPT | {"agent": None}}),
        "/revert": ("write", {"id": id, "provenance": {"run": "forged", **FORGED}}),
        "/supersede": (
            "write",
            {"id": other, "correction": {"object": 3}, "provenance": RECEIPT},
        ),
        "/batch": (
            "write",
            {
                "changes": [{"action": "record", "statement": statement | {"object": "tin"}}],
                "provenance": RECEIPT,
            },
        ),
        "/revert/run": ("write", {"run": "forged", **FORGED}),
    }
    tools = {
        "schema_add": ("write", {"version": "most", "predicates": {}}),
        "record": ("write", statement | {"object": "iron", "said": "It holds iron."}),
        "usage_used": ("write", {"work": "task", "claims": [id]}),
        "usage_outcome": ("write", {"work": "task", "outcome": "success"}),
        "supersede": ("write", {"id": id, "object": "lead", "reason": "Weighed."}),
        "retract": ("write", {"id": other, "reason": "Unsure."}),
    }
    return SimpleNamespace(routes=routes, tools=tools)


def fill(repo, word):
    """Use the same names in every graph, for contents that differ. Gives two claims' ids."""
    repo.define(OPEN)
    repo.define(OPEN.model_copy(update={"version": f"{word}-schema"}))
    source = Source(name="doc", text=f"The vault holds {word}.")
    with repo.run("run", name=f"{word} run", agent=f"{word}-agent"):
        held = repo.record(say("vault", "holds", word, quote=word), by(source))
        cell = repo.record(say("vault", "cell", 1), by(source))
        repo.record(say("vault", "cell", word), by(f"{word}.csv"))
        repo.record(say(f"{word} Ltd", "knows", f"{word} ltd."), by(source))
        beliefs.add_alias(repo, f"{word} vault", "vault")
        review.review(repo, held.id, verdict="right", reviewer="eve", note=word)
        usage.record_use(repo, "work", claims=[held.id], document=word)
    for name in ("next", "bad"):
        repo.draft(name).retract(cell.id, by(source))
    return held.id, cell.id


def arguments(repo, id):
    """A value for each parameter by which a read could name something of this graph."""
    source = repo.now().get(id).provenance.source_id
    return {
        **dict.fromkeys(["id", "claim", "claims"], id),
        **dict.fromkeys(["name", "subject", "text", "question", "start", "end"], "vault"),
        **dict.fromkeys(["run", "left", "right"], "run"),
        "source": "doc",
        "source_id": source,
        "work": "work",
        "since": "0",
        "queue": "conflicts",
        "cypher": EVERYTHING,
    }


@pytest.fixture(scope="module")
def world(app, new_graph):
    own, other, names = new_graph(), new_graph(), []

    def token(kind, graph=own, **options):
        names.append(f"{kind}-{secrets.token_hex(4)}")
        return create_token(graph, names[-1], **options)

    soon = datetime.now(UTC) + timedelta(seconds=5)
    tokens = {"expired": token("expired", role="write", expires_at=soon)}
    tokens |= {role: token(role, role=role) for role in ROLES}
    tokens |= {"revoked": token("revoked", role="write"), "other": token("other", other)}
    ids, secret_ids = fill(own, "apples"), fill(other, SECRET)
    with TestClient(app, "http://127.0.0.1") as client:

        def send(token, method, path, graph=own.graph, body=None, **parameters):
            secret = tokens[token].token if token in tokens else token
            headers = {"Authorization": f"Bearer {secret}"} if secret else {}
            parameters |= {"graph": graph} if graph else {}
            return client.request(method, path, params=parameters, json=body, headers=headers)

        def rpc(token, method, parameters, graph=own.graph):
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
            return send(token, "POST", "/mcp", graph, message)

        def call(token, tool, arguments, graph=own.graph):
            return rpc(token, "tools/call", {"name": tool, "arguments": arguments}, graph)

        assert send("revoked", "GET", "/api/status").status_code == 200
        revoke_token(own, tokens["revoked"].name)
        sleep(max(0, (soon - datetime.now(UTC)).total_seconds()))
        paths = send("read", "GET", "/api/openapi.json", None).json()["paths"]
        routes = [(m.upper(), path, o) for path in paths for m, o in paths[path].items()]
        tools = {t["name"]: t for t in rpc("write", "tools/list", {}).json()["result"]["tools"]}
        yield SimpleNamespace(**locals())
    for name in names:
        revoke_token(own, name)


def code(response):
    """The code of a refusal by REST or by a tool, or None."""
    body = response.json() if "json" in response.headers["content-type"] else {}
    if response.status_code != 200:
        return body["code"]
    result = body.get("result") if "jsonrpc" in body else {}
    return result["structuredContent"]["code"] if result.get("isError") else None


def everything(world, token, graph):
    """Call every route and tool with nothing to act on. Gives the role that each should need."""
    table = writes("", "")
    for method, path, _ in world.routes:
        role = "read" if method == "GET" else table.routes[path][0]
        body = None if method == "GET" else []
        yield path, role, world.send(token, method, f"/api{path}", graph, body, unknown=1)
    for name in world.tools:
        role = table.tools.get(name, ["read"])[0]
        yield name, role, world.call(token, name, {"unknown": 1}, graph)


def test_the_tables_hold_every_route_and_tool_that_writes(world, app):
    table = writes("", "")
    assert {path for method, path, _ in world.routes if method != "GET"} == set(table.routes)
    writing = {
        name for name, tool in world.tools.items() if not tool["annotations"]["readOnlyHint"]
    }
    assert writing == {*table.tools, "search", "context"}
    # tests/remote has the calls of quoth's own client. All else is Studio's files, with no data.
    outside = [route.path for route in app.routes if not route.path.startswith("/studio")]
    assert outside == ["/remote/{name}", "/api", "/mcp", "/"]


@pytest.mark.parametrize("token", [None, "quoth_unknown", "revoked", "expired"])
def test_a_bad_token_gets_nothing(world, token):
    # A token is refused before any route is chosen, so only a missing one is tried on them all.
    calls = [] if token else [(n, r) for n, _, r in everything(world, token, world.own.graph)]
    for path in ("/api/record", "/api/openapi.json", "/api/unknown", "/mcp", "/remote/pin"):
        calls.append((path, world.send(token, "POST", path, body={})))
    for name, response in calls:
        assert (response.status_code, code(response)) == (401, "unauthorized"), name
        assert (token in response.json()["message"]) if token in world.tokens else True


@pytest.mark.parametrize("token", ROLES)
def test_each_role_reaches_what_it_may_and_no_more(world, token):
    for name, role, response in everything(world, token, world.own.graph):
        allowed = ROLES.index(role) <= ROLES.index(token)
        # An allowed call gets as far as having its unknown parameter refused.
        assert code(response) == ("invalid_input" if allowed else "forbidden"), name
    listed = world.rpc(token, "tools/list", {}).json()["result"]["tools"]
    withheld = {"write": set(), "draft": {"schema_add"}}.get(token, set(writes("", "").tools))
    assert {tool["name"] for tool in listed} == set(world.tools) - withheld


def reads(world, token, graph, values, only=None):
    """Call every read with what it requires, and then with each other name that it takes."""

    def variants(known, required):
        base = {name: values[name] for name in required}
        return [
            base,
            *(base | {name: values[name]} for name in known if name in values.keys() - base),
        ]

    for method, path, operation in world.routes:
        if only and path not in only:
            continue
        declared = operation.get("parameters", ())
        required = [each["name"] for each in declared if each.get("required")]
        if method == "GET":
            for given in variants([each["name"] for each in declared], required):
                if path.startswith("/source") and "id" in given:
                    given = given | {"id": values["source_id"]}
                yield path, world.send(token, method, f"/api{path}", graph, **given)
        elif (entry := writes("", "").routes[path])[0] == "read":
            yield path, world.send(token, method, f"/api{path}", graph, entry[1])
    for name, tool in world.tools.items():
        if name not in writes("", "").tools and (not only or name in only):
            schema = tool["inputSchema"]
            for given in variants(schema["properties"], schema.get("required", ())):
                yield name, world.call(token, name, given, graph)


def test_another_graph_is_refused_alike_whether_or_not_it_exists(world):
    values, table = arguments(world.other, world.secret_ids[0]), writes(*world.secret_ids)
    head, answers = world.other.now().commit, set()
    for graph in (world.other.graph, f"{world.own.graph}x", "quoth.tokens"):
        calls = [*reads(world, "write", graph, values)] if graph == world.other.graph else []
        for path, (_, body) in table.routes.items():
            calls.append((path, world.send("write", "POST", f"/api{path}", graph, body)))
        for name, (_, given) in table.tools.items():
            calls.append((name, world.call("write", name, given, graph)))
        for name, response in calls:
            assert (response.status_code, code(response)) == (403, "forbidden"), name
            answers.add(response.text)
    assert (len(answers), world.other.now().commit) == (1, head)
    assert code(world.call("write", "claims", {"user": "ada"})) == "forbidden"


def test_no_read_shows_anything_of_another_graph_and_a_reader_writes_nothing(world):
    values = arguments(world.other, world.secret_ids[0])
    # The same calls do reveal the secret to a token that opens its graph.
    some = {"/query", "/search", "/feed", "/show", "query", "search", "entity", "why"}
    calls = reads(world, "other", world.other.graph, values, some)
    assert {name for name, response in calls if SECRET in response.text} == some

    head = world.own.now().commit
    for name, response in reads(world, "read", None, values):
        assert response.status_code < 500, name
        assert SECRET not in response.text.lower(), name
        assert world.other.graph not in response.text, name
    usage.flush(world.own)
    assert world.own.now().commit == head


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (c:Claim) RETURN c",
        "MATCH (n)-[*0..4]-(m) RETURN properties(m)",
        "MATCH (n) RETURN toInteger(n.name) / 0, date(n.name)",
        "RETURN COLLECT { MATCH (c:Entity) RETURN c.name }",
        "CALL db.labels()",
        "SHOW TRANSACTIONS",
    ],
)
def test_no_question_leaves_the_tokens_graph(world, cypher):
    world.send("other", "POST", "/api/query", None, {"cypher": EVERYTHING}).raise_for_status()
    by_rest = world.send("read", "POST", "/api/query", None, {"cypher": cypher})
    for response in (by_rest, world.call("read", "query", {"cypher": cypher})):
        assert response.status_code < 500
        assert SECRET not in response.text.lower()


def test_the_databases_own_words_go_to_the_log_and_not_to_a_named_token(world, monkeypatch, caplog):
    def fail(*_, **__):
        raise DatabaseError(f"Neo4j refused a statement: cannot parse {SECRET}")

    monkeypatch.setattr(Snapshot, "claims", fail)
    for response in (world.send("read", "GET", "/api/claims"), world.call("read", "claims", {})):
        assert (code(response), SECRET in response.text) == (DatabaseError.code, False)
    assert caplog.text.count(SECRET) == 2


@pytest.mark.parametrize("surface", ["routes", "tools"])
def test_every_write_carries_the_tokens_name_whatever_the_client_says(world, new_graph, surface):
    repo = new_graph()
    table, start = getattr(writes(*fill(repo, "pears")), surface), repo.now().commit
    token = create_token(repo, f"writer-{secrets.token_hex(4)}", role="write")
    world.names.append(token.name)
    for name, (role, given) in table.items():
        head = repo.now().commit
        if surface == "routes":
            response = world.send(token.token, "POST", f"/api{name}", None, given)
        else:
            response = world.call(token.token, name, given, None)
        assert code(response) is None, (name, response.text)
        assert "mallory" not in response.text, name
        assert (repo.now().commit > head) == (role != "read" and "leave-out" not in name), name

    now = repo.now()
    claims = [*now.claims(kind=None, status=None), *now.claims(kind="system", status=None)]
    receipts = [claim.provenance for claim in claims if claim.commit > start]
    receipts += [c.retracted_by for c in claims if c.retracted_by and c.ended_commit > start]
    assert {receipt.agent for receipt in receipts} == {token.name}
    assert "mallory" not in json.dumps([claim.model_dump(mode="json") for claim in claims])
    for run in {receipt.run for receipt in receipts}:
        (authority,) = trace.get_run(now, run).authorised_by
        assert (authority.name, authority.token) == (token.name, token.id)
    assert audit(now).ok
