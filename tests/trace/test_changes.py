"""What a run changed, and how two runs or sources differ."""

import pytest

from quoth import NotFound, Provenance, trace
from story import by, say


def told(differences):
    return sorted(
        (
            d.outcome,
            (d.left or d.right).subject,
            d.left and d.left.object,
            d.right and d.right.object,
        )
        for d in differences
    )


def cells(**values):
    return [say(subject, "cell", value) for subject, value in values.items()]


def test_each_change_of_a_run_and_its_children_carries_its_receipt(repo, desk):
    assert [
        (c.outcome, c.before and c.before.id, c.after and c.after.id, c.receipt.run)
        for c in trace.changes(repo.now(), "request")
    ] == [
        ("superseded", desk.old.id, desk.new.id, "lookup"),
        ("retracted", desk.rumour.id, None, "research"),
        ("created", None, desk.owed.id, "pay"),
    ]


def test_changes_longer_than_a_page_come_whole_and_in_order(repo):
    repo.record_many([say(f"s{i}", "b", "c") for i in range(1_100)], by())
    repo.record(say("last", "b", "c"), by())
    found = [change.after.id for change in trace.changes(repo.now(), "run")]
    assert found == [claim.id for claim in repo.now().claims()]


def test_a_run_says_what_it_found_unchanged_too(repo):
    repo.record_many(cells(a=1, b=2, c=3), by(run="monday"), complete=True)
    repo.record_many(cells(a=1, b=20, d=4), by(run="tuesday"), complete=True)
    repo.record_many([], by(run="wednesday"), complete=True, max_retract="100%")
    differences = [
        ("changed", "b", 2, 20),
        ("only_left", "c", 3, None),
        ("only_right", "d", None, 4),
    ]
    now = repo.now()
    assert told(trace.compare_runs(now, "monday", "tuesday")) == differences
    everything = trace.compare_runs(now, "monday", "tuesday", same=True)
    assert told(everything) == [*differences, ("same", "a", 1, 1)]
    assert trace.get_run(now, "tuesday").confirmed == 1


def test_two_agents_that_record_the_same_do_not_differ(repo):
    here = Provenance(source="doc", schema_version="open")
    for id in ("first", "second"):
        with repo.run(id), repo.run():
            repo.record(say("a", "b", "c"), here)
            repo.retract(repo.record(say(id, "second", "thoughts"), here).id, here)
    assert told(trace.compare_runs(repo.now(), "first", "second", same=True)) == [
        ("same", "a", "c", "c")
    ]


def test_two_sources_are_compared_by_what_they_say(repo):
    tags = [say("t", "tag", name) for name in "xy"]
    repo.record_many([*cells(a=1, b=1), *tags], by("crm"))
    repo.record_many([*cells(a=1, b=1.0), tags[0].with_fields(sure=True)], by("billing"))
    assert told(trace.compare_sources(repo.now(), "crm", "billing")) == [
        ("changed", "b", 1, 1.0),
        ("changed", "t", "x", "x"),
        ("only_left", "t", "y", None),
    ]
    with pytest.raises(NotFound, match='no source "bill"'):
        trace.compare_sources(repo.now(), "crm", "bill")
