"""A client's snapshots, transactions, runs, feed and loads do as local ones do.

tests/api compares each operation of the table. These are what the table does not hold.
"""

import threading
from dataclasses import fields
from datetime import UTC, datetime
from itertools import islice

import pytest

import quoth
from quoth import Correction, Provenance, Row, Schema, Source, views
from quoth.adapters.langchain import QuothGraph
from quoth.api import OPERATIONS
from quoth.api.remote import dispatch
from quoth.api.remote.supporting import CALLS, SentLoad
from quoth.graphs import drop_graph, open_graph
from quoth.ledger import Load, writer_of
from quoth.search import search
from story import OPEN, by, say


@pytest.fixture
def client(repo, remotely):
    repo.define(OPEN)
    return remotely(repo)


def test_every_function_that_a_server_offers_is_forwarded_when_called_by_its_own_name():
    targets = {name: each.target for name, each in CALLS.items()}
    imported = {name: it._imported() for name, it in targets.items() if not callable(it)}
    assert [name for name, it in imported.items() if it is not CALLS[name].function] == []
    assert views.query is OPERATIONS["query"].function


def test_every_setting_of_a_load_reaches_the_server():
    sent_apart, callers_own = {"notes", "spellings", "respelling"}, {"progress", "memo", "told"}
    assert {it.name for it in fields(Load)} == {*SentLoad._fields, *sent_apart, *callers_own}


def test_a_snapshot_stays_pinned_while_its_lists_are_read_a_page_at_a_time(
    client, repo, monkeypatch
):
    monkeypatch.setattr(dispatch, "PAGE", 10)
    client.record_many((say(f"s{n:02}", "is", "first") for n in range(25)), by())
    then = client.now()
    claims, beliefs, changes = then.claims(), then.beliefs(), then.diff(0)
    client.retract(next(then.claims(subject="s24")).id, by())
    local = repo.as_of(then.commit)
    assert list(claims) == list(local.claims())
    assert list(beliefs) == list(local.beliefs())
    assert list(changes) == list(local.diff(0))
    after = next(local.claims()).id
    assert list(then.claims(after=after, limit=15)) == list(local.claims())[1:16]
    assert client.as_of(then.commit).moment == local.moment
    assert client.as_of(then.moment).commit == then.commit

    drop_graph(repo, repo.graph)
    with pytest.raises(quoth.Conflict, match="dropped"):
        then.totals()


def test_a_snapshot_of_a_draft_outlives_its_rewriting_but_not_an_erasure(client, repo):
    draft = client.draft("next")
    kept, dropped = (draft.record(say("web", "calls", name), by()) for name in ("api", "db"))
    then = draft.now()
    client.leave_out("next", dropped.id)
    assert [it.object for it in then.beliefs()] == ["api", "db"]
    repo.erase(claim=kept.id, agent="officer", reason="Asked.")
    with pytest.raises(quoth.Conflict, match="has changed"):
        then.get(kept.id)


def test_errors_have_their_class_message_and_parts(client, repo, tmp_path):
    first = client.record(say("web", "calls", "api"), by())
    winner = client.supersede(first.id, Correction(object="db"), by())
    for fail in (
        lambda it: it.supersede(first.id, say("web", "calls", "cache"), by()),
        lambda it: it.record_many([say("a", "b", "c", kind="system")], by()),
        lambda it: it.record(say("a", "b", "c")),
        lambda it: it.now().query("MATCH (n) DELETE n"),
        lambda it: it.now().check(tmp_path / "missing.cypher"),
        lambda it: it.now().diff(open_graph(it, f"{it.graph}-other").now()),
        lambda it: it.as_of(99),
        lambda it: it.feed(99),
    ):
        with pytest.raises(quoth.QuothError) as expected:
            fail(repo)
        with pytest.raises(type(expected.value)) as found:
            fail(client)
        assert str(found.value) == str(expected.value)
        parts = [vars(it.value) | {"code": it.value.code} for it in (found, expected)]
        assert parts[0] == parts[1]
    assert client.now().get(first.id).superseded_by == winner.id


def test_a_transaction_is_one_commit_whose_changes_refer_to_each_other(client, repo):
    before, strict = repo.now().commit, Schema(version="strict", predicates={"size": {}})
    with client.transaction(by()) as transaction:
        transaction.define(strict)
        seen = transaction.record(say("web", "size", "big"), Provenance(schema_version="strict"))
        with pytest.raises(quoth.SchemaViolation):
            transaction.record(say("web", "colour", "red"), Provenance(schema_version="strict"))
        so = transaction.record(say("web", "is", "slow", rule="r", derived_from=[seen.id]))
        draft = transaction.record(say("web", "calls", "api"))
        mended = transaction.supersede(draft.id, say("web", "calls", "db"))
    assert transaction.commit == repo.now().commit == before + 1
    assert so.claim == repo.now().get(so.id)
    assert list(so.claim.derived_from) == [seen.id]
    assert (mended.outcome, list(mended.claim.supersedes)) == ("superseded", [draft.id])


