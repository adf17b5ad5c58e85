"""A commit takes as few round trips as it can, and what a writer remembers never misleads it."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import quoth
from proxy import Proxy
from quoth import Source
from quoth.audit import audit
from quoth.graphs import drop_graph, list_graphs, open_graph
from quoth.ledger import writer_of
from quoth.ledger.plan import quotes
from quoth.ledger.write import commit, cutting
from quoth.ledger.write.committer import Committer
from story import OPEN, by, say, triples


def test_a_supersession_takes_one_trip_or_two(graph, server):
    with closing(Proxy(server.uri)) as proxy:
        repo = quoth.connect(proxy.uri, auth=(server.username, server.password), graph=graph.graph)

        def trips(claim):
            before = proxy.trips
            successor = repo.supersede(claim.id, say("a", "cell", claim.object + 1), by())
            return proxy.trips - before, successor

        with repo:
            mine = repo.record(say("a", "cell", 1), by())
            for _ in range(3):
                taken, mine = trips(mine)
                assert taken == 1
            assert trips(graph.supersede(mine.id, say("a", "cell", 9), by()))[0] == 2


def test_what_another_writer_did_meanwhile_is_never_missed(graph):
    other = open_graph(graph, graph.graph)
    mine = graph.record(say("a", "cell", 1), by())
    theirs = other.supersede(mine.id, say("a", "cell", 2), by())
    with pytest.raises(quoth.AlreadySuperseded, match=theirs.id):
        graph.supersede(mine.id, say("a", "cell", 3), by())

    mine = graph.record(say("a", "cell", 1), by())
    other.retract(mine.id, by())
    assert graph.record(say("a", "cell", 1), by()).restores == mine.id


def test_a_write_to_a_dropped_graph_does_not_bring_it_back(graph):
    mine = graph.record(say("a", "cell", 1), by())
    other = open_graph(graph, graph.graph)
    drop_graph(other, graph.graph)
    with pytest.raises(quoth.NotFound):
        graph.supersede(mine.id, say("a", "cell", 2), by())
    assert graph.graph not in [each.name for each in list_graphs(graph)]


writes = st.tuples(
    st.sampled_from([0, 0, 0, 1]),
    st.sampled_from(["record", "record", "supersede", "retract", "revert"]),
    st.sampled_from(["cell", "state", "value"]),
    st.integers(0, 2),
    st.sampled_from([None, "1", "2"]),
)


@settings(max_examples=4)
@given(st.lists(writes, min_size=20, max_size=30))
def test_both_ways_of_committing_give_the_same_graph(new_graph, steps):
    def history(wary):
        first = new_graph()
        repos = first, open_graph(first, first.graph)
        first.define(OPEN)
        for repo in repos:
            writer_of(repo)._committer.is_wary = lambda: wary
        for who, action, predicate, value, digest in steps:
            repo, said = repos[who], say("a", predicate, value)
            receipt = by(Source(name="doc", digest=digest))
            old = next(repo.now().claims(predicate=predicate), None)
            if action == "record" or old is None:
                repo.record(said, receipt)
            else:
                getattr(repo, action)(old.id, *[said][: action == "supersede"], receipt)
        assert audit(first.now()).ok
        claims = list(first.now().claims(status=None))
        return [
            (c.commit, c.statement, c.ended_commit, bool(c.restores), c.provenance.source_digest)
            for c in claims
        ]

    assert history(wary=False) == history(wary=True)


def test_a_commit_in_flight_does_not_change_what_a_past_moment_meant(graph, monkeypatch):
    first = graph.record(say("a", "cell", 1), by())
    other, run_alone, asked = open_graph(graph, graph.graph), Committer.run_alone, []

    def delayed(committer, name, parameters):
        if name == "ledger/write/commit" and not asked:
            moment = datetime.now(UTC)
            asked.extend([moment, other.as_of(moment).commit])
        return run_alone(committer, name, parameters)

    monkeypatch.setattr(Committer, "run_alone", delayed)
    second = graph.supersede(first.id, say("a", "cell", 2), by())
    assert asked[1] == graph.as_of(asked[0]).commit == first.commit < second.commit


@pytest.mark.parametrize("hours", [-1, 1])
def test_commits_are_stamped_by_the_servers_clock(graph, hours):
    first = graph.record(say("a", "cell", 1), by())
    writer_of(graph)._committer._clock_offset = timedelta(hours=hours)
    before = datetime.now(UTC)
    second = graph.supersede(first.id, say("a", "cell", 2), by())
    assert abs(second.recorded_at - before) < timedelta(minutes=5)


@pytest.mark.parametrize("cited", ["with its text", "by name"])
def test_a_load_seeks_its_quotes_before_it_takes_the_lock(graph, monkeypatch, either_way, cited):
    source = Source(name="doc", text="Nothing of the kind.")
    graph.record(say("a", "p"), by(source))
    read, match, locked, sought = commit.read, quotes.match, [], []

    def reading(*arguments, **how):
        locked.append("create" in how)
        return read(*arguments, **how)

    monkeypatch.setattr(cutting, "BATCH", 20)
    monkeypatch.setattr(cutting, "WHOLE", 20)
    monkeypatch.setattr(commit, "read", reading)
    monkeypatch.setattr(quotes, "match", lambda *it: sought.append(locked[-1]) or match(*it))
    rows = [say(f"s{n}", "p", quote=f"misquote {n}") for n in range(60)]
    graph.record_many(rows, by(source if cited == "with its text" else "doc"))

    assert sought == [False] * 60 and len(triples(graph.now())) == 61
    assert {claim.quote_match for claim in graph.now().claims()} == {None, "not_found"}
