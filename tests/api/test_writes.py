"""Each write in the table stores the same in Python, as sent to a server, and on every surface.

A case makes its write in each way, on copies of one graph.
"""

import json
import re
import secrets
import shlex
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest

import quoth
import quoth_loaders
import surface
from quoth import Correction, Provenance, Run, Schema, Source, beliefs, tokens, usage, views
from quoth.api import OPERATIONS
from quoth.archive.records import records
from quoth.ledger import import_records
from story import OPEN, by, say

# It is also a token's name, which is unique on the server.
AGENT = f"agent-{secrets.token_hex(4)}"

RULES = """// rule: guarding
// yields: fact guards
MATCH (a)-[:holds]->(b) RETURN a.name AS subject, b.name AS object;
"""
CHECKS = "// check: nothing holds lead\nMATCH (a)-[:holds]->({name: 'lead'}) RETURN a.name"
MORE = {"version": "more", "follows": "open", "predicates": {"ceo": {"cardinality": "one"}}}
FILES = {
    "rules.cypher": RULES,
    "checks.cypher": CHECKS,
    "more.json": json.dumps(MORE),
    "names.csv": "name,canonical\nsafe,vault\n",
    "prices.csv": "sku,price\nA-100,4\n",
    "note.txt": "The vault holds tin.",
    "tin_reader.py": "from story import say\n"
    "def read(text, schema):\n"
    "    yield say('vault', 'holds', 'tin', quote='holds tin')\n",
}

WHO = {"agent": AGENT}
WHY = {"agent": AGENT, "reason": "Checked."}
BECAUSE = f"--agent {AGENT} --reason Checked."
RECEIPT = {"source": "memo", "run": "edit", "schema_version": "open", **WHO}
FIX = {"run": "edit", **WHY}
TIN = {"subject": "vault", "predicate": "holds", "object": "tin"}
DETAILS = {"fields": {"confidence": 0.5}, "quote": "holds tin"}
DAYS = {"valid_from": "2024-03-01", "valid_to": "2024-03-31"}
INSTANTS = {"valid_from": "2024-03-01T00:00:00Z", "valid_to": "2024-04-01T00:00:00Z"}
MARCH = datetime(2024, 3, 1, tzinfo=UTC)


def start(repo):
    """What every case starts from. Claims are named, so that cases can refer to them."""
    repo.define(OPEN)
    doc = Source(name="doc", text="The vault holds gold.")
    repo.record(say("vault", "holds", "gold", name="gold", quote="holds gold"), by(doc, "first"))
    repo.record(say("Acme Ltd", "owns", "vault"), by(doc, "second"))
    repo.record(say("acme ltd.", "owns", "vault"), by(doc, "second"))
    beliefs.add_alias(repo, "strongroom", "vault")
    beliefs.prefer(repo, extractors=["careful"], predicate="holds")
    usage.record_use(repo, "audit", claims=["gold"])


@dataclass
class Call:
    """A method of the repository, with its arguments."""

    name: str
    arguments: tuple
    keywords: dict

    def __call__(self, repo):
        return getattr(repo, self.name)(*self.arguments, **self.keywords)


def call(name, /, *arguments, **keywords):
    return Call(name, arguments, keywords)


def write_draft(repo):
    repo.draft("next").retract("gold", by())


def leave_out_and_approve(repo):
    repo.leave_out("next", repo.now().get("gold").id, **WHO)
    repo.approve_draft("next", **WHO)


def read_note(repo):
    from tin_reader import read

    found = quoth_loaders.documents(["note.txt"])
    repo.extract(found, schema_version="open", function=read, **WHO)


def in_one_commit(repo):
    with repo.transaction(Provenance(**RECEIPT)) as transaction:
        transaction.record(say(**TIN))
        transaction.retract("gold")


@dataclass
class Write:
    """In `command`, {graph} stands for the graph's name. `first` prepares the graph."""

    python: Callable
    command: str | None = None
    route: tuple[str, dict] | None = None
    tool: tuple[str, dict] | None = None
    first: Callable = lambda repo: None


