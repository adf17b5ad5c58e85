"""A client writes only within its token's role and graphs, in its name, and no system claims."""

import json
import secrets
from contextlib import ExitStack
from datetime import UTC, datetime

import httpx2
import pytest

import quoth
import quoth.search
import quoth.usage
from quoth import Provenance, Run, Source, tokens
from quoth.api.remote import messages
from quoth.api.remote.dispatch import server_of
from quoth.api.remote.notes import SentNote
from quoth.api.remote.supporting import CALLS
from quoth.graphs import list_graphs, open_graph
from quoth.ledger import Load, load, writer_of
from quoth.previews import preview
from story import OPEN, by, say

DRAFTABLE = {"record", "supersede", "retract", "derive", "write_changes", "write_runs", "load_rows"}
DECISIONS = {
    *("review", "add_alias", "add_aliases", "remove_alias", "apply_suggestions", "distinguish"),
    *("prefer", "withdraw_preference", "save_checks", "approve_draft", "reject_draft", "leave_out"),
}
OTHER_WRITES = {
    *("define", "revert", "revert_run", "interrupt"),
    *("record_retrieval", "record_use", "withdraw_use", "record_outcome"),
}
WRITES = DRAFTABLE | DECISIONS | OTHER_WRITES

RULE = "// rule: r\n// yields: fact needs\nMATCH (a)-[:calls]->() RETURN a.name AS subject"


@pytest.fixture
def token(repo):
    """Makes a token with a role, for the test's graph."""
    repo.define(OPEN)
    with ExitStack() as stack:

        def make(role):
            made = tokens.create_token(repo, f"{role}-{secrets.token_hex(4)}", role=role)
            stack.callback(tokens.revoke_token, repo, made.name)
            return made

        yield make


def forbidden(url, token, names, **scope):
    """Those calls that are forbidden. The others get as far as having an unknown part refused."""
    headers = {"Authorization": f"Bearer {token.token}", "Idempotency-Key": "unused"}
    headers[messages.VERSION_HEADER] = messages.own_version()
    with httpx2.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as http:
        replies = {it: http.post(f"/remote/{it}", params=scope, json={"x": 1}) for it in names}
    codes = {it: json.loads(replies[it].text.splitlines()[-1])["error"]["code"] for it in names}
    assert set(codes.values()) <= {"forbidden", "invalid_input"}
    return {name for name in names if codes[name] == "forbidden"}


@pytest.mark.parametrize(
    ("role", "in_the_graph", "in_a_draft"),
    [
        ("read", set(), set()),
        ("draft", set(), DRAFTABLE),
        ("review", DECISIONS, DECISIONS | DRAFTABLE),
    ],
)
def test_a_role_makes_its_own_writes_and_no_others(role, in_the_graph, in_a_draft, token, team_url):
    assert {name for name in CALLS if CALLS[name].writes} == WRITES
    mine = token(role)
    assert forbidden(team_url, mine, WRITES) == WRITES - in_the_graph
    assert forbidden(team_url, mine, WRITES, draft="next") == WRITES - in_a_draft


def test_no_call_reaches_another_graph(repo, token, team_url, new_graph, remotely):
    mine, other, names = token("write"), new_graph(), {"pin", *CALLS}
    assert forbidden(team_url, mine, names, graph=other.graph) == names
    with quoth.connect(team_url, token=mine.token) as client:
        assert [graph.name for graph in list_graphs(client)] == [client.graph] == [repo.graph]
        for reach in (
            lambda: open_graph(client, "quoth.tokens").now(),
            lambda: client.now().diff(remotely(other).now()),
        ):
            with pytest.raises(quoth.QuothError, match="does not open that graph"):
                reach()


