"""Questions beside writes, and beside one another."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

import quoth
from plain_graphs import as_ring, private, ring, said, stored, unable_to_write
from quoth import views
from quoth.ledger import reader_of
from quoth.views import choosing, filling, moving
from quoth.views.private import on_view
from quoth.views.sharing import askers_of
from story import OPEN, by, say


@pytest.fixture(autouse=True)
def defined(repo):
    repo.define(OPEN)


@pytest.fixture
def other(repo, environment):
    """The same graph through another connection, which shares no more than another process does."""
    with quoth.connect(graph=repo.graph) as connected:
        yield connected


@pytest.fixture
def rewrites(monkeypatch):
    """Gains an item whenever a move changes a view's nodes."""
    made, clear = [], filling.Filler.clear
    monkeypatch.setattr(filling.Filler, "clear", lambda *given: made.append(clear(*given)))
    return made


@pytest.mark.parametrize("connections", [1, 2])
def test_each_answer_is_of_one_commit_and_no_older_than_an_acknowledged_write(
    repo, other, connections
):
    # Each commit gives both cells its own number, so an answer shows which commit it is really of.
    def write():
        number = repo.now().commit + 1
        repo.record_many([say(name, "cell", number) for name in "ab"], by())
        acknowledged.append(number)

    def ask(number):
        own, or_later, asked = (repo, other)[number % connections], number > 0, 0
        while not done.is_set() or not asked:
            floor, snapshot = acknowledged[-1], own.now(or_later=or_later)
            answer = views.query(snapshot, "MATCH (n) RETURN n.cell")
            assert answer.rows == [[answer.commit]] * 2
            assert answer.commit >= floor
            assert or_later or answer.commit == snapshot.commit
            asked += 1

    acknowledged, done = [], threading.Event()
    write()
    with ThreadPoolExecutor(6) as pool:
        asking = [pool.submit(ask, number) for number in range(6)]
        try:
            for _ in range(25):
                write()
        finally:
            done.set()
        for each in asking:
            each.result()


def test_all_who_wait_share_one_move(repo, rewrites, monkeypatch):
    on_view(ring(repo, 3, 1), bool)
    first, *rest = (ring(repo, 3, step) and repo.now(or_later=True) for step in (2, 1, 2, 1, 2, 1))
    askers, moving_now, move = askers_of(reader_of(first)), threading.Event(), moving.Mover.move

    def slowly(*given):
        if not moving_now.is_set():
            moving_now.set()
            while sum(group.present for group in list(askers._waiting.values())) < len(rest):
                time.sleep(0.01)
        return move(*given)

    def commit_of(snapshot):
        return on_view(snapshot, lambda view: view.commit)

    monkeypatch.setattr(moving.Mover, "move", slowly)
    with ThreadPoolExecutor(6) as pool:
        leader = pool.submit(commit_of, first)
        moving_now.wait()
        assert list(pool.map(commit_of, rest)) == [rest[-1].commit] * len(rest)
    assert (leader.result(), len(rewrites)) == (first.commit, 2)
    assert commit_of(repo.as_of(first.commit)) == first.commit


def test_a_slow_question_keeps_its_view_and_holds_nobody_up(repo, driver):
    then, now, seen = ring(repo, 3, 1), ring(repo, 3, 2), []

    def ask(view):
        assert said(private(driver, now)) == as_ring(3, 2)
        seen.append(said(stored(driver, view.label)))

    on_view(then, ask)
    assert seen == [as_ring(3, 1)]


def test_a_question_that_another_process_disturbs_is_asked_again_and_left_alone(
    repo, other, driver
):
    then, seen = ring(repo, 3, 1), []

    def ask(view):
        ring(repo, 3, 2 * (not seen))
        assert said(private(driver, other.now())) == as_ring(3, 2 * (not seen))
        seen.append(said(stored(driver, view.label)))
        if len(seen) == 1:
            time.sleep(4 * choosing.BRIEF)

    on_view(then, ask)
    assert seen == [as_ring(3, 2), as_ring(3, 1)]


@pytest.mark.parametrize("differing", ["commit", "valid time"])
def test_two_moments_that_are_asked_in_turn_get_a_view_each(repo, rewrites, differing):
    change, before = (datetime(year, 1, 1, tzinfo=UTC) for year in (2020, 2010))
    repo.record(say("a", "cell", "old"), by())
    then = repo.now()
    repo.record(say("a", "cell", "new", valid_from=change), by())
    past = (then, None) if differing == "commit" else (repo.now(), before)
    for turn in range(5):
        if turn == 2:
            rewrites.clear()
        for (snapshot, valid_at), cell in (((repo.now(), None), "new"), (past, "old")):
            answer = views.query(snapshot, "MATCH (n) RETURN n.cell", valid_at=valid_at)
            assert answer.rows == [[cell]]
    assert rewrites == []


def test_a_load_leaves_a_view_ready_and_builds_none(repo, tmp_path):
    def load(*rows):
        (tmp_path / "links.csv").write_text("\n".join(["subject,predicate,object", *rows]))
        repo.load(tmp_path / "links.csv")

    def links():
        return repo.now().query("MATCH ()-->() RETURN count(*)").rows

    load("a,knows,b")
    with unable_to_write(), pytest.raises(quoth.NoView):
        links()
    assert links() == [[1]]
    load("a,knows,b", "b,knows,c")
    with unable_to_write():
        assert links() == [[2]]
