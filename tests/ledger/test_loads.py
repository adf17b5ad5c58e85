from datetime import UTC, datetime

import pytest

import quoth
from quoth import Row, Run, Source
from quoth.ledger import Load, graphs, load, loaded, reader_of
from quoth.ledger.write import cutting
from story import OPEN, by, say, triples


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(cutting, "BATCH", 4)
    monkeypatch.setattr(cutting, "WHOLE", 4)


def cells(count, value=0):
    return [say(f"s{n:02}", "cell", value) for n in range(count)]


def test_a_bad_last_row_stops_the_load_before_its_first_commit(graph):
    with pytest.raises(quoth.RowsRejected, match=r"row 21: .*\nNothing was written") as refusal:
        graph.record_many([*cells(20), say("a", "knows", 5)], by())
    assert [row.code for row in refusal.value.rejections] == ["schema_violation"]
    assert graph.now().commit == 1


def test_what_only_the_graph_can_refuse_stops_it_too(graph):
    named = graph.record(say("a", "knows", "b", name="c1"), by())
    for last in (say("a", "knows", "z", name="c1"), say("d", "p", rule="r", derived_from=["no"])):
        with pytest.raises(quoth.RowsRejected, match="row 21"):
            graph.record_many([*cells(20), last], by())
    assert graph.now().commit == named.commit


def test_a_large_version_retracts_in_bounded_commits(graph):
    graph.record_many(cells(30), by(), complete=True)
    dry = graph.record_many(cells(9, 1), by(), complete=True, dry_run=True, max_retract=21)
    report = graph.record_many(cells(9, 1), by(), complete=True, max_retract=21)
    assert (report.superseded, report.retracted) == (dry.superseded, dry.retracted) == (9, 21)
    assert triples(graph.now()) == [(s.subject, "cell", 1) for s in cells(9)]


def test_an_interrupted_load_leaves_whole_commits_and_the_same_call_finishes_it(graph):
    def interrupt(phase, done, _):
        if phase == "writing" and done >= 8:
            raise KeyboardInterrupt

    version = Source(name="doc", digest="1")
    options = {"provenance": by(version), "complete": True, "version": version}
    with pytest.raises(KeyboardInterrupt):
        load(graph, cells(20), Load(**options, own_run="load-1", progress=interrupt))
    assert len(triples(graph.now())) == 8 and list(loaded(reader_of(graph.now()), "doc")) == []
    (end,) = graph.now().claims(kind="system", subject="load-1", predicate="ended")
    assert end.object == "interrupted"

    report = load(graph, cells(20), Load(**options, details={"format": "table"}))
    assert (report.unchanged, report.created) == (8, 12)
    assert list(loaded(reader_of(graph.now()), "doc")) == [("1", None, {"format": "table"})]


def test_a_version_loaded_for_its_time_is_skipped_but_arriving_anew_it_changes_back(graph):
    def version(value, day):
        receipt, at = by(Source(name="doc", digest=str(value))), datetime(2020, 1, day, tzinfo=UTC)
        return graph.record_many(cells(1, value), receipt, complete=True, at=at)

    version(1, 1), version(2, 2)
    assert version(1, 1).skipped
    assert version(1, 3).superseded == 1


def test_a_file_may_refer_forward(graph):
    chain = [
        say(f"d{n}", "p", name=f"d{n}", rule="r", derived_from=[f"d{n + 1}"]) for n in range(12)
    ]
    rows = [*chain, say("root", "p", name="d12")]

    assert graph.record_many(rows, by()).created == 13
    now = graph.now()
    assert now.get("d0").derived_from == (now.get("d1").id,)
    assert graph.record_many(rows, by(), complete=True).unchanged == 13


def test_rows_in_a_circle_are_rejected(graph):
    rows = [say(a, "p", name=a, rule="r", derived_from=[b]) for a, b in ("ab", "ba", "ca")]
    report = graph.record_many([*rows, say("fine", "p")], by(), skip_bad=True)
    assert (report.rejected, report.created) == (3, 1)


def test_a_file_keeps_its_history(graph):
    rows = [
        Row(say("a", "cell", 3, name="c3"), supersedes=("c2",)),
        Row(say("a", "cell", 2, name="c2"), supersedes=("c1",)),
        Row(say("a", "cell", 1, name="c1")),
        Row(say("b", "cell", 1, name="gone"), retracted=True),
        Row(say("b", "cell", 2, name="kept")),
        Row(say("c", "p", name="derived", rule="r", derived_from=["c1"])),
    ]
    report = graph.record_many(rows, by(), complete=True)

    assert (report.created, report.superseded, report.retracted) == (4, 2, 1)
    now = graph.now()
    assert [claim.name for claim in now.history("c2")] == ["c1", "c2", "c3"]
    assert graph.as_of(now.get("c1").commit).get("c1").status == "active"
    assert {claim.name for claim in now.claims()} == {"c3", "kept", "derived"}
    assert graph.record_many(rows, by(), complete=True).unchanged == 6
    assert list(graph.now().claims(status=None)) == list(now.claims(status=None))


