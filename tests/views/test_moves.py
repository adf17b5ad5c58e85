"""A private view shows exactly one commit, however it got there and whatever befell it."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest

import quoth
from plain_graphs import as_ring, private, ring, said, stored, unable_to_write
from quoth.beliefs import add_alias, prefer, remove_alias, withdraw_preference
from quoth.erase import erase
from quoth.graphs import drop_graph
from quoth.ledger import reader_of
from quoth.review import review
from quoth.views import choosing, filling, home, moving
from quoth.views.choosing import KEPT
from quoth.views.home import Home
from quoth.views.lens import Lens
from quoth.views.private import on_view
from quoth.views.surveys import survey
from story import OPEN, by, say

WORLD = quoth.Schema(
    version="open",
    predicates={
        **OPEN.predicates,
        "owner": {"cardinality": "one", "fields": {"*": {}}},
        "name": {"object": {}, "fields": {"*": {}}},
        "state": {"cardinality": "latest", "object": {}, "fields": {"*": {}}},
    },
)
PREDICATES = ["knows", "atom.knows", "owner", "owner", "is-a", "name", "cell", "state", "value"]


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


def manifests(repo):
    return Home(reader_of(repo.now()).database, repo.graph).manifests()


def fresh(driver, snapshot, lens=None):
    """A view that is built at the snapshot, whatever other views there are."""
    lens = (lens or Lens()).at(snapshot)
    seen = survey(reader_of(snapshot), lens)
    place = Home(seen.reader.database, snapshot.graph)
    manifest = moving.Mover(place, seen, lens).build("fresh")
    try:
        return stored(driver, manifest.label)
    finally:
        place.drop(manifest)


def change(repo, random):
    """One write or decision, on few enough names that they keep meeting."""
    choice, names = random.choice, "abcde"
    inputs = [claim.id for claim in repo.now().claims(kind=None)]

    def statement():
        derived = {"rule": "r", "derived_from": random.sample(inputs, min(len(inputs), 2))}
        kind = choice([{}, {}, {"kind": "atom", "rule": "r"}, derived if inputs else {}])
        return say(
            choice(names),
            choice(PREDICATES),
            choice([*names, None]),
            fields=choice([{}, {"confidence": random.random()}]),
            valid_from=choice([None, None, year(2020), year(2024)]),
            valid_to=choice([None, None, None, year(2025), year(2090)]),
            **kind,
        )

    source = choice(["one", "two"])
    receipt = by(source, extractor=choice(["x", "y"]))
    id = choice([claim.id for claim in repo.now().claims(status=None, kind=None)] or ["none"])
    verdict = choice(["wrong", "wrong", "right"])
    everywhere = verdict == "wrong" and choice([True, False])
    actions = [
        *[lambda: repo.record_many([statement() for _ in range(4)], receipt, skip_bad=True)] * 4,
        lambda: repo.record_many([statement()], receipt, complete=True),
        lambda: repo.supersede(id, statement(), receipt),
        lambda: repo.retract(id, receipt),
        lambda: repo.revert(id, receipt),
        *[lambda: review(repo, id, verdict=verdict, reviewer="r", any_source=everywhere)] * 2,
        *[lambda: review(repo, source=source, verdict=choice(["wrong", "right"]), reviewer="r")]
        * 2,
        *[lambda: add_alias(repo, *random.sample(names, 2), source=choice([None, source]))] * 2,
        *[lambda: remove_alias(repo, choice(names), source=choice([None, None, source]))] * 2,
        lambda: prefer(repo, sources=[source], predicate=choice([None, "owner"])),
        lambda: withdraw_preference(repo, "source", choice([None, "owner"])),
    ]
    with suppress(quoth.Conflict, quoth.NotFound, quoth.InvalidInput):
        choice(actions)()
    return id


@pytest.mark.parametrize("seed", range(int(os.environ.get("QUOTH_VIEW_SEEDS", "3"))))
def test_a_moved_view_equals_one_built_afresh(repo, driver, monkeypatch, seed):
    random = Random(seed)
    monkeypatch.setattr(choosing.Chooser, "_worth_moving", lambda *_, **__: True)
    if seed % 3 == 0:
        monkeypatch.setattr(moving, "PAIRS", 4)
        monkeypatch.setattr(filling, "BATCH", 3)
    kinds = ("fact", "atom") if seed % 2 else ("fact",)
    moments = [None, *map(year, (2019, 2020, 2022, 2024, 2025, 2095))] if seed % 3 else ["any"]
    withouts = [None, None, ("one", frozenset()), ("one", frozenset("x")), ("two", frozenset("y"))]
    repo.define(WORLD)
    views, sizes = set(), []
    for round in range(4):
        for _ in range(9):
            id = change(repo, random)
        if round == 2:
            erase(repo, claim=id, agent="desk", reason="asked")
        head = repo.now().commit
        for commit in (head, random.randint(1, head), random.randint(head // 2, head)):
            lens = Lens(kinds, random.choice(moments), random.choice(withouts))
            snapshot = repo.as_of(commit)
            moved = private(driver, snapshot, lens)
            views.update(manifest.id for manifest in manifests(repo))
            assert moved == fresh(driver, snapshot, lens), f"commit {commit}"
            sizes.append(sum(map(len, moved)))
    assert len(views) == 2, "one view was moved about, and built again only after the erasure"
    assert max(sizes) > 2


KILLED = """
import os, signal, sys
import quoth
from quoth.views import filling, moving
from quoth.views.private import on_view