def test_runs_nest_and_record_what_they_did(client, repo):
    memo = Provenance(source="memo", schema_version="open")
    old = client.record(say("web", "calls", "api"), by("memo"))
    with client.run("outer", agent="ada", contract={"type": "integer"}) as outer:
        with pytest.raises(ZeroDivisionError), client.run("inner") as inner:
            inner.consulted(old)
            new = client.record(say("web", "calls", "db"), memo)
            raise ZeroDivisionError
        client.record(say("web", "calls", "api"), memo)
        outer.outputs = 2
    now = repo.now()
    assert (new.provenance.run, new.provenance.agent) == ("inner", "ada")
    assert [(it.id, it.status) for it in now.run_tree("outer")] == [
        ("outer", "completed"),
        ("inner", "failed"),
    ]
    assert old.id in now.get_run("inner").model_dump_json()
    assert outer.checks[0].passed
    assert now.last_confirmed(old.id).run == "outer"
    assert now.audit().ok


def test_the_feed_follows(client, repo):
    repo.record(say("web", "calls", "api"), by())
    feed = client.feed(follow=True)
    threading.Timer(0.3, repo.record, [say("web", "calls", "db"), by()]).start()
    assert list(islice(feed, 3)) == list(repo.feed())
    assert feed.commit == 3


def test_rows_keep_their_own_receipts_however_many_there_are(client, new_graph):
    sources = [Source(name=f"doc{n}", text=f"Text {n}.") for n in range(70)]
    rows = [
        Row(say(f"s{n}", "is", "x", valid_from=datetime(2020, 1, 1, tzinfo=UTC)), by(source))
        for n, source in enumerate(sources * 2)
    ]
    assert client.record_many([*rows, 5], skip_bad=True).rejections[0].where == "row 141"
    stored = {it.subject: it.provenance.source for it in client.now().claims()}
    assert stored == {f"s{n}": f"doc{n % 70}" for n in range(140)}


def test_a_retyped_table_keeps_its_corrections(client, new_graph, tmp_path):
    (file := tmp_path / "staff.csv").write_text("id,pay,boss\n1,10,2\n2,n/a,2\n3,30,1\n")
    found = []
    for repo in (new_graph(), client):
        repo.load(file, key="id", text=["pay"], entities=["boss"])
        (cell,) = repo.now().claims(subject="3", predicate="pay")
        repo.supersede(cell.id, Correction(object="33"), Provenance(run="fix"))
        (report,) = repo.load(file, key="id", type="Staff", entities=["boss=Staff"])
        facts = {(it.subject, it.predicate, it.object) for it in repo.now().claims()}
        found.append((report.model_dump(exclude={"run", "commit", "first_commit"}), facts))
    assert found[0] == found[1]
    assert {
        str(value) for name, what, value in found[1][1] if (name, what) == ("Staff/3", "pay")
    } == {"33"}


def test_callbacks_are_called_on_the_client(client, repo, cypher):
    seen = client.record(say("web", "size", "big"), by())
    so = client.record(say("web", "is", "slow", rule="r", derived_from=[seen.id]), by())
    asked, expected, findings = [], [], []
    blamed = client.now().blame(so.id, ask=lambda suspect: asked.append(suspect) or "right")
    assert blamed == repo.now().blame(so.id, ask=lambda it: expected.append(it) or "right")
    assert asked == expected != []
    cypher("MATCH (c:Claim {graph: $graph, id: $id}) SET c.subject = 'db'", id=seen.id)
    assert list(client.now().audit(on_finding=findings.append).findings) == findings != []


def test_an_earlier_snapshot_keeps_its_own_moment(client):
    client.record(say("web", "calls", "api", valid_to=datetime(2090, 1, 1, tzinfo=UTC)), by())
    earlier, later = (client.as_of(datetime(year, 1, 1, tzinfo=UTC)) for year in (2095, 2099))
    question = "MATCH ()-[:calls]->(b) RETURN b.name"
    assert later.query(question, since=earlier.commit).change == ["removed"]
    assert later.query(question, since=earlier).change == []


def test_a_clients_own_setting_keeps_its_searches_unrecorded(client, monkeypatch):
    sent = []
    link = dispatch.server_of(writer_of(client))
    exchange = link.exchange
    monkeypatch.setenv("QUOTH_RECORD_RETRIEVALS", "0")
    # The test's server shares this environment, so the request is what shows it.
    monkeypatch.setitem(vars(link), "exchange", lambda *a, **k: sent.append(a) or exchange(*a, **k))
    search(client, "web")
    assert sent[0][2]["arguments"]["record"] is False


def test_langchain_asks_through_the_server(client):
    client.record(say("web", "calls", "api"), by())
    assert QuothGraph(client).query("MATCH ()-[:calls]->(b) RETURN b.name AS b") == [{"b": "api"}]
