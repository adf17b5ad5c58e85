"""What outcomes teach, and the summary of a graph."""

import pytest

from quoth import Source, usage
from story import OPEN, by, say


def record(repo, *names):
    repo.define(OPEN)
    return [repo.record(say(name, "fixes", "outage"), by()).id for name in names]


def ids(tallies):
    return [tally.entry.id for tally in tallies]


def test_fifteen_uses_validate_at_nine_tenths_and_mislead_at_three(repo):
    good, bad = record(repo, "renew", "restart")
    # Each ends on a run of the opposite, so that the verdict cannot rest on the last few.
    outcomes = {
        good: ["success"] * 13 + ["partial", "failure"],
        bad: ["failure"] * 10 + ["partial"] + ["success"] * 4,
    }
    for number in range(15):
        usage.record_use(repo, f"issue-{number}", claims=[good, bad])
        for id, results in outcomes.items():
            usage.record_outcome(repo, f"issue-{number}", results[number], claims=[id])
    found = usage.summary(repo.now())
    assert (ids(found.validated), ids(found.misleading)) == ([good], [bad])
    assert ids(found.load_bearing) == [good]
    assert found.validated[0].standing.success_rate == pytest.approx(0.9)
    assert found.misleading[0].standing.success_rate == pytest.approx(0.3)


def test_confidence_moves_a_fifth_of_the_way_and_a_correction_keeps_its_place(repo):
    (id,) = record(repo, "renew")

    def after(work, outcome):
        usage.record_use(repo, work, claims=[id])
        usage.record_outcome(repo, work, outcome)
        return usage.standings(repo.now(), [id])[id]

    assert after("a", "success").learned_confidence == pytest.approx(0.6)
    assert after("b", "partial").learned_confidence == pytest.approx(0.58)
    # As if "a" had failed all along: 0.5, then 0.4, then 0.42.
    corrected = after("a", "failure")
    assert corrected.learned_confidence == pytest.approx(0.42)
    assert (corrected.verdict, corrected.load_bearing) == (None, False)


def test_the_funnel_narrows_and_the_rest_were_never_consulted(repo):
    helped, failed, seen, direct, idle, old = record(repo, *"abcdef")
    repo.record_many([Source(name=name, text="words") for name in ("read", "unread")], by())
    start = repo.now()
    usage.record_retrieval(repo, "q", claims=[helped, failed, seen, old], sources=["read"])
    repo.supersede(old, say("f", "fixes", "nothing"), by())
    usage.record_use(repo, "one", claims=[helped, direct])
    usage.record_use(repo, "two", claims=[helped, failed])
    usage.record_outcome(repo, "one", "success")
    usage.record_outcome(repo, "two", "failure")

    found = usage.summary(repo.now(), limit=2)
    assert found.funnel == usage.Funnel(retrieved=5, used=2, helped=1)
    totals = found.totals
    assert (totals.retrievals, totals.uses, totals.works, totals.entries_used) == (1, 4, 2, 3)
    assert (totals.successes, totals.partials, totals.failures) == (2, 0, 2)
    assert (ids(found.most_used)[0], len(found.most_used)) == (helped, 2)
    assert [entry.title for entry in found.never_consulted] == ["unread", "e fixes outage"]
    assert list(usage.never_consulted(repo.now()))[-1].id == idle
    assert len(list(usage.never_consulted(start))) == 8
    assert usage.summary(start).totals.uses == 0