WRITES = {
    "schema add": Write(
        call("define", Schema(**MORE)),
        "schema add more.json",
        ("/schema", MORE),
        ("schema_add", MORE),
    ),
    "record": Write(
        call("record", say(**TIN, **DETAILS, **INSTANTS), Provenance(**RECEIPT)),
        "record vault holds tin --set confidence=0.5 --quote 'holds tin' --valid-from 2024-03-01 "
        f"--valid-to 2024-03-31 --source memo --run edit --schema open --agent {AGENT}",
        ("/record", {"statement": TIN | DETAILS | INSTANTS, "provenance": RECEIPT}),
        ("record", TIN | DETAILS | DAYS | {"source": "memo", "schema_version": "open"}),
    ),
    "supersede": Write(
        call("supersede", "gold", Correction(object="tin"), Provenance(**FIX), wrong=True),
        f"supersede gold --object tin --wrong --run edit {BECAUSE}",
        (
            "/supersede",
            {"id": "gold", "correction": {"object": "tin"}, "provenance": FIX, "wrong": True},
        ),
        ("supersede", {"id": "gold", "object": "tin", "reason": "Checked.", "wrong": True}),
    ),
    "retract": Write(
        call("retract", "gold", Provenance(source="memo", **FIX), wrong=True),
        f"retract gold --wrong --source memo --run edit {BECAUSE}",
        ("/retract", {"id": "gold", "provenance": {"source": "memo", **FIX}, "wrong": True}),
        ("retract", {"id": "gold", "source": "memo", "reason": "Checked.", "wrong": True}),
    ),
    "batch": Write(
        in_one_commit,
        route=(
            "/batch",
            {
                "changes": [
                    {"action": "record", "statement": TIN},
                    {"action": "retract", "id": "gold"},
                ],
                "provenance": RECEIPT,
            },
        ),
    ),
    "revert a claim": Write(
        call("revert", "gold", Provenance(**FIX)),
        f"revert gold --run edit {BECAUSE}",
        ("/revert", {"id": "gold", "provenance": FIX}),
    ),
    "revert a run": Write(
        call("revert_run", "second", **WHY),
        f"revert --run second {BECAUSE}",
        ("/revert/run", {"run": "second", **WHY}),
    ),
    "review a claim": Write(
        call("review", "gold", verdict="wrong", reviewer=AGENT, note="No.", any_source=True),
        f"review gold --verdict wrong --reviewer {AGENT} --note No. --any-source",
        (
            "/review",
            {"claim": "gold", "verdict": "wrong", "reviewer": AGENT}
            | {"note": "No.", "any_source": True},
        ),
    ),
    "review a source": Write(
        call("review", source="doc", verdict="right", reviewer=AGENT),
        f"review --source doc --verdict right --reviewer {AGENT}",
        ("/review", {"source": "doc", "verdict": "right", "reviewer": AGENT}),
    ),
    "alias add": Write(
        call("add_alias", "safe", "vault", source="doc", **WHY),
        f"alias add safe vault --source doc {BECAUSE}",
        ("/alias/add", {"name": "safe", "canonical": "vault", "source": "doc", **WHY}),
    ),
    "alias load": Write(
        call("add_aliases", [("safe", "vault")], **WHY), f"alias load names.csv {BECAUSE}"
    ),
    "alias remove": Write(
        call("remove_alias", "strongroom", **WHY),
        f"alias remove strongroom {BECAUSE}",
        ("/alias/remove", {"name": "strongroom", **WHY}),
    ),
    "alias distinguish": Write(
        call("distinguish", "gold", "Gold", **WHY),
        f"alias distinguish gold Gold {BECAUSE}",
        ("/alias/distinguish", {"name": "gold", "other": "Gold", **WHY}),
    ),
    "alias apply": Write(
        call("apply_suggestions", 0.5, **WHY),
        f"alias suggest --apply 0.5 {BECAUSE}",
        ("/alias/apply", {"min_score": 0.5, **WHY}),
    ),
    "prefer": Write(
        call("prefer", sources=["doc", "memo"], predicate="holds", **WHY),
        f"prefer --source doc --source memo --predicate holds {BECAUSE}",
        ("/prefer", {"sources": ["doc", "memo"], "predicate": "holds", **WHY}),
    ),
    "prefer no more": Write(
        call("withdraw_preference", "extractor", "holds", **WHY),
        f"prefer --withdraw extractor --predicate holds {BECAUSE}",
        ("/prefer/withdraw", {"by": "extractor", "predicate": "holds", **WHY}),
    ),
    "usage retrieved": Write(
        call("record_retrieval", "vault", claims=["gold"], engine="grep", work="job", **WHO),
        f"usage retrieved vault gold --engine grep --work job --agent {AGENT}",
        (
            "/usage/retrieved",
            {"query": "vault", "claims": ["gold"], "engine": "grep", "work": "job", **WHO},
        ),
    ),
    "usage used": Write(
        call("record_use", "job", claims=["gold"], sources=["doc"], document="a.md", **WHO),
        f"usage used job gold --source doc --document a.md --agent {AGENT}",
        (
            "/usage/used",
            {"work": "job", "claims": ["gold"], "sources": ["doc"], "document": "a.md", **WHO},
        ),
        ("usage_used", {"work": "job", "claims": ["gold"], "sources": ["doc"], "document": "a.md"}),
    ),
    "usage outcome": Write(
        call("record_outcome", "audit", "partial", note="Slow.", **WHO),
        f"usage outcome audit partial --note Slow. --agent {AGENT}",
        ("/usage/outcome", {"work": "audit", "outcome": "partial", "note": "Slow.", **WHO}),
        ("usage_outcome", {"work": "audit", "outcome": "partial", "note": "Slow."}),
    ),
    "usage withdraw": Write(
        call("withdraw_use", "audit", claims=["gold"], **WHO),
        f"usage withdraw audit gold --agent {AGENT}",
        ("/usage/withdraw", {"work": "audit", "claims": ["gold"], **WHO}),
        ("usage_used", {"work": "audit", "claims": ["gold"], "withdraw": True}),
    ),
    "derive from a text": Write(
        call("derive", Source(name="rules.cypher", text=RULES), run="infer", **WHO),
        route=(
            "/derive",
            {"source": {"name": "rules.cypher", "text": RULES}, "run": "infer", **WHO},
        ),
    ),
    "check --save": Write(
        call("save_checks", "checks.cypher", **WHO), f"check checks.cypher --save --agent {AGENT}"
    ),
    "save checks from a text": Write(
        call("save_checks", Source(name="checks.cypher", text=CHECKS), **WHY),
        route=("/check/save", {"source": {"name": "checks.cypher", "text": CHECKS}, **WHY}),
    ),
    "draft approve": Write(
        call("approve_draft", "next", **WHY),
        f"draft approve next {BECAUSE}",
        ("/draft/approve", {"name": "next", **WHY}),
        first=write_draft,
    ),
    "draft reject": Write(
        call("reject_draft", "next", **WHY),
        f"draft reject next {BECAUSE}",
        ("/draft/reject", {"name": "next", **WHY}),
        first=write_draft,
    ),
    "draft leave-out": Write(
        leave_out_and_approve, first=lambda repo: in_one_commit(repo.draft("next"))
    ),
    "interrupt": Write(
        call("interrupt", "stuck"),
        "trace stuck --interrupt",
        first=call("record_many", [Run(id="stuck", started_at=MARCH)]),
    ),
    "derive": Write(
        call("derive", "rules.cypher", run="infer", **WHO),
        f"derive rules.cypher --run infer --agent {AGENT}",
    ),
    "load": Write(
        call("load", "prices.csv", key="sku", **WHO),
        f"load prices.csv --key sku --agent {AGENT}",
    ),
    "extract": Write(
        read_note,
        f"extract note.txt --schema open --with tin_reader:read --agent {AGENT}",
    ),
    "erase": Write(
        call("erase", entity="Acme Ltd", block=True, **WHY),
        f"erase --entity 'Acme Ltd' --block --yes {BECAUSE}",
    ),
    "view create": Write(
        call("create_view", "march", as_of=2, valid_at=MARCH),
        "view create march --as-of 2 --valid-at 2024-03-01",
    ),
    "view sync": Write(
        call("sync_view", "live"),
        "view sync live",
        first=lambda repo: (views.create_view(repo, "live"), repo.record(say(**TIN), by())),
    ),
    "view drop": Write(
        call("drop_view", "live"), "view drop live", first=call("create_view", "live")
    ),
    "token create": Write(
        lambda repo: tokens.create_token(repo, repo.graph, role="review", **WHO),
        "token create {graph} --role review --expires never",
    ),
    "token revoke": Write(
        lambda repo: tokens.revoke_token(repo, repo.graph, **WHO),
        "token revoke {graph}",
        first=lambda repo: tokens.create_token(repo, repo.graph),
    ),
}


