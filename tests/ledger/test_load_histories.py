"""Versions of one source, loaded in any order, with kills, races and corrections in between.

After every load that finishes, the graph must equal that file but for the corrections.
"""

from collections import defaultdict
from contextlib import contextmanager
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import quoth
from quoth import Source
from quoth.audit import audit
from quoth.graphs import open_graph
from quoth.ledger import writer_of
from quoth.ledger.write import cutting
from story import OPEN, by, say

VERSIONS = {
    "A": dict.fromkeys("abcde", "A"),
    "B": dict.fromkeys("abcde", "B"),
    "C": {"a": "A", "b": "B", "onlyC": "C"},
    "D": {"a": "A", "onlyD": "D"},
}
versions = st.sampled_from(sorted(VERSIONS))


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(cutting, "BATCH", 2)
    monkeypatch.setattr(cutting, "WHOLE", 2)


def load(repo, version, named=True, **fields):
    rows = [say(name, "cell", value, fields=fields) for name, value in VERSIONS[version].items()]
    source = Source(name="doc", digest=version) if named else "doc"
    return repo.record_many(rows, by(source), complete=True, max_retract="100%")


def cells(repo):
    claims = list(repo.now().claims())
    found = {claim.subject: claim.object for claim in claims}
    assert len(found) == len(claims)
    return found


@contextmanager
def before_commit(repo, number, action):
    """Call `action` once, just before the repository's commit of this number, counted from 0."""
    writer, sent = writer_of(repo), count()
    write = writer.finish

    def interrupted(*arguments, **options):
        if next(sent) == number:
            action()
        return write(*arguments, **options)

    writer.finish = interrupted
    try:
        yield
    finally:
        del writer.finish


def kill():
    raise KeyboardInterrupt


class Loads(RuleBasedStateMachine):
    """`wrong` holds a cell's values that were `mended` since the source said another."""

    def __init__(self, repo):
        super().__init__()
        self.repo, self.rival = repo, open_graph(repo, repo.graph)
        self.cells, self.wrong, self.mended = {}, defaultdict(set), {}
        repo.define(OPEN)

    def reached(self, version, *, finished):
        """Check each cell against the version. One that was cut short may not have got to it."""
        file, found = VERSIONS[version], cells(self.repo)
        for name in {*file, *found, *self.cells}:
            before, said = self.cells.get(name), file.get(name)
            is_barred = said in self.wrong[name]
            after = self.mended[name] if is_barred else said
            assert found.get(name) in ([after] if finished else [before, after]), name
            if not is_barred and found.get(name) not in (before, None):
                self.wrong[name].clear()
        self.cells = found

    @rule(version=versions, confidence=st.sampled_from([0.8, 0.9]))
    def finished_load(self, version, confidence):
        load(self.repo, version, confidence=confidence)
        self.reached(version, finished=True)

    @rule(version=versions, commits=st.integers(1, 3))
    def killed_load(self, version, commits):
        try:
            with before_commit(self.repo, commits, kill):
                load(self.repo, version)
        except KeyboardInterrupt:
            self.reached(version, finished=False)
        else:
            self.reached(version, finished=True)

    @rule(version=versions, other=versions, commits=st.integers(0, 2))
    def racing_loads(self, version, other, commits):
        def overtake():
            self.reached(version, finished=False)
            load(self.rival, other)
            self.reached(other, finished=True)

        try:
            with before_commit(self.repo, commits, overtake):
                load(self.repo, version)
        except quoth.Conflict:
            assert commits > 0 and cells(self.repo) == self.cells
        else:
            self.reached(version, finished=True)

    @rule(name=st.sampled_from("abe"), value=st.sampled_from([None, "mended", "mended again"]))
    def correction(self, name, value):
        if (claim := next(self.repo.now().claims(subject=name), None)) and claim.object != value:
            self.wrong[name].add(self.cells.pop(name))
            self.mended[name] = value
            if value:
                self.repo.supersede(claim.id, quoth.Correction(object=value), by(None))
                self.cells[name] = value
            else:
                self.repo.retract(claim.id, by())

    def teardown(self):
        assert audit(self.repo.now()).ok


@pytest.mark.slow
def test_after_every_finished_load_the_graph_equals_its_file(new_graph):
    limits = settings(max_examples=6, stateful_step_count=25)
    run_state_machine_as_test(lambda: Loads(new_graph()), settings=limits)


def test_a_row_that_returns_is_never_without_its_correction(graph):
    load(graph, "A")
    for claim in list(graph.now().claims()):
        graph.supersede(claim.id, quoth.Correction(object="mended"), by(None))
    load(graph, "D")
    back = load(graph, "A")
    assert back.first_commit < back.commit
    for commit in range(back.first_commit, back.commit):
        assert not list(graph.as_of(commit).claims(object="A"))
    assert cells(graph) == dict.fromkeys("abcde", "mended")


def test_a_killed_return_to_an_old_version_is_undone_by_the_newer_one(graph):
    load(graph, "A"), load(graph, "B")
    with before_commit(graph, 1, kill), pytest.raises(KeyboardInterrupt):
        load(graph, "A")
    assert set(cells(graph).values()) == {"A", "B"}

    assert load(graph, "B").suppressed == 0
    assert cells(graph) == VERSIONS["B"]


@pytest.mark.parametrize("named", [True, False], ids=["by digest", "by name alone"])
def test_a_load_that_is_overtaken_before_it_writes_starts_again(graph, named):
    rival = open_graph(graph, graph.graph)
    with before_commit(graph, 0, lambda: load(rival, "C", named)):
        report = load(graph, "D", named)
    assert (report.unchanged, report.created, report.retracted) == (1, 1, 2)
    assert cells(graph) == VERSIONS["D"]


@pytest.mark.parametrize("named", [True, False], ids=["by digest", "by name alone"])
def test_a_load_that_is_overtaken_part_of_the_way_stops(graph, named):
    rival = open_graph(graph, graph.graph)
    with (
        before_commit(graph, 1, lambda: load(rival, "C", named)),
        pytest.raises(quoth.Conflict, match="Another load of doc"),
    ):
        load(graph, "B", named)
    assert cells(graph) == VERSIONS["C"]


def test_a_load_is_not_stopped_by_corrections_or_by_loads_of_other_sources(graph):
    def meanwhile():
        rival = open_graph(graph, graph.graph)
        rival.record_many([say("z", "cell", "other")], by("other"), complete=True)
        rival.retract(next(rival.now().claims(subject="a")).id, by())

    with before_commit(graph, 1, meanwhile):
        load(graph, "A")
    assert cells(graph) == {**dict.fromkeys("bcde", "A"), "z": "other"}


def test_each_reading_of_one_version_replaces_the_last_however_many_commits_it_took(graph):
    version = by(Source(name="doc", digest="1"))
    for reading in ("A", "B", "C", "A"):
        rows = [say(name, "cell", value) for name, value in VERSIONS[reading].items()]
        graph.record_many(rows, version, complete=True)
        assert cells(graph) == VERSIONS[reading]