def test_the_role_draft_leaves_the_graph_as_it_was_until_it_is_revoked(repo, token, team_url):
    claim, mine = repo.record(say("web", "calls", "api"), by()), token("draft")
    with quoth.connect(team_url, token=mine.token) as client:
        draft = client.draft("next")
        assert client.now().search("api").hits and quoth.search.search(client, "api").hits
        assert quoth.usage.flush(client)
        draft.retract(claim.id, by())
        with (
            pytest.raises(quoth.InvalidInput, match="graph itself"),
            draft.transaction() as changes,
        ):
            changes.define(quoth.Schema(version="mine", predicates={}))
        with pytest.raises(quoth.InvalidInput, match="--at"):
            draft.record(say("web", "calls", "db"), by(), at=datetime.now(UTC))
        # The refusal comes while the rows are still on their way.
        with pytest.raises(quoth.QuothError, match="only into a draft"):
            client.record_many((say(f"s{n}", "is", "x" * 5_000) for n in range(2_000)), by())
        tokens.revoke_token(repo, mine.name)
        with pytest.raises(quoth.Unavailable, match="revoked"):
            client.now()
    assert repo.now().commit == claim.commit
    assert repo.get_draft("next").writers == (mine.name,)


def test_every_receipt_and_run_has_the_tokens_name(repo, token, team_url, tmp_path):
    (table := tmp_path / "sizes.csv").write_text("name,size\nweb,3\n")
    mine, start, other = token("write"), repo.now().commit, {"agent": "mallory"}
    receipt = Provenance(source="memo", schema_version="open", **other)
    with quoth.connect(team_url, token=mine.token) as client, client.run(**other) as run:
        claim = client.record(say("web", "calls", "api"), receipt)
        run.consulted(claim)
        traced = Run(id="traced", started_at=datetime.now(UTC), **other)
        client.record_many([traced, say("web", "calls", "db")], receipt)
        client.load(table, key="name", **other)
        client.derive(Source(name="rules", text=RULE), **other)
        client.review(claim.id, verdict="right", reviewer="mallory")
        with client.transaction(receipt) as transaction:
            transaction.retract(claim.id, wrong=True)
    now = repo.now()
    claims = [*now.claims(kind=None, status=None), *now.claims(kind="system", status=None)]
    assert {each.provenance.agent for each in claims if each.commit > start} == {mine.name}
    assert "mallory" not in json.dumps([each.model_dump(mode="json") for each in claims])
    assert now.audit().ok


@pytest.mark.parametrize(
    ("version", "predicate", "subject", "fields"),
    [
        ("quoth/authority/1", "authorised-by", "mine", {}),
        ("quoth/review/2", "review", "mine", {}),
        ("quoth/check/1", "checks", "mine", {}),
        ("quoth/draft/1", "approved", "mine", {}),
        ("quoth/load/1", "loaded", "mine", {}),
        ("quoth/step/1", "consulted", "another run", {}),
        ("quoth/load/1", "confirmed", "mine", {"first": 0, "last": 9, "count": 1, "places": "all"}),
    ],
)
def test_a_client_writes_no_other_system_claims(
    version, predicate, subject, fields, repo, remotely
):
    writer = writer_of(remotely(repo))
    note = SentNote(version, predicate, "mine", None, subject, None, fields, [], [])
    with pytest.raises(quoth.InvalidInput, match="cannot write that system claim"):
        server_of(writer).call("write_runs", writer, [], [note])
    assert repo.now().commit == 0


def test_a_client_ends_no_system_claim_and_commits_no_trial(repo, remotely):
    repo.define(OPEN)
    client, claim = remotely(repo), repo.record(say("web", "calls", "api"), by())
    verdict = repo.review(claim.id, verdict="wrong", reviewer="rita")
    before = repo.now().commit
    with pytest.raises(quoth.InvalidInput, match="system claim"):
        client.retract(verdict.id, by())
    with pytest.raises(quoth.InvalidInput, match="system claim"):
        load(client, [], Load(by("quoth"), complete=True, kinds=["system"], max_retract="100%"))
    with pytest.raises(quoth.NeedsDatabase):
        preview(client, lambda trial: trial.retract(claim.id, by()))
    assert repo.now().commit == before