def test_every_write_has_a_case(http):
    cases = WRITES.values()
    called = {case.python.name for case in cases if isinstance(case.python, Call)}
    writes = {name for name, operation in OPERATIONS.items() if operation.writes}
    assert writes == called | {"extract", "list_views", "leave_out"}

    paths = http.get("/api/openapi.json").json()["paths"]
    posts = {path: each.get("post") for path, each in paths.items()}
    writing = {path for path, post in posts.items() if post and post.get("x-role") != "read"}
    # Leaving out changes only a draft: see tests/server/test_drafts.py.
    assert writing - {"/draft/leave-out"} == {case.route[0] for case in cases if case.route}

    writing = {name for name, tool in surface.tools().items() if tool.role != "read"}
    assert writing == {case.tool[0] for case in cases if case.tool}


@pytest.fixture(scope="module")
def original(new_graph):
    """The commits that every case starts from, and the ids and names that they hold."""
    start(repo := new_graph())
    commits = list(records(repo.now()))
    return SimpleNamespace(commits=commits, known=repr(commits) + AGENT)


@pytest.fixture(scope="module")
def post(http, connection):
    """Posts to the server. A tool cannot name its agent, so it is called with the agent's token."""
    named = tokens.create_token(connection, AGENT, role="write", graphs=["test-*"]).token

    def post(repo, path, body):
        headers = {"Authorization": f"Bearer {named}"} if path == "/mcp" else {}
        response = http.post(path, params={"graph": repo.graph}, json=body, headers=headers)
        assert response.status_code == 200, response.text
        return response.json()

    yield post
    tokens.revoke_token(connection, AGENT)


