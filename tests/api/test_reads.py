"""Each read in the table gives the same in Python, as sent to a server, and on every surface."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

import pytest
from pydantic_core import to_jsonable_python

from quoth import InvalidInput, Provenance, Schema, Source, api
from quoth.api import wire
from quoth_cli import demo_data
from story import say

READS = {name: operation for name, operation in api.OPERATIONS.items() if operation.reads}
DAY = datetime(2025, 6, 1, tzinfo=UTC)
CYPHER = "MATCH p = (a)-[r:`owned-by`]->(b) RETURN p, r, a, date('2024') AS day ORDER BY a.name"


def itself(result):
    return result


def claim_ids(text):
    return set(re.findall(r'"(?:id|claim)": "([0-9a-f]{20})"', text))


@dataclass
class Read:
    """The keyword arguments of a method, and the same call as a command and as a tool.

    `printed` turns the result's JSON into what the command prints. `request` replaces arguments
    that the route spells otherwise.
    """

    arguments: dict = field(default_factory=dict)
    command: str | None = None
    printed: object = itself
    tool: str | None = None
    request: dict = field(default_factory=dict)


API = {"name": "checkout-api"}
CASES = {
    "query": Read(
        {"cypher": CYPHER, "why": True, "valid_at": DAY},
        f"query {shlex.quote(CYPHER)} --why --valid-at 2025-06-01",
    ),
    "describe": Read({"valid_at": "any"}, "query --valid-at any"),
    "check": Read(),
    "context": Read(
        {"question": "Who owns checkout-api?", "budget": 500},
        "context Who owns checkout-api? --budget 500 --no-record",
        request={"record": False},
    ),
    "search": Read(
        {"text": "certificate", "limit": 3, "kind": ["fact"]},
        "search certificate --limit 3 --kind fact --no-record",
        lambda found: found["hits"],
        request={"record": False},
    ),
    "beliefs": Read({"object": 6}, "beliefs --object 6", request={"object": None, "value": 6}),
    "incoming": Read({"name": "payments team"}),
    "assess": Read({"id": "typed"}),
    "judged_wrong": Read(),
    "misfits": Read({"untyped": True}, "schema check --untyped"),
    "conflicts": Read({"open": True}, "conflicts --open"),
    "aliases": Read({}, "alias list"),
    "suggest_aliases": Read({"min_score": 0.9}, "alias suggest --min-score 0.9"),
    "canonical": Read({"name": "Checkout API"}),
    "spellings": Read(API),
    "distinctions": Read(),
    "preferences": Read({}, "prefer"),
    "get": Read({"id": "typed"}, "show typed", tool="show"),
    "claims": Read(
        {"subject": "checkout-api", "status": None, "valid_at": DAY},
        "claims --subject checkout-api --status all --valid-at 2025-06-01",
    ),
    "history": Read({"id": "typed"}, "history typed", tool="history"),
    "diff": Read({"since": 9}, "diff 9"),
    "schemas": Read({}, "schema list"),
    "entity": Read(API | {"limit": 2}),
    "entity_claims": Read(API | {"role": "property"}),
    "entity_history": Read(API, "entity checkout-api --history"),
    "paths": Read(
        {
            "start": "storefront",
            "end": "payments team",
            "budget": 500,
            "predicate": ["depends-on", "owned-by"],
        },
        "paths storefront 'payments team' --budget 500 --predicate depends-on --predicate owned-by",
        lambda found: found["paths"],
    ),
    "sources": Read({"versions": 1}),
    "source": Read({"name": "PM-2117"}),
    "log": Read({}, "log"),
    "totals": Read(),
    "reviews": Read({"claim": "typed"}),
    "last_confirmed": Read({"id": "typed"}),
    "stale": Read(
        {"kind": ["atom"], "unchecked_since": datetime(9000, 1, 1, tzinfo=UTC)},
        "stale --kind atom --unchecked-since 9000",
        lambda found: [each.pop("claim") | each for each in found],
    ),
    "audit": Read({"source": "PM-2117"}, "audit --source PM-2117"),
    "head_token": Read(),
    "why": Read({"id": "done"}, "why done", tool="why"),
    "impact": Read({"claim": "typed"}, "impact typed", tool="impact"),
    "blame": Read({"id": "concluded"}, "blame concluded"),
    "attempts": Read({"intent": "wanted"}),
    "list_runs": Read({}, "trace"),
    "get_run": Read({"run": "renewal-88"}, "trace renewal-88 --record"),
    "run_tree": Read({"run": "renewal-88", "depth": 1}, "trace renewal-88 --depth 1"),
    "run_changes": Read({"run": "renewal-88"}, "diff --run renewal-88"),
    "climb": Read({"id": "concluded"}, "trace concluded"),
    "attribution": Read({}, "trace --agents"),
    "compare_runs": Read(
        {"left": "catalogue-sync-1", "right": "extraction-021"},
        "diff --run catalogue-sync-1 --run extraction-021",
    ),
    "compare_sources": Read(
        {"left": "services.csv", "right": "on-call wiki", "kind": ["fact"]},
        "diff --source services.csv --source 'on-call wiki'",
    ),
    "usage_summary": Read({}, "usage show"),
    "lineage": Read({"work": "INC-2140"}, "usage show --work INC-2140"),
    "standings": Read({"ids": []}),
    "never_consulted": Read({}, "usage show --list never-consulted"),
}
ADDED_BY_COMMANDS = {"reviews", "last_confirmed", "believed", "assessment", "head", "findings"}


@pytest.fixture(scope="module")
def repo(new_graph):
    """The demo, and what it lacks to give each read something to find."""
    repo = new_graph()
    demo_data.read_again(repo, cause := demo_data.fill(repo))
    repo.define(Schema(version="types", predicates={"*": {"subject_types": "Team", "object": {}}}))
    mine = Provenance(source=Source(name="list", digest="1"), run="more", schema_version="types")
    first = repo.record(say("web", "size", 1), mine)
    repo.supersede(first.id, typed := say("web", "size", 2, name="typed"), mine)
    repo.record_many([typed], mine.model_copy(update={"run": "again"}), complete=True)
    for name, kind, input in [
        ("concluded", "fact", "typed"),
        ("wanted", "intent", "concluded"),
        ("done", "effect", "wanted"),
    ]:
        repo.record(say(name, "is", name=name, kind=kind, rule="r", derived_from=[input]), mine)
    repo.review("typed", verdict="right", reviewer="on-call")
    repo.distinguish("web", "Web")
    repo.prefer(sources=["list"], predicate="size")
    repo.save_checks(Source(name="checks", text=f"// check: nobody owns anything\n{CYPHER}"))
    CASES["standings"].arguments["ids"] = [cause.id]
    return repo


@pytest.fixture(scope="module")
def results(repo):
    """What each read gives in Python. A draft is opened afterwards, which must change none."""
    snapshot, draft = api.pin(repo), repo.draft("next")
    found = {name: called(READS[name], snapshot, CASES[name].arguments) for name in READS}
    text = Source(name="list", text="The checkout-api is owned by zebra.")
    with draft.transaction(Provenance(run="drafting", agent="bot")) as transaction:
        for claim in snapshot.claims(subject="checkout-api"):
            transaction.retract(claim.id, wrong=True)
        transaction.record(
            say("checkout-api", "owned-by", "zebra", quote="zebra"),
            Provenance(source=text, schema_version="types"),
        )
    return found


def called(operation, snapshot, arguments):
    result = operation.function(snapshot, **arguments)
    return list(result) if isinstance(result, Iterator) else result


def sent(value):
    return json.loads(json.dumps(value, allow_nan=False))


def requested(http, graph, operation, case, size):
    """What a route gives. A list is read `size` items at a time."""
    given = to_jsonable_python({k: "all" if v is None else v for k, v in case.arguments.items()})
    given = {name: value for name, value in (given | case.request).items() if value is not None}
    path, scope = f"/api{operation.route}", {"graph": graph}
    if operation.name in ("query", "check"):
        return http.post(path, params=scope, json=given).json()["result"]
    if not operation.paging:
        return http.get(path, params=given | scope).json()["result"]
    items, given = [], given | scope | {"limit": size}
    while True:
        page = http.get(path, params=given).json()
        items += page["items"]
        if page["next"] is None:
            return items
        given["cursor"] = page["next"]


def without(names, rows):
    return [{key: value for key, value in row.items() if key not in names} for row in rows]


def test_every_read_has_a_case():
    assert CASES.keys() == READS.keys()


@pytest.mark.parametrize("name", READS)
def test_a_read_gives_the_same_on_every_surface(
    name, repo, results, http, cli, remotely, as_a_client
):
    operation, case, expected = READS[name], CASES[name], results[name]
    assert expected
    assert called(operation, api.pin(remotely(repo)), case.arguments) == expected

    plain = to_jsonable_python(list(expected.lines()) if name == "query" else expected)
    if operation.route:
        found = requested(http, repo.graph, operation, case, size=len(plain) // 3 + 1)
        if name == "query":
            shown = ("row", "claims", "complete", "disputed")
            rows = [[row[part] for part in shown] for row in found["rows"]]
            assert rows == [[row[part] for part in shown] for row in plain]
        else:
            assert found == plain
    if case.tool:
        call = {"name": case.tool, "arguments": case.arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        told = http.post("/mcp", params={"graph": repo.graph}, json=message).json()["result"]
        assert claim_ids(json.dumps(told["structuredContent"])) == claim_ids(json.dumps(plain))
    if case.command:
        printed = case.printed(plain)
        with as_a_client():
            rows = cli(*shlex.split(case.command), "--json").rows
        printed = printed if isinstance(printed, list) else [printed]
        assert without(ADDED_BY_COMMANDS, rows) == without(ADDED_BY_COMMANDS, printed)


def test_a_client_reads_through_a_draft_and_reviews_it_alike(repo, results, remotely):
    through = {name: CASES[name].arguments for name in READS if READS[name].drafts}
    named = {"name": "next"}
    looks = {"list_drafts": {}, "get_draft": named, "show_draft": named, "draft_changes": named}
    assert looks.keys() == {name for name, it in api.OPERATIONS.items() if it.on_repository}

    def everything(repo):
        snapshot = api.pin(repo, draft="next")
        found = {name: called(READS[name], snapshot, through[name]) for name in through}
        return found | {name: getattr(repo, name)(**looks[name]) for name in looks}

    local = everything(repo)
    assert everything(remotely(repo)) == local
    assert all(local[name] != results[name] for name in ("query", "entity", "context"))


def test_the_values_of_a_question_are_sent_as_they_are():
    params = {"day": date(2024, 5, 1), "at": DAY, "map": {"date": [1, 1.0, float("inf"), None]}}
    arguments = sent(wire.dump_arguments(READS["query"], "RETURN 1", params, progress=print))
    assert repr(wire.load_arguments(READS["query"], arguments)["params"]) == repr(params)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("derive", {"rules": "rules.cypher"}),
        ("check", {"checks": "checks.cypher"}),
        ("query", {"cypher": "RETURN 1", "confined": False}),
        ("get", {}),
        ("get", {"id": 5}),
        ("get", {"id": {"no such type": 1}}),
    ],
)
def test_what_a_client_may_not_send_is_refused(name, arguments):
    with pytest.raises(InvalidInput):
        wire.load_arguments(api.OPERATIONS[name], arguments)


def test_no_route_takes_the_name_of_a_file(http):
    assert '"format": "path"' not in json.dumps(http.get("/api/openapi.json").json())
    takes_files = {
        name
        for name, operation in api.OPERATIONS.items()
        for parameter in operation.parameters.values()
        if operation.role and re.search(r"PathLike|pathlib", str(parameter.type))
    }
    # Their routes take a source with the text in place of that parameter.
    assert takes_files == {"check", "derive", "save_checks"}
