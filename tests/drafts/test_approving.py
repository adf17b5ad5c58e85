"""A draft holds changes until it is approved, and approval applies exactly those."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import quoth
from quoth import Correction, Schema, Source
from quoth.audit import audit
from quoth.drafts import (
    NotApprovable,
    approve_draft,
    get_draft,
    leave_out,
    list_drafts,
    reject_draft,
)
from quoth.graphs import drop_graph, open_graph
from quoth.ledger import writer_of
from quoth.ledger.write import cutting
from quoth.model import limits
from story import OPEN, by, say, triples


@pytest.fixture
def graph(repo):
    repo.define(OPEN)
    return repo


@pytest.fixture
def small_commits(monkeypatch):
    monkeypatch.setattr(cutting, "BATCH", 3)
    monkeypatch.setattr(cutting, "WHOLE", 3)


def load(repo, version, **cells):
    rows = [say(subject, "cell", value) for subject, value in cells.items()]
    return repo.record_many(rows, by(Source(name="table", digest=version)), complete=True)


def cells(repo):
    return {subject: value for subject, _, value in triples(repo.now())}


def test_nothing_reaches_the_graph_until_it_is_approved(graph):
    head = load(graph, "1", a=1, b=1, c=1).commit
    report = load(graph.draft("next"), "2", a=1, b=2, d=2)
    assert (report.created, report.superseded, report.retracted, report.unchanged) == (1, 1, 1, 1)
    assert (graph.now().commit, cells(graph)) == (head, {"a": 1, "b": 1, "c": 1})
    [draft] = list_drafts(graph)
    assert (draft.name, draft.status, draft.created, draft.retracted) == ("next", "open", 1, 1)

    done = approve_draft(graph, "next", revision=draft.revision, agent="reviewer")

    assert cells(graph) == {"a": 1, "b": 2, "d": 2}
    assert (done.status, done.agent, done.commit) == ("approved", "reviewer", head + 1)
    assert {(c.provenance.run, c.provenance.agent) for c in graph.now().claims()} == {("run", None)}
    assert list_drafts(graph) == [] and list_drafts(graph, closed=True) == [done]
    assert approve_draft(graph, "next") == done and graph.now().commit == head + 1
    assert audit(graph.now()).ok
    # Its claims are no corrections, so the source may change them back.
    assert load(graph, "3", a=1, b=1, c=1).suppressed == 0


def test_writes_build_on_one_another_in_a_draft(graph):
    old = graph.record(say("a", "cell", 1), by())
    draft = graph.draft("mine")
    text = Source(name="note", text="b is two")
    new = draft.record(say("b", "cell", 2, quote="is two"), by(text))
    assert draft.record(say("b", "cell", 2, quote="is two"), by("note")) == new
    assert new.quote_match == "exact"
    better = draft.supersede(new.id[:8], Correction(object=3), by("note", agent="reviewer"))
    draft.retract(old.id, by(agent="reviewer"), wrong=True)
    with pytest.raises(quoth.AlreadySuperseded, match=better.id):
        draft.retract(new.id, by())
    with pytest.raises(quoth.NotFound):
        graph.now().get(new.id)

    approve_draft(graph, "mine")

    assert [claim.id for claim in graph.now().history(new.id)] == [new.id, better.id]
    assert cells(graph) == {"b": 3}
    assert [each.verdict for each in graph.now().reviews(claim=old.id)] == ["wrong"]
    assert audit(graph.now()).ok


def test_a_correction_in_a_draft_outlives_a_load_into_it(graph):
    load(graph, "1", a=1, b=1)
    draft = graph.draft("next")
    draft.supersede(next(graph.now().claims(subject="a")).id, Correction(object=9), by("table"))
    rows = [say("a", "cell", 1, fields={"confidence": 0.5}), say("b", "cell", 2)]
    report = draft.record_many(rows, by(Source(name="table", digest="2")), complete=True)
    assert (report.suppressed, report.superseded, report.retracted) == (1, 1, 0)
    approve_draft(graph, "next")
    assert cells(graph) == {"a": 9, "b": 2}


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        (lambda graph: graph.record(say("b", "cell", 7), by("table")), 'slot of "b" "cell"'),
        (lambda graph: load(graph, "3", a=5, b=1), "table has been loaded since"),
    ],
)
def test_a_draft_that_the_graph_has_left_behind_must_be_run_again(graph, meanwhile, cause):
    load(graph, "1", a=1, b=1)
    load(graph.draft("next"), "2", a=1, b=2)
    graph.record(say("elsewhere", "cell", 0), by("other"))
    meanwhile(graph)
    head = graph.now().commit
    with pytest.raises(NotApprovable, match=cause):
        approve_draft(graph, "next")
    assert graph.now().commit == head

    load(graph.draft("next"), "2", a=1, b=2)
    approve_draft(graph, "next")
    assert cells(graph) == {"a": 1, "b": 2, "elsewhere": 0}


def test_a_record_is_brought_up_to_date_by_making_it_again(graph):
    draft = graph.draft("next")
    for subject in "ab":
        draft.record(say(subject, "cell", 1), by())
        graph.record(say(subject, "cell", 2), by())
    draft.record(say("a", "cell", 1), by())
    with pytest.raises(NotApprovable) as refusal:
        approve_draft(graph, "next")
    [obstacle] = refusal.value.obstacles
    assert '"b"' in obstacle.cause
    leave_out(graph, "next", obstacle.change)
    approve_draft(graph, "next")
    assert cells(graph) == {"a": 1, "b": 2}


def test_an_input_that_has_ended_bars_approval(graph):
    basis = graph.record(say("a", "cell", 1), by())
    graph.draft("next").record(say("b", "cell", 1, derived_from=[basis.id], rule="copy"), by())
    graph.retract(basis.id, by())
    with pytest.raises(NotApprovable, match="is retracted"):
        approve_draft(graph, "next")


def test_a_revision_that_was_not_reviewed_is_refused(graph):
    graph.draft("next").record(say("a", "cell", 1), by())
    reviewed = get_draft(graph, "next").revision
    graph.draft("next").record(say("b", "cell", 1), by())
    with pytest.raises(quoth.Conflict, match="has changed"):
        approve_draft(graph, "next", revision=reviewed)
    assert cells(graph) == {}


def test_a_rejected_draft_leaves_only_a_note_and_frees_its_name(graph, cypher):
    graph.draft("next").record(say("a", "cell", 1), by())
    assert reject_draft(graph, "next", reason="wrong").status == "rejected"
    assert not cypher("MATCH (n:QuothDraft) WHERE n.key STARTS WITH $graph + '/' RETURN n.key")
    with pytest.raises(quoth.NotFound, match="was rejected"):
        approve_draft(graph, "next")
    graph.draft("next").record(say("b", "cell", 1), by())
    approve_draft(graph, "next")
    assert cells(graph) == {"b": 1}


def test_rows_that_are_left_out_stay_out_of_later_loads(graph):
    load(graph, "1", a=1, b=1)
    draft = graph.draft("next")
    load(draft, "2", a=2, b=2, c=2)
    changes = writer_of(draft).now().held.changes("subject", ["a", "c"])
    left = leave_out(graph, "next", [each.change.id[:10] for each in changes], agent="reviewer")
    assert (left.created, left.superseded, left.retracted) == (0, 1, 0)
    assert load(draft, "2", a=2, b=2, c=2).suppressed == 2
    approve_draft(graph, "next")
    assert cells(graph) == {"a": 1, "b": 2}
    assert load(graph, "3", a=2, b=3, c=2).suppressed == 2
    assert cells(graph) == {"a": 1, "b": 3}
    load(graph, "4", a=4, b=3, c=4)
    assert cells(graph) == {"a": 4, "b": 3, "c": 4}


def test_a_killed_approval_is_finished_by_running_it_again(graph, small_commits, monkeypatch):
    wanted = {f"s{n}": n for n in range(10)}
    load(graph.draft("next"), "1", **wanted)
    write, commits = type(writer_of(graph)._shared).finish, []

    def dying(shared, job):
        commits.append(job)
        if len(commits) == 3:
            raise quoth.Unavailable("Killed.")
        write(shared, job)

    monkeypatch.setattr(type(writer_of(graph)._shared), "finish", dying)
    with pytest.raises(quoth.Unavailable):
        approve_draft(graph, "next")
    assert 0 < len(cells(graph)) < 10 and get_draft(graph, "next").status == "closing"
    with pytest.raises(quoth.Conflict, match="takes no writes"):
        graph.draft("next").record(say("a", "cell", 1), by())
    with pytest.raises(quoth.Conflict, match="approve it again"):
        reject_draft(graph, "next")

    done = approve_draft(graph, "next")

    assert cells(graph) == wanted and len(list(graph.now().claims(status=None))) == 10
    assert graph.now().get_run(done.run).status == "completed"


def test_approvals_at_once_apply_a_draft_once(graph, small_commits):
    load(graph.draft("next"), "1", **{f"s{n}": n for n in range(10)})
    racers = [open_graph(graph, graph.graph) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        done = list(pool.map(lambda racer: approve_draft(racer, "next"), racers))
    assert len({each.commit for each in done}) == 1
    assert len(list(graph.now().claims(status=None))) == 10 and audit(graph.now()).ok


def test_writers_at_once_all_reach_the_draft(graph):
    def write(n):
        open_graph(graph, graph.graph).draft("next").record(say(f"s{n}", "cell", n), by())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(8)))
    assert approve_draft(graph, "next").created == len(cells(graph)) == 8


def test_a_draft_only_warns_of_a_load_that_loses_too_much(graph):
    load(graph, "1", **{f"s{n}": n for n in range(8)})
    report = load(graph.draft("next"), "2", s0=0)
    assert report.retracted == 7 and "1 of its 8 claims" in report.warnings[0]


def test_decisions_reverts_schemas_and_dates_are_refused(graph):
    old = graph.record(say("a", "cell", 1), by())
    new, draft = graph.record(say("a", "cell", 2), by()), graph.draft("next")
    refused = [
        lambda: draft.define(Schema(version="other", predicates={"p": {}})),
        lambda: draft.revert(new.id, by()),
        lambda: draft.revert_run("run"),
        lambda: draft.add_alias("a", "b"),
        lambda: draft.review(claim=new.id, verdict="wrong", reviewer="reviewer"),
        lambda: draft.record(say("b", "cell", 1), by(), at=new.recorded_at),
        lambda: draft.as_of(old.recorded_at),
        lambda: graph.draft("no/slash"),
    ]
    for each in refused:
        with pytest.raises(quoth.InvalidInput, match="draft"):
            each()
    assert list_drafts(graph) == []


def test_an_unknown_or_oversize_draft_is_refused(graph, monkeypatch):
    with pytest.raises(quoth.NotFound, match="no draft nope"):
        approve_draft(graph, "nope")
    monkeypatch.setattr(limits, "DRAFT", 2)
    with pytest.raises(quoth.LimitExceeded, match="limit is 2"):
        load(graph.draft("next"), "1", a=1, b=1, c=1)
    assert list_drafts(graph) == []


def test_dropping_a_graph_drops_its_drafts(graph, cypher):
    graph.draft("next").record(say("a", "cell", 1), by())
    drop_graph(graph, graph.graph)
    assert not cypher("MATCH (n:QuothDraft) WHERE n.key STARTS WITH $graph + '/' RETURN n.key")
