import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import quoth
from quoth.undo import revert_run, steps
from story import OPEN, by, say, triples


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(steps, "BATCH", 3)


def load(repo, run, **cells):
    repo.define(OPEN)
    rows = [say(subject, "cell", value) for subject, value in cells.items()]
    return repo.record_many(rows, by(run=run), complete=True, max_retract="100%")


def cells(snapshot):
    return {subject: value for subject, _, value in triples(snapshot)}


def test_a_revert_appends_and_can_itself_be_reverted(repo):
    load(repo, "good", a=1, b=1, c=1)
    bad = load(repo, "bad", a=1, b=2, d=2)

    preview = revert_run(repo, "bad", dry_run=True)
    assert repo.now().commit == bad.commit
    undone = revert_run(repo, "bad", reason="wrong column")

    assert (undone.restored, undone.retracted, undone.left_alone) == (2, 1, 0)
    assert preview.changes == undone.changes
    assert cells(repo.now()) == {"a": 1, "b": 1, "c": 1}
    assert cells(repo.as_of(bad.commit)) == {"a": 1, "b": 2, "d": 2}
    receipt = next(repo.now().claims(subject="b")).provenance
    assert (receipt.source, receipt.run, receipt.reason) == ("doc", undone.run, "wrong column")
    assert load(repo, "again", a=1, b=2, d=2).suppressed == 2

    revert_run(repo, "again")
    revert_run(repo, undone.run)
    assert cells(repo.now()) == {"a": 1, "b": 2, "d": 2}


def test_later_work_is_kept_and_listed(repo):
    load(repo, "good", a=1, b=1, c=1)
    load(repo, "bad", a=2, b=2)
    repo.record(say("a", "cell", 3), by(run="later"))
    repo.record(say("c", "cell", 3), by(run="later"))

    undone = revert_run(repo, "bad")

    assert cells(repo.now()) == {"a": 3, "b": 1, "c": 3}
    assert [(left.claim.subject, left.claim.object) for left in undone.left] == [("a", 2), ("c", 1)]
    assert "run later has superseded" in undone.left[0].reason


def test_reverting_twice_changes_nothing_more(repo):
    load(repo, "good", a=1, b=1)
    load(repo, "bad", a=2, c=2)
    revert_run(repo, "bad")
    again = revert_run(repo, "bad")
    assert (again.restored, again.retracted, again.left_alone) == (0, 0, 3)


def test_child_runs_chains_and_merges_are_covered_but_effects_stay(repo):
    load(repo, "good", a=1, b=1, c=1)
    a, b, _ = repo.now().claims()
    with repo.run("agent"):
        repo.record(say("c", "cell", 2), by(run=None))
        with repo.run():
            repo.record(say("c", "cell", 3), by(run=None))
            repo.supersede([a.id, b.id], say("ab", "cell", 2), by(run=None))
            intent = repo.record(say("order", "refund", kind="intent"), by(run=None))
            effect = say("order", "paid", kind="effect", rule="r", derived_from=[intent.id])
            repo.record(effect, by(run=None))

    undone = revert_run(repo, "agent")

    assert cells(repo.now()) == {"a": 1, "b": 1, "c": 1}
    assert [left.claim.kind for left in undone.left] == ["effect"]
    assert list(repo.now().claims(kind="intent")) == []


def test_a_restored_conclusion_rests_on_its_restored_input(repo):
    repo.define(OPEN)
    for run, value in (("good", 1), ("bad", 2)):
        base = repo.record(say("base", "cell", value), by(run=run))
        repo.record(say("sum", "cell", value, rule="r", derived_from=[base.id]), by(run=run))
    revert_run(repo, "bad")
    base, total = repo.now().claims()
    assert (base.object, total.derived_from) == (1, (base.id,))


def test_an_unknown_run_is_refused(repo):
    with pytest.raises(quoth.NotFound):
        revert_run(repo, "nothing")


tables = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 2))


@settings(max_examples=8)
@given(st.lists(tables, min_size=2, max_size=4))
def test_runs_undone_in_turn_give_each_earlier_version(new_graph, versions):
    repo = new_graph()
    for number, version in enumerate(versions):
        load(repo, f"v{number}", **version)
        repo.record_many([quoth.Run(id=f"v{number}")])
    for number in reversed(range(len(versions))):
        revert_run(repo, f"v{number}")
        assert cells(repo.now()) == ([{}, *versions])[number]
