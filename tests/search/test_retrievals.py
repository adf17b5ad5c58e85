"""A search records what it returned, without ever depending on that."""

import quoth
from quoth import Source, usage
from quoth.graphs import drop_graph, list_graphs
from quoth.search import search
from story import by, tell

LOCK = "MATCH (head:QuothGraph {name: $graph}) SET head.head = head.head + 0"


def retrievals(repo):
    assert usage.flush(repo)
    return usage.summary(repo.now()).totals.retrievals


def test_each_search_of_a_repository_is_an_event_with_its_hits(repo):
    tell(repo)
    repo.record_many([Source(name="notes", text="The cert lapsed.")], by(schema_version="v1"))
    with repo.run("triage"):
        results = [search(repo, "cert", work="w") for _ in range(2)]
    assert retrievals(repo) == 2
    latest = usage.lineage(repo.now(), work="w").retrievals[0]
    assert (latest.query, latest.engine, latest.run) == ("cert", "quoth", "triage")
    assert list(latest.returned) == [hit.id for hit in results[1].hits]
    assert len(latest.returned) == 2


def test_a_snapshot_never_records_and_a_repository_can_be_told_not_to(repo, monkeypatch):
    tell(repo)
    search(repo.now(), "cert")
    search(repo, "cert", record=False)
    monkeypatch.setenv("QUOTH_RECORD_RETRIEVALS", "0")
    search(repo, "cert")
    assert retrievals(repo) == 0


def test_a_search_answers_while_a_writer_holds_the_graph_and_is_recorded_after(repo, driver):
    _, claim = tell(repo)
    with driver.session() as session, session.begin_transaction({"app": "quoth"}) as holder:
        holder.run(LOCK, graph=repo.graph).consume()
        assert [hit.id for hit in search(repo, "cert").hits] == [claim.id]
        assert not usage.flush(repo, timeout=0.1)
    assert retrievals(repo) == 1


def test_closing_waits_for_the_retrieval(repo, environment):
    tell(repo)
    with quoth.connect() as other:
        search(other, "cert")
    assert retrievals(repo) == 1


def test_closing_gives_up_on_a_graph_that_stays_locked(
    repo, environment, driver, monkeypatch, caplog
):
    tell(repo)
    monkeypatch.setattr("quoth.usage.backlog.PATIENCE", 0.1)
    with driver.session() as session, session.begin_transaction({"app": "quoth"}) as holder:
        holder.run(LOCK, graph=repo.graph).consume()
        with quoth.connect() as other:
            assert search(other, "cert").hits
        assert "another writer holds the graph" in caplog.text


def test_a_retrieval_that_cannot_be_written_is_only_logged(repo, cypher, caplog):
    tell(repo)
    then = repo.now()
    # The retrieval's commit would take this number.
    cypher("CREATE (:Commit {graph: $graph, number: $number})", number=then.commit + 1)
    assert search(repo, "cert").hits
    assert usage.flush(repo)
    assert "A search was not recorded" in caplog.text
    assert repo.now().commit == then.commit


def test_searching_does_not_bring_a_graph_into_being(repo):
    tell(repo)
    drop_graph(repo, repo.graph)
    assert search(repo, "cert").hits == ()
    assert usage.flush(repo)
    assert repo.graph not in [graph.name for graph in list_graphs(repo)]
