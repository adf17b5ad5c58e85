"""Retrievals, uses and outcomes: what each records, and what recording one again does."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from quoth import InvalidInput, NotFound, Source, usage
from quoth.model.errors import LimitExceeded
from story import CAUSE, FIRST, OPEN, SECOND, V1, V2, by, say, tell

WORK = "org/repo#14"


def test_equal_retrievals_are_separate_events_in_the_order_returned(repo):
    v1, v2 = tell(repo)
    first = usage.record_retrieval(repo, "cert", claims=[v2.id, v1.id], engine="grep", work=WORK)
    second = usage.record_retrieval(repo, "cert", claims=[v2.id, v1.id], engine="grep", work=WORK)
    assert first.id != second.id
    assert first.returned == (v2.id, v1.id)
    assert usage.lineage(repo.now(), work=WORK).retrievals == (second, first)
    assert usage.lineage(repo.now(), claim=v1.id).total_retrievals == 2
    assert usage.lineage(repo.now(), work="grep").total_retrievals == 0


def test_a_search_that_found_nothing_is_a_retrieval_too(repo):
    usage.record_retrieval(repo, "nothing")
    assert usage.summary(repo.now()).totals.retrievals == 1


@pytest.mark.parametrize("documents", [(None, "a.md", None, "a.md"), ("a.md", None)])
def test_a_use_is_recorded_once_with_or_without_its_document(repo, documents):
    _, claim = tell(repo)
    for document in documents:
        usage.record_use(repo, WORK, claims=[claim.id, claim.id[:8]], document=document)
    head = repo.now().commit
    usage.record_use(repo, WORK, claims=[claim.id], document="a.md", run="another")
    assert repo.now().commit == head
    (use,) = usage.lineage(repo.now(), work=WORK).uses
    assert use.documents == ("a.md",)


def test_a_second_document_joins_the_same_use(repo):
    _, claim = tell(repo)
    (first,) = usage.record_use(repo, WORK, claims=[claim.id], document="design.md")
    (second,) = usage.record_use(repo, WORK, claims=[claim.id], document="plan.md")
    assert (second.id, second.documents) == (first.id, ("design.md", "plan.md"))


def test_racing_reports_of_one_use_make_one(repo):
    _, claim = tell(repo)
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda _: usage.record_use(repo, WORK, claims=[claim.id]), range(6)))
    assert len({use.id for (use,) in found}) == 1


def test_a_use_keeps_its_version_and_counts_add_up_over_versions(repo):
    repo.define(V1)
    repo.define(V2)
    v1 = repo.record(CAUSE, FIRST)
    usage.record_use(repo, "early", claims=[v1.id])
    before = repo.now()
    v2 = repo.supersede(v1.id, CAUSE.with_fields(confidence=0.9), SECOND)
    usage.record_use(repo, "late", claims=[v2.id])
    (v3,) = repo.revert(v2.id, FIRST)
    for id in (v1.id, v2.id, v3.id):
        found = usage.lineage(repo.now(), claim=id)
        assert [(use.work, use.entry.id) for use in found.uses] == [
            ("late", v2.id),
            ("early", v1.id),
        ]
        assert (found.entry.id, found.standing.uses) == (v3.id, 2)
    assert [use.work for use in usage.uses_of(repo.now(), [v1.id])] == ["early"]
    then = usage.lineage(before, claim=v1.id)
    assert (then.entry.id, then.entry.status, then.total_uses) == (v1.id, "active", 1)


def test_a_source_is_used_by_name_digest_or_id_and_counted_over_its_versions(repo):
    old, new = Source(name="runbook", text="restart"), Source(name="runbook", text="renew")
    repo.record_many([old], by())
    repo.record_many([new], by())
    (first,) = usage.record_use(repo, "a", sources=[old])
    (second,) = usage.record_use(repo, "b", sources=["runbook"])
    (third,) = usage.record_use(repo, "c", sources=[first.entry.id])
    digests = [use.entry.digest for use in (first, second, third)]
    assert digests == [old.digest, new.digest, old.digest]
    found = usage.lineage(repo.now(), source="runbook", limit=2)
    assert ([use.work for use in found.uses], found.total_uses) == (["c", "b"], 3)


def test_a_repeated_outcome_corrects_and_the_past_keeps_the_first(repo):
    _, claim = tell(repo)
    usage.record_use(repo, WORK, claims=[claim.id])
    usage.record_outcome(repo, WORK, "success")
    then = repo.now()
    (use,) = usage.record_outcome(repo, WORK, "failure", note="it came back")
    assert (use.outcome, use.note) == ("failure", "it came back")
    now, before = (usage.lineage(s, claim=claim.id).standing for s in (repo.now(), then))
    assert (now.successes, now.failures, before.successes, before.failures) == (0, 1, 1, 0)
    assert now.learned_confidence == pytest.approx(0.72)
    assert before.learned_confidence == pytest.approx(0.92)
    assert repo.now().get(claim.id).fields == {"confidence": 0.9}


def test_an_outcome_for_one_entry_finds_the_version_that_was_used(repo):
    v1, v2 = tell(repo)
    usage.record_use(repo, WORK, claims=[v1.id], sources=["PM-2117"])
    usage.record_outcome(repo, WORK, "partial", claims=[v2.id])
    uses = usage.lineage(repo.now(), work=WORK).uses
    assert {use.entry.type: use.outcome for use in uses} == {"claim": "partial", "source": None}


def test_a_signal_takes_its_receipt_from_the_enclosing_run(repo):
    _, claim = tell(repo)
    with repo.run("triage", agent="bot"):
        (use,) = usage.record_use(repo, WORK, claims=[claim.id])
    signal = repo.now().get(use.id)
    assert (signal.kind, signal.provenance.run, use.agent) == ("system", "triage", "bot")
    assert [each.id for each in repo.now().claims(kind=None)] == [claim.id]


def test_graphs_share_no_usage(repo, new_graph):
    _, claim = tell(repo)
    usage.record_use(repo, WORK, claims=[claim.id])
    other = new_graph()
    assert usage.lineage(other.now(), work=WORK).uses == ()
    assert usage.standings(other.now(), [claim.id]) == {}
    with pytest.raises(NotFound):
        usage.record_use(other, WORK, claims=[claim.id])


def test_bad_signals_are_refused_and_write_nothing(repo):
    repo.define(OPEN)
    claim, other = (repo.record(say(name, "is", "x"), by()) for name in "ab")
    (use,) = usage.record_use(repo, WORK, claims=[claim.id])
    head = repo.now().commit
    for error, call in [
        (NotFound, lambda: usage.record_use(repo, "w", claims=[claim.id, "missing"])),
        (NotFound, lambda: usage.record_use(repo, "w", sources=["missing"])),
        (NotFound, lambda: usage.record_outcome(repo, "mistyped", "success")),
        (NotFound, lambda: usage.record_outcome(repo, WORK, "success", claims=[other.id])),
        (InvalidInput, lambda: usage.record_use(repo, "w")),
        (InvalidInput, lambda: usage.record_use(repo, "w", claims=claim.id)),
        (InvalidInput, lambda: usage.record_use(repo, "w", claims=[use.id])),
        (InvalidInput, lambda: usage.record_use(repo, " ", claims=[claim.id])),
        (InvalidInput, lambda: usage.record_use(repo, "two\nlines", claims=[claim.id])),
        (InvalidInput, lambda: usage.record_outcome(repo, WORK, "great")),
        (InvalidInput, lambda: usage.lineage(repo.now(), work=WORK, claim=claim.id)),
        (LimitExceeded, lambda: usage.record_retrieval(repo, "q" * 10_001)),
        (LimitExceeded, lambda: usage.record_use(repo, "w", claims=[claim.id] * 10_001)),
    ]:
        with pytest.raises(error):
            call()
    assert repo.now().commit == head