def test_a_name_means_one_content(graph):
    rows = [Row(say("a", "knows", object, name="c1"), where=f"f:{object}") for object in "xy"]
    with pytest.raises(quoth.RowsRejected, match=r"f:x: .* also used at f:y"):
        graph.record_many(rows, by())
    graph.record_many(rows[:1], by())
    with pytest.raises(quoth.EditInPlace):
        graph.record(rows[1].statement, by())


def test_runs_may_arrive_before_their_parents_and_end_before_they_start(repo, cypher):
    at = datetime(2024, 1, 1, tzinfo=UTC)
    items = [Run(id="child", parent="root", status="failed"), Run(id="child", started_at=at)]

    assert repo.record_many([*items, Run(id="root", name="request")]).runs == 3
    assert cypher(
        "MATCH (c:Run {graph: $graph})-[:CHILD_OF]->(p) RETURN c.id AS child, p.id AS parent"
    ) == [{"child": "child", "parent": "root"}]
    with pytest.raises(quoth.RowsRejected, match="cannot be a child"):
        repo.record_many([Run(id="root", parent="child")])


def test_a_refused_load_does_not_define_its_schema(repo):
    with pytest.raises(quoth.RowsRejected):
        load(repo, [say("a", "knows", 1)], Load(by(), schemas=[OPEN]))
    assert repo.now().commit == 0
    assert load(repo, cells(9), Load(by(), schemas=[OPEN], dry_run=True)).created == 9
    assert load(repo, cells(9), Load(by(), schemas=[OPEN])).created == 9
    assert repo.now().schemas() == [OPEN]


def test_a_source_that_names_no_effect_stops_the_load_before_its_first_commit(graph):
    sources = [*(Source(name=f"s{n}") for n in range(6)), Source(name="z", produced_by="nothing")]
    with pytest.raises(quoth.RowsRejected, match="Nothing was written"):
        graph.record_many(sources, by())
    assert graph.now().commit == 1


def test_a_rejected_row_retracts_nothing(graph):
    kept = graph.record(say("a", "knows", "b", name="c1"), by())
    edit = Row(say("a", "knows", "z", name="c1"), retracted=True)

    report = graph.record_many([edit], by(), skip_bad=True)

    assert (report.rejected, report.retracted) == (1, 0)
    assert graph.now().get("c1") == kept


def test_a_name_means_one_kind(graph):
    fact, candidate = (say("a", "p", name="c1", kind=kind) for kind in ("fact", "candidate"))
    with pytest.raises(quoth.RowsRejected):
        graph.record_many([fact, candidate], by())
    graph.record(fact, by())
    with pytest.raises(quoth.EditInPlace):
        graph.record(candidate, by())


def test_loading_the_last_version_again_undoes_a_load_that_was_cut_short(graph):
    def interrupt(phase, done, _):
        if phase == "writing":
            raise KeyboardInterrupt

    good, bad = (Source(name="doc", digest=digest) for digest in "12")
    graph.record_many(cells(8), by(good), complete=True)
    with pytest.raises(KeyboardInterrupt):
        load(graph, cells(8, 1), Load(by(bad), complete=True, version=bad, progress=interrupt))

    graph.record_many(cells(8), by(good), complete=True)

    assert triples(graph.now()) == [(s.subject, "cell", 0) for s in cells(8)]


def test_a_drop_goes_in_bounded_batches_and_the_same_call_finishes_it(graph, cypher, monkeypatch):
    def nodes():
        return cypher("MATCH (n {graph: $graph}) RETURN count(n) AS n")[0]["n"]

    def interrupted(writer):
        drop_some(writer)
        raise KeyboardInterrupt

    graph.record_many(cells(12), by())
    before, drop_some = nodes(), graphs._drop_some
    monkeypatch.setattr(graphs, "_DROP_BATCH", 10)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(graphs, "_drop_some", interrupted)
        graphs.drop_graph(graph, graph.graph)
    assert nodes() == before - 10
    with pytest.raises(quoth.Conflict, match="being dropped"):
        graph.now()

    graphs.drop_graph(graph, graph.graph)
    assert nodes() == 0


def test_each_claim_of_a_load_has_its_own_id_and_salt(repo, cypher, monkeypatch):
    monkeypatch.setattr(cutting, "WHOLE", 1_000)
    monkeypatch.setattr(cutting, "BATCH", 1_000)
    repo.define(OPEN)
    repo.record_many([say("hub", "knows", f"e{n}") for n in range(200)], by())
    found = cypher("MATCH (c:Claim {graph: $graph, kind: 'fact'}) RETURN c.id, c.quoth_salt")
    ids, salts = ({row[column] for row in found} for column in ("c.id", "c.quoth_salt"))
    assert len(ids) == len(salts) == 200
    assert {len(salt) for salt in salts} == {32}