filling.BATCH = moving.PAIRS = 10
write, batches = filling.Filler._write, []

def write_and_stop(self, batch):
    write(self, batch)
    batches.append(batch)
    if len(batches) == 2:
        os.kill(os.getpid(), getattr(signal, sys.argv[1]))

filling.Filler._write = write_and_stop
on_view(quoth.connect().now(), print)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_killed_build_or_move_is_never_served_and_is_repaired(repo, driver, environment):
    def kill():
        assert subprocess.run([sys.executable, "-c", KILLED, "SIGKILL"]).returncode == -9
        (manifest,) = manifests(repo)
        with unable_to_write(), pytest.raises(quoth.NoView):
            private(driver, repo.now())
        return manifest

    repo.define(OPEN)
    first = ring(repo, 30, 1)
    assert 0 < len(stored(driver, kill().label)[1]) < 30
    assert said(private(driver, first)) == as_ring(30, 1)

    # The repair goes back to where the move began, so no commit lies between to tell what to mend.
    ring(repo, 30, 2)
    torn = kill()
    assert said(stored(driver, torn.label)) not in (as_ring(30, 1), as_ring(30, 2))
    assert said(private(driver, first)) == as_ring(30, 1)
    assert [manifest.id for manifest in manifests(repo)] == [torn.id]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_frozen_mover_is_reported_and_not_waited_for(repo, driver, environment, monkeypatch):
    monkeypatch.setattr(home, "PATIENCE", 0.5)
    repo.define(OPEN)
    now = ring(repo, 30, 1)
    with subprocess.Popen([sys.executable, "-c", KILLED, "SIGSTOP"]) as frozen:
        try:
            os.waitpid(frozen.pid, os.WUNTRACED)
            with pytest.raises(quoth.Busy, match="has stood still"):
                private(driver, now)
        finally:
            frozen.send_signal(signal.SIGKILL)
    monkeypatch.undo()
    assert said(private(driver, now)) == as_ring(30, 1)


def test_a_commit_that_changes_no_belief_disturbs_no_question(repo, driver):
    repo.define(OPEN)
    then, asked = ring(repo, 3, 1), []

    def ask(view):
        with repo.run():
            asked.append(on_view(repo.now(), lambda later: later.label))
        return view.label

    assert [on_view(then, ask)] == asked


def test_askers_of_many_moments_each_get_their_own(repo, driver):
    repo.define(OPEN)
    moments = {step: ring(repo, 8, step) for step in (1, 2, 3)}

    def ask(step):
        return said(private(driver, moments[step])) == as_ring(8, step)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(ask, [1, 2, 3] * 6))


def test_a_graph_keeps_few_views_and_drops_the_idlest(repo, driver, cypher):
    repo.define(OPEN)
    now = ring(repo, 3, 1)
    lenses = [Lens((kind,), at) for kind in ("fact", "atom", "candidate") for at in (None, "any")]
    lenses = lenses[: KEPT + 1]
    private(driver, now, lenses[0])
    (first,) = manifests(repo)
    for lens in lenses[1:]:
        private(driver, now, lens)
    assert {manifest.family for manifest in manifests(repo)} == {lens.family for lens in lenses[1:]}
    assert (
        cypher("MATCH (n:QuothPlain) WHERE n.quoth_key STARTS WITH $id RETURN n", id=first.id) == []
    )


def test_a_far_past_gets_a_view_of_its_own(repo, driver, monkeypatch):
    monkeypatch.setattr("quoth.views.choosing.NEAR", 5)
    repo.define(OPEN)
    then, now = ring(repo, 3, 1), ring(repo, 40, 1)
    labels = [on_view(each, lambda view: view.label) for each in (now, then)]
    repo.record(say("e0", "cell", 2), by())
    assert on_view(repo.now(), lambda view: view.label) == labels[0] != labels[1]


def test_with_no_right_to_write_only_the_moment_asked_for_is_answered(repo, driver):
    repo.define(OPEN)
    first, second, third = (ring(repo, 4, step) for step in (1, 2, 3))
    private(driver, second)
    with unable_to_write():
        assert said(private(driver, second)) == as_ring(4, 2)
        for other in (first, third):
            with pytest.raises(quoth.NoView, match=f"no ready view of commit {other.commit}"):
                private(driver, other)


def test_a_graph_made_again_is_not_shown_its_forerunner(repo, driver, monkeypatch):
    repo.define(OPEN)
    before = ring(repo, 3, 1)
    private(driver, before)
    # An earlier release knows nothing of views, and would leave them.
    monkeypatch.setattr("quoth.ledger.graphs.drop_views", lambda *_, **__: None)
    drop_graph(repo, repo.graph)
    monkeypatch.undo()
    repo.define(OPEN)
    after = ring(repo, 3, 2)
    assert after.commit == before.commit
    assert said(private(driver, after)) == as_ring(3, 2)
    with pytest.raises(quoth.Conflict, match="dropped"):
        private(driver, before)


def test_an_empty_graph_has_an_empty_view_and_gains_nothing(repo, driver):
    assert private(driver, repo.now()) == ({}, [])
    assert manifests(repo) == []
