"""The REST API reads and writes what the library does."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from manual import DOCS
from quoth import Source, usage
from story import CAUSE, FIRST, OPEN, SECOND, V1, V2, by, say, tell, triples


def sent(model):
    return model.model_dump(mode="json", exclude_defaults=True)


def test_the_story_plays_over_rest(api):
    api.post("schema", **sent(V1))
    api.post("schema", **sent(V2))
    first = api.post("record", statement=sent(CAUSE), provenance=sent(FIRST))
    v1, better = first["result"], sent(CAUSE.with_fields(confidence=0.9))
    v2 = api.post("supersede", id=v1["id"], statement=better, provenance=sent(SECOND))["result"]

    then = api.get("claims", subject="checkout-api", as_of=first["commit"])
    assert (then["commit"], then["items"]) == (3, [v1])
    assert api.get("claims", subject="checkout-api")["items"] == [v2]
    versions = api.get("history", id=v1["id"][:10])["items"]
    assert [(c["status"], c["fields"], c["provenance"]["run"]) for c in versions] == [
        ("superseded", {}, "extraction-014"),
        ("active", {"confidence": 0.9}, "extraction-029"),
    ]
    (change,) = api.get("diff", since=v1["recorded_at"])["items"]
    assert (change["before"]["id"], change["after"]["id"]) == (v1["id"], v2["id"])

    (restored,) = api.post("revert", id=v2["id"], provenance={"run": "undo"})["result"]
    assert (restored["restores"], restored["fields"]) == (v1["id"], {})
    assert [each["newer_schema"] for each in api.get("stale")["items"]] == ["v2"]
    api.post("retract", id=restored["id"], provenance={"source": "PM-2117", "run": "check"})
    assert api.get("claims")["items"] == []


def test_losers_of_a_race_are_told_the_winner(api, repo):
    repo.define(OPEN)
    old = repo.record(say("a", "value", 0), by())

    def race(number):
        body = {"id": old.id, "statement": sent(say("a", "value", number))}
        return api.client.post(
            "supersede", params={"graph": repo.graph}, json=body | {"provenance": sent(by())}
        )

    with ThreadPoolExecutor(4) as pool:
        won, *lost = sorted(pool.map(race, range(1, 5)), key=lambda each: each.status_code)
    assert [(r.status_code, r.json()["code"], r.json()["successor_id"]) for r in lost] == [
        (409, "already_superseded", won.json()["result"]["id"])
    ] * 3


def test_a_batch_is_one_commit_or_none(api, repo):
    repo.define(OPEN)
    old = repo.record(say("a", "likes", "b"), by())
    changes = [
        {"action": "record", "statement": sent(say("a", "likes", "c"))},
        {"action": "retract", "id": old.id},
    ]
    bad = [*changes, {"action": "retract", "id": "no-such-claim"}]
    api.post("batch", 404, changes=bad, provenance=sent(by()))
    api.post("batch", 422, changes=changes * 501, provenance=sent(by()))
    assert repo.now().commit == 2

    assert api.post("batch", changes=changes, provenance=sent(by()))["commit"] == 3
    assert triples(repo.now()) == [("a", "likes", "c")]


LISTS = [
    ("claims", {}, 5),
    ("claims", {"status": "all", "subject": "hub"}, 10),
    ("entity/claims", {"name": "hub"}, 5),
    ("log", {}, 7),
    ("runs", {}, 6),
    ("sources", {}, 5),
    ("diff", {"since": 0}, 5),
    ("diff/run", {"run": "first"}, 5),
]


def test_pages_stay_at_their_commit_while_the_graph_changes(api, repo):
    repo.define(OPEN)
    with repo.transaction() as transaction:
        for n in range(5):
            transaction.record(say("hub", "cell", "old"), by(f"doc-{n}", "first"))
    for n in range(5):
        repo.record(say("hub", "cell", n), by(f"doc-{n}", f"run-{n}"))
    begun = [
        (api.get(route, **filters)["items"], api.get(route, limit=2, **filters))
        for route, filters, _ in LISTS
    ]
    repo.record(say("hub", "cell", 10), by("doc-4", "later"))
    repo.record(say("hub", "cell", 0), by("a-first-source", "first"))

    for (route, filters, length), (whole, page) in zip(LISTS, begun, strict=True):
        seen = page["items"]
        while page["next"]:
            page = api.get(route, limit=2, cursor=page["next"], **filters)
            assert page["commit"] == 7
            seen += page["items"]
        assert (len(whole), seen) == (length, whole), route


def test_a_cursor_serves_only_its_own_list(api, repo):
    tell(repo)
    cursor = api.get("claims", status="all", limit=1)["next"]
    assert "another list" in api.get("claims", 422, cursor=cursor)["message"]
    assert "not a cursor" in api.get("claims", 422, cursor="é!")["message"]


def test_names_may_hold_anything(api, repo):
    name = "../a/b?c=d&e#f %2F <b>+中"
    repo.define(OPEN)
    claim = repo.record(say(name, "value", 1), by(Source(name=name, text="# Title"), name))
    assert api.get("entity", name=name)["result"]["properties"][0]["id"] == claim.id
    assert api.get("entity/history", name=name)["items"][0]["periods"][0]["object"] == 1
    assert api.get("source", name=name)["result"]["text"] == "# Title"
    assert [step["id"] for step in api.get("trace", run=name)["items"]] == [name]
    assert len(api.get("claims", value="1")["items"]) == 1
    assert api.get("claims", object="1")["items"] == []


def test_a_reviewer_can_follow_a_claim_to_its_source_and_its_influence(api, repo):
    repo.define(OPEN)
    base = repo.record(say("cert", "cell", "expired"), by("log"))
    repo.record(say("cert", "cell", "valid"), by("wiki"))
    derived = repo.record(say("api", "value", "down", rule="r", derived_from=[base.id]), by())

    why = api.get("why", id=derived.id)["result"]
    assert [(e["claim"], e["input"], e["rule"]) for e in why["edges"]] == [
        (derived.id, base.id, "r")
    ]
    assert [each["subject"] for each in api.get("conflicts")["items"]] == ["cert"]
    api.post("review", claim=base.id, verdict="wrong", reviewer="qa")
    assert [each["verdict"] for each in api.get("review", claim=base.id)["items"]] == ["wrong"]
    assert api.get("blame", id=derived.id)["result"]["culprit"]["claim"]["id"] == base.id

    hits = api.get("search", text="down", work="org/repo#14")["result"]["hits"]
    assert [hit["id"] for hit in hits] == [derived.id]
    api.get("search", text="valid", record=False)
    api.post("usage/retrieved", query="cert", claims=[base.id], engine="grep")
    api.post("usage/used", work="org/repo#14", claims=[derived.id])
    api.post("usage/outcome", work="org/repo#14", outcome="success")
    usage.flush(repo)
    assert api.get("usage")["result"]["funnel"] == {"retrieved": 2, "used": 1, "helped": 1}
    (use,) = api.get("usage/lineage", work="org/repo#14")["result"]["uses"]
    assert (use["entry"]["id"], use["outcome"]) == (derived.id, "success")
    assert api.get("impact", source="log")["result"]["uses"] == [use]


def test_a_run_can_be_reverted(api, repo):
    tell(repo)
    assert api.post("revert/run", run="extraction-029")["result"]["restored"] == 1
    assert [claim.fields for claim in repo.now().claims()] == [{}]


def test_the_audit_finds_an_edit(api, repo, cypher):
    v1, _ = tell(repo)
    assert api.get("audit")["result"]["ok"]
    cypher("MATCH (c:Claim {graph: $graph, id: $id}) SET c.object = 'DNS'", id=v1.id)
    found = api.get("audit")["result"]
    assert not found["ok"]
    assert v1.id in [finding["claim"] for finding in found["findings"]]


def test_status_says_what_is_served(api, read_only, repo):
    tell(repo)
    status = api.get("status", as_of=2)
    assert (status["graph"], status["commit"]) == (repo.graph, 2)
    assert (status["result"]["last_commit"], status["result"]["head"][:2]) == (4, "4-")
    assert repo.graph in [graph["name"] for graph in status["result"]["graphs"]]
    assert not status["result"]["read_only"]
    assert read_only.get("status")["result"]["read_only"]


def test_refusals_carry_their_codes(api, repo):
    _, v2 = tell(repo)
    wrong = sent(CAUSE.with_fields(confidence=2))
    refusals = [
        api.get("show", 404, id="nothing"),
        api.get("claims", 404, as_of=99),
        api.get("claims", 404, graph=repo.graph + "-typo"),
        api.get("claims", 422, as_of="yesterday"),
        api.get("claims", 422, asof=1),
        api.get("claims", 422, predicate=["caused-by", "owner"]),
        api.get("claims", 422, limit=1001),
        api.get("record", 405),
        api.post("erase", 404, id=v2.id),
        api.post("record", 422, statement=sent(CAUSE)),
        api.post("record", 422, statement=wrong, provenance=sent(SECOND)),
        api.post("schema", 409, version="v1", predicates={"other": {}}),
    ]
    assert [each["code"] for each in refusals] == [
        *["not_found"] * 3,
        *["invalid_input"] * 4,
        *["method_not_allowed", "not_found", "missing_receipt", "schema_violation"],
        "edit_in_place",
    ]
    assert repo.now().commit == 4
    assert len(api.get("claims", status=["active", "superseded"])["items"]) == 2


def test_the_inbox_calls_misleading_what_search_does(api, repo):
    def work(claim, outcome, times):
        for n in range(times):
            usage.record_use(repo, f"{claim.id}-{n}", claims=[claim.id])
            usage.record_outcome(repo, f"{claim.id}-{n}", outcome)

    def flagged():
        hits = api.get("search", text="cache", record=False)["result"]["hits"]
        items = api.get("inbox", queue="misleading")["items"]
        assert [item["claim"]["id"] for item in items] == [h["id"] for h in hits if h["misleading"]]
        return [item["tally"]["standing"]["uses"] for item in items]

    repo.define(OPEN)
    first = repo.record(say("cache", "fixed-by", "restart"), by())
    work(first, "failure", 5)
    surer = repo.supersede(first.id, first.with_fields(confidence=0.9), by())
    assert flagged() == [5]
    corrected = repo.supersede(surer.id, say("cache", "fixed-by", "flush"), by())
    work(corrected, "success", 1)
    assert flagged() == []


def test_the_manuals_examples_run(api):
    examples = re.findall(r"^    POST /api/(\S+) (.*)$", (DOCS / "rest.md").read_text(), re.M)
    schema, claim = (json.loads(body) for _, body in examples)
    api.post("schema", **schema)
    other = claim | {"statement": claim["statement"] | {"object": "full disk"}}
    answers = [api.post("record", **body) for body in (claim, claim, other)]
    old, new = (each["result"] for each in answers[1:])
    answers.append(api.post("retract", id=new["id"], provenance=claim["provenance"]))
    outcomes = [each["outcome"] for each in answers]
    assert outcomes == ["created", "unchanged", "superseded", "retracted"]
    assert (answers[0]["commit"], new["supersedes"]) == (2, [old["id"]])