_RANDOM = re.compile(r"\b[0-9a-f]{16,20}\b|(?<=[a-z]-)([0-9a-f]{12}|\d{8}-\d{6}-[0-9a-f]{6})\b")
_ABOUT_RUNS = ("quoth/run/1", "quoth/host/1", "quoth/authority/1")
_ABOUT_SENDING = ("quoth/host/1", "quoth/idempotency/1")
_VARYING = {"commit", "ended_commit", "recorded_at", "ended_at", "created_at", "revoked_at"}
_VARYING |= {"at", "label", "source_uri", "uri", "first", "last", "token", "revision"}


def contents(repo, case):
    """All that a graph holds. Tokens and named views are read only for the cases about them."""
    now = repo.now()
    found = [*now.claims(kind=get_args(quoth.Kind), status=None), *now.schemas()]
    if case.startswith("token"):
        found += [token for token in tokens.list_tokens(repo) if token.name == repo.graph]
    return repo.graph, found, views.list_views(repo) if case.startswith("view") else []


def steadied(contents, known, *, runs, sent):
    """A graph's contents without times, and with what was named at random numbered instead.

    Ids that are `known` stay. Without `runs`, it leaves out which run did what. With `sent`,
    it leaves out the marks of a client's requests, and the processes that only local runs record.
    """
    graph, found, named_views = contents
    left_out = _VARYING if runs else _VARYING | {"run"}
    unwanted = _ABOUT_RUNS[runs:] + _ABOUT_SENDING * sent
    found = [
        each
        for each in (*found, *named_views)
        if not (isinstance(each, quoth.Claim) and each.provenance.schema_version in unwanted)
    ]
    text = json.dumps([each.model_dump(mode="json") for each in found]).replace(graph, "graph")
    numbers = {}

    def numbered(match):
        return match[0] if match[0] in known else f"#{numbers.setdefault(match[0], len(numbers))}"

    def steady(pairs):
        kept = {key: value for key, value in pairs if key not in left_out}
        # A receipt's id holds its commit, and a tool spends one on starting its run.
        return kept | {"id": None} if "source_id" in kept else kept

    items = (json.dumps(each) for each in json.loads(text, object_pairs_hook=steady))
    lines = {_RANDOM.sub(numbered, item) for item in items}
    return lines | {f"{view.name} shows commit {view.commit}" for view in named_views}


