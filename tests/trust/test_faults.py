"""A commit is all or nothing, survives a crash once acknowledged, and is never applied twice."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

import quoth
from proxy import Proxy
from quoth.audit import audit
from quoth.graphs import open_graph
from quoth.ledger.write import columns, commit
from quoth.local import Server
from quoth.store import database
from quoth.store.failures import TimedOut
from servers import discard, short_lived
from story import OPEN, by, say
from waiting import wait_for


@pytest.fixture
def proxy(server, repo, either_way):
    repo.define(OPEN)
    with closing(Proxy(server.uri)) as proxy:
        yield proxy


@pytest.fixture
def through(proxy, server, repo):
    """Connects to the test's graph through the proxy."""
    auth = (server.username, server.password)
    return lambda timeout=30: quoth.connect(proxy.uri, auth=auth, graph=repo.graph, timeout=timeout)


@pytest.mark.parametrize("fault", ["cut before", "cut after"])
def test_a_connection_cut_at_commit_writes_exactly_once(repo, proxy, through, fault):
    first = repo.record(say("a", "cell", 1), by())
    with through() as flaky:
        proxy.fault = fault
        second = flaky.supersede(first.id, say("a", "cell", 2), by())

    assert proxy.struck.is_set()
    assert list(repo.now().history(first.id))[1:] == [second]
    assert repo.now().commit == first.commit + 1
    assert audit(repo.now()).ok


def test_an_outcome_that_cannot_be_learned_is_reported_as_unknown(repo, proxy, through):
    repo.record(say("warm", "up"), by())
    with through(timeout=3) as flaky, pytest.raises(quoth.OutcomeUnknown):
        proxy.fault, proxy.refusing = "cut after", True
        flaky.record(say("a", "cell", 1), by())
    assert len(list(repo.now().claims(subject="a"))) == 1


def test_a_client_frozen_with_the_lock_does_not_block_others_for_ever(repo, proxy, through):
    repo.record(say("warm", "up"), by())
    with through(timeout=3) as frozen, ThreadPoolExecutor(1) as pool:
        proxy.fault = "hold"
        late = pool.submit(frozen.record, say("frozen", "cell", 1), by())
        wait_for(proxy.struck.is_set)

        other = repo.record(say("other", "cell", 1), by())

        proxy.released.set()
        assert late.result().commit == other.commit + 1
    assert [claim.subject for claim in repo.now().claims(predicate="cell")] == ["other", "frozen"]
    assert audit(repo.now()).ok


@pytest.mark.parametrize("either_way", ["under the lock"], indirect=True)
def test_a_writer_that_cannot_get_the_lock_is_told_that_the_graph_is_busy(repo, proxy, through):
    with through() as holder, through(timeout=0.3) as waiter, ThreadPoolExecutor(1) as pool:
        proxy.fault = "hold"
        held = pool.submit(holder.record, say("holder", "p"), by())
        wait_for(proxy.struck.is_set)
        with pytest.raises(quoth.Busy):
            waiter.record(say("waiter", "p"), by())
        proxy.released.set()
        assert list(repo.as_of(held.result().commit).claims()) == [held.result()]


def test_time_that_a_young_server_spends_on_planning_is_not_blamed_on_a_writer(
    repo, either_way, monkeypatch
):
    """Neo4j gives up a plan when the time runs out, so here only `plan` ever finishes one."""
    planned, plan, running = set(), database.Database.plan, database.running

    @contextmanager
    def slow_to_plan(name):
        if name not in planned:
            error = TimedOut("The write timed out.")
            error.statement = name
            raise error
        with running(name):
            yield

    monkeypatch.setattr(database, "running", slow_to_plan)
    monkeypatch.setattr(
        database.Database, "plan", lambda self, name: (plan(self, name), planned.add(name))
    )
    repo.define(OPEN)
    claim = repo.record(say("a", "cell", 1), by())
    monkeypatch.undo()
    assert len(planned) > 1
    assert list(repo.now().claims()) == [claim]


KILLED = """
import itertools, os, signal
from quoth.ledger.write import applying, cutting
from quoth_cli.__main__ import main

def commits(steps):
    yield from itertools.islice(cutting.commits(steps), 3)
    os.kill(os.getpid(), signal.SIGKILL)

cutting.BATCH = cutting.WHOLE = 10
applying.commits = commits
main()
"""


def test_a_killed_load_leaves_whole_commits_and_the_same_command_finishes_it(repo, cli, tmp_path):
    path = tmp_path / "claims.jsonl"
    rows = ({"subject": f"s{n}", "predicate": "p", "object": "o"} for n in range(60))
    path.write_text("\n".join(map(json.dumps, rows)))

    assert subprocess.run([sys.executable, "-c", KILLED, "load", path]).returncode == -9

    (report,) = cli("load", path, "--json").rows
    # The third commit was on its way.
    assert report["unchanged"] in (20, 30)
    assert report["unchanged"] + report["created"] == 60
    assert audit(repo.now()).ok


@pytest.mark.slow
def test_a_server_killed_among_commits_loses_and_doubles_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("QUOTH_HOME", str(tmp_path))
    server, stop, acknowledged = Server(tmp_path), threading.Event(), []

    def write(repo, name):
        while not stop.is_set():
            number = sum(claim.subject == name for claim in acknowledged)
            statement = say(name, "value", number, key=os.urandom(8).hex())
            acknowledged.append(repo.record(statement, by()))

    try:
        with short_lived(), quoth.connect(timeout=600) as repo, ThreadPoolExecutor(4) as pool:
            address = server.status()
            repo.define(OPEN)
            writers = [pool.submit(write, open_graph(repo, repo.graph), name) for name in "abcd"]
            try:
                wait_for(lambda: len(acknowledged) > 30)
                # The writers start it again by themselves, and follow it to another port.
                (tmp_path / "ports").unlink()
                os.kill(address.pid, signal.SIGKILL)
                before = len(acknowledged)
                wait_for(lambda: len(acknowledged) > before + 10 or any(w.done() for w in writers))
                assert server.status().pid != address.pid
            finally:
                stop.set()
            for writer in writers:
                writer.result()

            assert list(repo.now().claims()) == sorted(acknowledged, key=lambda claim: claim.commit)
            assert audit(repo.now()).ok
    finally:
        discard(server)


def test_a_commit_stays_in_doubt_whatever_goes_wrong_while_asking(
    repo, proxy, through, monkeypatch
):
    read, refusals = commit.read, [quoth.DatabaseError("The server is shutting down.")]

    def refusing_once(*arguments, **how):
        if proxy.struck.is_set() and refusals:
            raise refusals.pop()
        return read(*arguments, **how)

    monkeypatch.setattr(commit, "read", refusing_once)
    with through() as flaky:
        proxy.fault = "cut after"
        claim = flaky.record(say("a", "cell", 1), by())
    assert not refusals and list(repo.now().claims()) == [claim]


def test_a_commit_whose_last_part_fails_leaves_nothing(repo, monkeypatch, either_way):
    repo.define(OPEN)
    first = repo.record(say("a", "cell", 1), by())
    statements = columns.statements

    def spoiled(*arguments):
        for name, parameters in statements(*arguments):
            yield f"{name}:ledger/write/link", {**parameters, "links": "not a map"}

    monkeypatch.setattr(columns, "statements", spoiled)
    with pytest.raises(quoth.DatabaseError):
        repo.supersede(first.id, say("a", "cell", 2), by())
    assert list(repo.now().claims(status=None)) == [first]
    assert repo.now().commit == first.commit and audit(repo.now()).ok
