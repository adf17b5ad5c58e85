import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

import quoth
from quoth.graphs import open_graph
from quoth.ledger import writer_of
from quoth.store import database, failures, statements
from quoth.store.migrations import OLDEST_CLIENT, migrate
from story import OPEN, by, say
from waiting import wait_for


def test_of_sixteen_racing_processes_one_wins_and_the_others_are_told_who(graph, environment):
    chain = [graph.record(say("a", "cell", "first"), by()).id]
    command = [sys.executable, Path(__file__).with_name("racer.py"), chain[0], "10"]
    results = json.loads(subprocess.check_output(command))

    for number in range(10):
        wins, ids = zip(*(row[1:] for row in results if row[0] == number), strict=True)
        assert sorted(wins) == [False] * 15 + [True] and len(set(ids)) == 1
        chain.append(ids[0])
    assert [claim.id for claim in graph.now().history(chain[0])] == chain


def test_threads_that_share_a_transaction_each_get_their_own_commit_or_error(graph, either_way):
    first = graph.record(say("a", "cell", -1), by())

    def write(n):
        try:
            graph.supersede(first.id, say("a", "cell", n), by())
        except quoth.AlreadySuperseded as error:
            return graph.record(say(f"s{n}", "lost-to", error.successor_id), by())

    with ThreadPoolExecutor(16) as pool:
        losers = [claim for claim in pool.map(write, range(64)) if claim]

    assert {claim.object for claim in losers} == {graph.now().get(first.id).superseded_by}
    assert sorted(claim.commit for claim in losers) == list(range(4, 67))
    assert set(graph.now().claims(predicate="lost-to")) == set(losers)


@pytest.mark.parametrize("cardinality", ["one", "many"])
def test_a_writer_that_waits_for_the_lock_keeps_its_place(
    graph, cypher, monkeypatch, either_way, cardinality
):
    # Where schemas disagree on a cardinality, the holder reads a second time.
    graph.define(quoth.Schema(version="other", predicates={"cell": {"cardinality": cardinality}}))
    graph.record(say("a", "cell", "first"), by(schema_version="other"))
    waiter, run, waiting = open_graph(graph, graph.graph), database.Transaction.run, []
    waiter.record(say("b", "cell", 1), by())
    blocked = (
        "SHOW TRANSACTIONS YIELD status, parameters "
        "WHERE status STARTS WITH 'Blocked' AND parameters.given.graph = $graph"
    )

    def holding(transaction, name, parameters):
        monkeypatch.setattr(database.Transaction, "run", run)
        rows = run(transaction, name, parameters)
        waiting.append(pool.submit(waiter.record, say("b", "cell", 2), by()))
        wait_for(lambda: cypher(blocked) or waiting[0].done())
        return rows

    # A deadlock would otherwise be retried, and go unseen.
    monkeypatch.setattr(failures, "_RACES", ())
    monkeypatch.setattr(failures.driver.TransientError, "is_retryable", lambda _: False)
    monkeypatch.setattr(database.Transaction, "run", holding)
    monkeypatch.setattr(writer_of(graph)._committer, "is_wary", lambda: True)
    with ThreadPoolExecutor(1) as pool:
        held = graph.record(say("a", "cell", "second"), by())

    assert waiting[0].result().commit == held.commit + 1
    assert {claim.object for claim in graph.now().claims()} == {"second", 2}


def test_concurrent_first_writers_make_no_twins(repo, cypher, either_way):
    def write(n):
        own = open_graph(repo, repo.graph)
        own.define(OPEN)
        own.record(say("hub", "knows", f"e{n % 2}"), by())

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))

    counts = cypher("MATCH (n {graph: $graph}) RETURN labels(n)[0] AS label, count(*) AS n")
    # The first commit also holds the system claim `adopted`, with its receipt, source and schema.
    assert {row["label"]: row["n"] for row in counts} == {
        "Entity": 3,
        "Claim": 2 + 1,
        "Provenance": 2 + 1,
        "Commit": 3,
        "Source": 1 + 1,
        "Run": 1,
        "Schema": 1 + 1,
    }


