"""A retry with an idempotency key records nothing twice, and a flood is refused."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx2
import pytest
from fastapi.testclient import TestClient

from quoth import review
from quoth.audit import audit
from quoth.erase import erase
from quoth.tokens import create_token, revoke_token
from quoth.tokens.idempotency import AlreadyApplied, Attempt
from quoth_server import gate
from quoth_server.rest import create_app
from story import OPEN, by, say


@pytest.fixture
def claim(repo):
    repo.define(OPEN)
    return repo.record(say("Ada", "lives-in", "Leeds"), by())


@pytest.fixture
def named(repo):
    """Makes tokens for the test's graph, and gives the header of each."""
    made = []

    def make():
        made.append(create_token(repo, f"agent-{secrets.token_hex(4)}", role="write"))
        return {"Authorization": f"Bearer {made[-1].token}"}

    yield make
    for token in made:
        revoke_token(repo, token.name)


@pytest.fixture
def post(http, repo):
    def send(route, key, headers=(), /, **body):
        headers = {"Idempotency-Key": key, **dict(headers)}
        return http.post(route, params={"graph": repo.graph}, json=body, headers=headers)

    return send


def test_a_retry_gets_the_first_answer_and_records_nothing(post, repo, claim, named):
    verdict = {"claim": claim.id, "verdict": "right", "reviewer": "ada"}
    change = {"id": claim.id, "correction": {"object": "York"}, "provenance": {"run": "fix"}}
    schema = {"version": "more", "predicates": {}}
    for route, body in {"review": verdict, "supersede": change, "schema": schema}.items():
        first, head = post(route, route, **body), repo.now().commit
        again = post(route, route, **dict(reversed(body.items())))
        assert (again.status_code, again.json()) == (200, first.json())
        assert "idempotent-replayed" in again.headers.keys() - first.headers.keys()
        assert repo.now().commit == head

    reused = post("review", "review", **verdict | {"verdict": "wrong"})
    assert (reused.status_code, reused.json()["code"]) == (422, "key_reused")
    # Each token has keys of its own.
    post("review", "review", named(), **verdict).raise_for_status()
    assert len(review.reviews(repo.now(), claim.id)) == 2
    assert audit(repo.now()).ok


def test_a_retry_that_reaches_another_server_gets_the_first_answer(
    http, team_url, repo, claim, named
):
    verdict = {"claim": claim.id, "verdict": "right"}
    change = {"id": claim.id, "object": "York", "reason": "Moved.", "idempotency_key": "m"}
    call = {"name": "supersede", "arguments": change}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    token, scope, tries = named(), {"graph": repo.graph}, []
    with httpx2.Client(timeout=120, trust_env=False) as other:
        for client, root in ((http, "http://127.0.0.1"), (other, team_url)):
            keyed = token | {"Idempotency-Key": "k"}
            by_rest = client.post(f"{root}/api/review", params=scope, json=verdict, headers=keyed)
            by_mcp = client.post(f"{root}/mcp", params=scope, json=message, headers=token).json()[
                "result"
            ]
            assert (by_rest.status_code, by_mcp["isError"]) == (200, False)
            tries.append((by_rest.json(), by_mcp))
    assert tries[0] == tries[1]
    assert by_rest.headers["idempotent-replayed"] == "true"
    assert len(review.reviews(repo.now(), claim.id)) == 1
    assert [each.object for each in repo.now().history(claim.id)] == ["Leeds", "York"]


def test_a_refused_write_leaves_its_key_unused(post, claim):
    assert post("review", "k", claim="0" * 20, verdict="right", reviewer="ada").status_code == 404
    assert post("review", "k", claim=claim.id, verdict="right", reviewer="ada").status_code == 200
    assert post("review", "k" * 256, claim=claim.id).json()["code"] == "invalid_input"


def test_retries_that_race_all_get_the_one_answer(post, agent, repo, claim):
    def over_rest(_):
        return post("review", "k", claim=claim.id, verdict="right", reviewer="ada").text

    def over_mcp(_):
        given = {"id": claim.id, "object": "York", "reason": "Moved.", "said": "I moved to York."}
        return str(agent("supersede", **given, idempotency_key="m"))

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(over_rest, range(6)))) == 1
        assert len(set(pool.map(over_mcp, range(6)))) == 1
    assert len(review.reviews(repo.now(), claim.id)) == 1
    assert len(list(repo.now().history(claim.id))) == 2


def test_the_commit_itself_uses_up_the_key(repo, claim):
    """As when two servers get the same request, or one dies before it has kept its answer."""
    first, second = (Attempt(repo, "", "k", b"request") for _ in range(2))
    assert first.earlier() is second.earlier() is None
    first.repo.record_many([say("Ada", "knows", "Bo"), say("Ada", "knows", "Cy")], by())
    head = repo.now().commit
    with pytest.raises(AlreadyApplied):
        second.repo.retract(claim.id, by())
    with pytest.raises(AlreadyApplied, match="not kept"):
        second.earlier()
    assert (repo.now().commit, len(list(repo.now().claims()))) == (head, 3)

    first.keep("done")
    assert second.earlier() == "done"


def test_a_kept_answer_goes_with_what_is_erased_and_after_a_day(post, repo, claim, cypher):
    def kept():
        return cypher("MATCH (a:QuothAnswer {graph: $graph}) RETURN a.text AS text")

    ending = {"id": claim.id, "provenance": {"source": "call", "run": "fix"}}
    assert "Leeds" in post("retract", "k", **ending).text
    erase(repo, entity="Ada", agent="dpo", reason="Asked.")
    again = post("retract", "k", **ending)
    assert (again.status_code, again.json()["code"], kept()) == (409, "already_applied", [])

    post("schema", "old", version="old", predicates={})
    cypher("MATCH (a:QuothAnswer {graph: $graph}) SET a.until = timestamp() - 1")
    assert post("schema", "old", version="old", predicates={}).status_code == 409
    post("schema", "new", version="new", predicates={})
    assert ["new" in each["text"] for each in kept()] == [True]


def test_requests_past_the_rate_are_refused_without_asking_the_database(repo, named, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(gate, "time", SimpleNamespace(monotonic=lambda: clock.now))
    busy, calm, unknown = named(), named(), {"Authorization": "Bearer quoth_unknown"}
    app = create_app(repo, token=None, rate=1, proxy="https://quoth.example.com")
    with TestClient(app, "http://quoth.internal") as client:

        def statuses(headers, count):
            return [client.get("/api/nothing", headers=headers).status_code for _ in range(count)]

        assert statuses(unknown, 11) == [401] * 10 + [429]
        assert statuses(busy, 11) == [404] * 10 + [429]
        with monkeypatch.context() as patch:
            patch.delattr(gate.Register, "find")
            refused = client.post("/mcp", headers=busy)
        assert (refused.json()["code"], refused.headers["retry-after"]) == ("rate_limited", "1")
        assert statuses(calm, 1) == [404]
        clock.now += 2
        assert statuses(busy, 3) == [404, 404, 429]

        # Behind the proxy, only its own pages may call.
        for origin, status in {"https://quoth.example.com": 200, "https://a.example": 403}.items():
            assert (
                client.get("/api/status", headers=calm | {"Origin": origin}).status_code == status
            )
