"""Changes are planned first and committed later. What happens between must never be missed."""

from collections import Counter

import pytest

import quoth
from quoth import Rejected, Row, Source
from quoth.audit import audit
from quoth.ledger import Load, load
from quoth.ledger.write import applying, cutting
from story import OPEN, by, say, triples

CELLS = [say(f"s{n:02}", "cell", n) for n in range(24)]


@pytest.fixture(autouse=True)
def small_commits(monkeypatch, repo):
    monkeypatch.setattr(cutting, "BATCH", 4)
    monkeypatch.setattr(cutting, "WHOLE", 10)
    monkeypatch.setattr(applying, "_WORTH_TRUSTING", 1)
    repo.define(OPEN)


def sizes(repo, since):
    """How many facts each later commit started."""
    return [count for update in repo.feed(since) if (count := len(update.started))]


def load_with(repo, rows, meanwhile):
    """Load, and call `meanwhile` when three batches have committed."""

    def progress(phase, done, _):
        if (phase, done) == ("writing", 12):
            meanwhile()

    return load(repo, rows, Load(by(), progress=progress))


@pytest.mark.parametrize(("changed", "commits"), [(10, [10]), (11, [4, 4, 3])])
@pytest.mark.parametrize("complete", [True, False])
def test_an_update_within_the_limit_is_one_commit_whatever_its_file(
    repo, changed, commits, complete
):
    since = repo.record_many(CELLS, by()).commit
    rows = [say(f"s{n:02}", "cell", n + 100 * (n % 2 == 0 and n < 2 * changed)) for n in range(24)]
    assert repo.record_many(rows, by(), complete=complete).superseded == changed
    assert sizes(repo, since) == commits
    assert not audit(repo.now()).findings


def test_a_larger_update_is_cut_between_sources_with_their_retractions(repo):
    def rows(value, extra):
        for name, size in [("a", 3), ("b", 7), ("c", 2)]:
            yield from (
                Row(say(f"{name}{n}", "cell", value), by(name)) for n in range(size + extra)
            )

    since = repo.record_many(rows(1, 1), complete=True).commit
    repo.record_many(rows(2, 0), complete=True)
    ended = [{repo.now().get(id).subject[0] for id in update.ended} for update in repo.feed(since)]
    assert [each for each in ended if each] == [{"a"}, {"b"}, {"c"}]
    assert sizes(repo, since) == [3, 7, 2]


def test_a_correction_made_between_planning_and_committing_stays(repo):
    repo.record_many(CELLS, by())
    rows = [say(f"s{n:02}", "cell", n, fields={"confidence": 0.5}) for n in range(24)]

    def correct():
        if old := next(repo.now().claims(subject="s20", object=20), None):
            repo.supersede(old.id, say("s20", "cell", "right"), by())

    report = load_with(repo, rows, correct)
    assert (report.superseded, report.suppressed, report.unchanged) == (23, 1, 0)
    assert ("s20", "cell", "right") in triples(repo.now())


@pytest.mark.parametrize(("had", "left", "refused"), [(9, 4, True), (8, 4, False), (2, 0, False)])
def test_a_load_may_not_leave_a_source_with_under_half(repo, had, left, refused):
    others = [Row(cell, by("other")) for cell in CELLS]
    before = repo.record_many([*CELLS[:had], *others], by(), complete=True).commit
    if refused:
        with pytest.raises(quoth.LimitExceeded, match=r"4 of its 9 claims.*--draft"):
            repo.record_many([*CELLS[:left], *others], by(), complete=True)
        assert repo.now().commit == before
    allowed = "100%" if refused else None
    report = repo.record_many([*CELLS[:left], *others], by(), complete=True, max_retract=allowed)
    assert report.retracted == had - left


def test_a_source_may_replace_all_that_it_said(repo):
    repo.record_many(CELLS[:12], by(), complete=True)
    assert repo.record_many(CELLS[12:], by(), complete=True).retracted == 12


def test_a_claim_written_between_two_batches_is_superseded_not_doubled(repo):
    report = load_with(repo, CELLS, lambda: repo.record(say("s13", "cell", "other"), by()))
    assert (report.created, report.superseded) == (23, 1)
    assert triples(repo.now()) == [(f"s{n:02}", "cell", n) for n in range(24)]
    assert not audit(repo.now()).findings


def test_a_claim_that_was_there_before_the_load_is_found(repo):
    repo.record(CELLS[13], by())
    report = repo.record_many(CELLS, by())
    assert (report.created, report.unchanged) == (23, 1)
    assert not audit(repo.now()).findings


def test_a_source_and_run_of_an_earlier_batch_are_not_made_twice(repo, cypher):
    repo.record(say("a", "knows", "b"), by(Source(name="doc1", digest="1"), "run2"))
    rows = [Row(cell, by(f"doc{n // 4 % 3}", f"run{n // 5 % 3}")) for n, cell in enumerate(CELLS)]
    assert repo.record_many(rows).created == 24
    names = cypher("MATCH (s:Source {graph: $graph}) RETURN s.name AS name")
    assert Counter(row["name"] for row in names) == {"doc0": 1, "doc1": 1, "doc2": 1, "quoth": 1}
    assert not audit(repo.now()).findings


def test_no_batch_is_sent_after_an_interruption(repo):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_with(repo, CELLS, stop)
    assert len(triples(repo.now())) == 12


@pytest.mark.parametrize("about", [("\ud800", None), ("s00", "\udfff")])
def test_a_rejected_row_may_be_about_half_of_a_surrogate_pair(repo, about):
    bad = Rejected(where="row 1", message="Unreadable.", subject=about[0], predicate=about[1])
    with pytest.raises(quoth.RowsRejected, match="Unreadable"):
        repo.record_many([bad, CELLS[0]], by())
    report = repo.record_many([bad, CELLS[0]], by(), complete=True, skip_bad=True)
    assert (report.created, report.rejected) == (1, 1)