@pytest.mark.parametrize("name", WRITES)
def test_a_write_stores_the_same_on_every_surface(
    name, original, new_graph, cli, post, remotely, as_a_client, tmp_path, monkeypatch
):
    case, is_offered = WRITES[name], not name.startswith(("erase", "view", "token"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    for file, text in FILES.items():
        Path(file).write_text(text)

    def copy():
        repo = new_graph()
        import_records(repo, ((commit, 0) for commit in original.commits), lambda _: None)
        case.first(repo)
        return repo

    def assert_same(repo, *, runs=True, sent=False):
        found, wanted = (
            steadied(each, original.known, runs=runs, sent=sent)
            for each in (contents(repo, name), expected)
        )
        differing = [*(f"+ {x}" for x in found - wanted), *(f"- {x}" for x in wanted - found)]
        assert not differing, "\n".join(differing)

    def command(repo, status=0):
        with monkeypatch.context() as environment:
            environment.setenv("QUOTH_GRAPH", repo.graph)
            if AGENT not in case.command:
                environment.setenv("QUOTH_AGENT", AGENT)
            return cli(*shlex.split(case.command.format(graph=repo.graph)), status=status)

    before = contents(python := copy(), name)
    case.python(python)
    expected = contents(python, name)
    assert expected != before

    if is_offered:
        case.python(remotely(repo := copy()))
        assert_same(repo, sent=True)
    else:
        with pytest.raises(quoth.NeedsDatabase):
            case.python(remotely(python))
        with as_a_client():
            assert "needs the database's password" in command(python, status=1).stderr
    if case.command:
        with as_a_client() if is_offered else nullcontext():
            command(repo := copy())
        assert_same(repo, sent=is_offered)
    if case.route:
        path, body = case.route
        post(repo := copy(), f"/api{path}", body)
        assert_same(repo)
    if case.tool:
        called = dict(zip(("name", "arguments"), case.tool, strict=True))
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": called}
        result = post(repo := copy(), "/mcp", message)["result"]
        assert not result["isError"], result
        assert_same(repo, runs=False)


def test_listing_views_needs_the_database(repo, remotely):
    with pytest.raises(quoth.NeedsDatabase):
        remotely(repo).list_views()


def test_every_command_that_names_its_agent_falls_back_on_the_environment():
    commands = dict(surface.commands())
    variables = {
        (name, parameter.envvar)
        for case in WRITES.values()
        for name, command in commands.items()
        if f"quoth {case.command} ".startswith(f"{name} ")
        for parameter in command.params
        if {"--agent", "--reviewer"} & set(parameter.opts)
    }
    # The --agent of `trace` filters its list.
    assert {name for name, variable in variables if variable != "QUOTH_AGENT"} == {"quoth trace"}