def test_readers_beside_busy_writers_never_see_half_a_commit_and_snapshots_never_move(
    graph, either_way
):
    def version(repo, n):
        repo.record_many([say("hub", "cell", n, key=f"k{i}") for i in range(30)], by())

    version(graph, 0)
    stop = threading.Event()

    def write(offset):
        own, n = open_graph(graph, graph.graph), offset
        while not stop.is_set():
            version(own, n := n + 2)

    seen = []
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write, offset) for offset in (0, 1)]
        try:
            while len(seen) < 60 or len({snapshot.commit for _, snapshot, _ in seen}) < 20:
                assert not any(writer.done() for writer in writers), [
                    w.result() for w in writers if w.done()
                ]
                moment = datetime.now(UTC) if len(seen) % 4 == 0 else None
                snapshot = graph.as_of(moment) if moment else graph.now()
                claims = list(snapshot.claims(subject="hub"))
                assert len(claims) == 30 and {claim.commit for claim in claims} == {snapshot.commit}
                seen.append((moment, snapshot, claims))
        finally:
            stop.set()

    for moment, snapshot, claims in seen[::2]:
        assert list(snapshot.claims(subject="hub")) == claims
        assert moment is None or graph.as_of(moment).commit == snapshot.commit


def test_a_constraint_backs_the_single_successor(graph, cypher):
    old, new = (graph.record(say("a", "cell", n), by()) for n in (1, 2))
    with pytest.raises(Exception, match="ConstraintValidationFailed"):
        cypher(
            "MATCH (:Claim {graph: $graph, id: $old})-[link:SUPERSEDES]->(new) "
            "CREATE (new)-[twin:SUPERSEDES]->(new) SET twin = properties(link)",
            old=old.id,
        )
    assert graph.now().get(new.id) == new


def migrations():
    return {name: int(re.search(r"\d+", name)[0]) for name in statements.names("migrations")}


def test_migrations_are_safe_to_repeat_and_to_race(repo, cypher):
    names = "SHOW INDEXES YIELD name WHERE name STARTS WITH 'quoth_' RETURN name ORDER BY name"
    before = cypher(names)
    cypher("MATCH (store:QuothStore) SET store.migrated = 0")

    with ThreadPoolExecutor(4) as pool:
        assert any(list(pool.map(migrate, [writer_of(repo).database] * 4)))

    assert cypher(names) == before
    assert not migrate(writer_of(repo).database)


def test_a_store_from_a_newer_quoth_is_refused(environment, monkeypatch):
    # An older quoth is this one without its later migrations.
    known = [name for name, number in migrations().items() if number < OLDEST_CLIENT]
    monkeypatch.setattr(statements, "names", lambda folder: known)
    with pytest.raises(quoth.NewerStore, match="Upgrade quoth"):
        quoth.connect()


def test_a_new_index_does_not_lock_out_older_clients(environment, cypher):
    cypher("MATCH (store:QuothStore) SET store.migrated = store.migrated + 1")
    try:
        quoth.connect().close()
        # A client refuses a store whose `version` is above the last migration that it knows.
        assert cypher("MATCH (store:QuothStore) RETURN store.version AS n") == [
            {"n": OLDEST_CLIENT}
        ]
    finally:
        cypher("MATCH (store:QuothStore) SET store.migrated = store.migrated - 1")


def test_schemas_read_during_a_commit_are_read_again_under_the_lock(graph, cypher):
    # This is how half of a commit looks: the head has moved, and the index has not.
    rekey = "MATCH (s:Schema {quoth_key: $old}) SET s.quoth_key = $new"
    key, hidden = f"{graph.graph}/open", f"{graph.graph}:hidden"
    cypher(rekey, old=key, new=hidden)
    assert writer_of(graph).catalog(fresh=True).rules == {}
    cypher(rekey, old=hidden, new=key)

    graph.define(OPEN)

    assert graph.now().commit == 1


def test_a_write_that_changes_nothing_does_not_make_a_client_forget_a_later_one(graph):
    database = writer_of(graph).database
    with database.transaction(30):
        graph.record(say("a", "cell", 1), by())
        awaited = database._written
    assert awaited <= database._written


def test_batches_that_overlap_in_opposite_orders_all_commit(graph, either_way):
    def write(n):
        rows = [say(f"e{i}", "knows", f"e{i + 1}") for i in range(40)][:: (-1) ** n]
        return open_graph(graph, graph.graph).record_many(rows, by(f"doc-{n}")).created

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, range(4))) == [40] * 4
    assert graph.now().commit == 5


def test_no_two_migrations_have_one_number():
    assert len(set(migrations().values())) == len(migrations())
