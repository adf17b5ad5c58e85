"""Scratch graphs."""

import pytest

from quoth import Provenance, trace
from quoth.graphs import list_graphs
from story import say, triples


def exists(repo, name):
    return name in {graph.name for graph in list_graphs(repo)}


def test_writes_need_no_receipt_and_only_the_graphs_coming_and_going_show_in_the_parent(repo):
    with repo.run("plan", agent="bot"), trace.scratch(repo) as pad:
        pad.record(say("idea", "weighs", 3))
        assert triples(pad.now()) == [("idea", "weighs", 3)]
        during = repo.now()
    assert not exists(repo, pad.graph)
    assert triples(during, kind=None, status=None) == []
    notes = repo.now().claims(kind="system", subject=pad.graph)
    assert [(n.predicate, n.provenance.run, n.provenance.agent) for n in notes] == [
        ("scratch-created", "plan", "bot"),
        ("scratch-removed", "plan", "bot"),
    ]
    graphs = (trace.get_run(then, "plan").scratch_graphs[0] for then in (during, repo.now()))
    assert [(each.graph, each.removed) for each in graphs] == [
        (pad.graph, False),
        (pad.graph, True),
    ]


def test_outside_any_run_it_is_a_run_of_quoths_own_and_an_error_still_removes_it(repo):
    with pytest.raises(KeyError), trace.scratch(repo) as pad:
        raise KeyError
    assert not exists(repo, pad.graph)
    assert [(run.agent, run.status) for run in trace.list_runs(repo.now())] == [("quoth", "failed")]


def test_a_run_in_a_scratch_graph_does_not_capture_writes_to_the_parent(repo):
    with repo.run("plan"), trace.scratch(repo) as pad, pad.run("what-if"):
        kept = repo.record(say("a", "b", "c"), Provenance(source="doc", schema_version="open"))
        tried = pad.record(say("a", "b", "d"))
    assert (kept.provenance.run, tried.provenance.run) == ("plan", "what-if")
