"""Evidence stays apart from interpretation, and an executor does not act twice."""

import pytest

from quoth import InvalidDerivation, InvalidInput, RowsRejected, Source
from quoth.explain import attempts
from story import by, say

BROKEN = [
    ("atom", ["atom"], "r", "one source"),
    ("atom", [], None, "mapper"),
    ("fact", ["atom"], None, "name its rule"),
    ("fact", ["candidate"], "r", "provisional"),
    ("intent", ["proposal"], "r", "provisional"),
    ("fact", ["proposal", "decision"], "r", "becomes an intent"),
    ("decision", ["atom"], "r", "adjudicates"),
    ("decision", [], "r", "adjudicates"),
    ("fact", ["intent"], "r", "request"),
    ("candidate", ["intent"], "r", "request"),
    ("effect", ["fact"], "r", "one intent"),
    ("effect", [], "r", "one intent"),
    ("effect", ["intent"], None, "evaluator"),
    ("fact", ["effect"], "r", "not evidence"),
    ("candidate", ["effect"], "r", "not evidence"),
]


@pytest.fixture
def each_kind(make):
    make("atom", "atom")
    make("candidate", "candidate", "atom")
    make("proposal", "proposal", "atom")
    make("decision", "decision", "candidate", "proposal")
    make("fact", "fact", "candidate", "decision")
    make("intent", "intent", "proposal", "decision")
    make("gate", "gate", "intent")
    make("effect", "effect", "intent", "gate")


def test_writes_that_break_the_rules_of_a_kind_are_refused(repo, make, each_kind):
    before = repo.now().commit
    for kind, inputs, rule, reason in BROKEN:
        with pytest.raises(InvalidDerivation, match=reason):
            make(kind, "new", *inputs, rule=rule)
    with pytest.raises(RowsRejected, match="provisional"):
        repo.record_many([say("x", "p", rule="r", derived_from=["candidate"])], by())
    assert repo.now().commit == before


def test_a_fact_and_an_intent_never_supersede_each_other(repo, each_kind):
    with pytest.raises(InvalidDerivation, match="cannot supersede"):
        repo.supersede("intent", say("x", "p"), by())


def test_only_an_effect_produces_a_source(make, each_kind):
    with pytest.raises(InvalidDerivation, match="Only an effect"):
        make("atom", "result", source=Source(name="bank", text="ok", produced_by="intent"))


def test_inputs_must_be_active_or_earlier_in_the_same_commit(repo, make):
    make("atom", "old")
    repo.retract("old", by())
    with pytest.raises(InvalidDerivation, match="retracted"):
        make("fact", "late", "old")
    with repo.transaction(by()) as transaction:
        atom = transaction.record(say("a", "p", kind="atom", rule="m"))
        fact = transaction.record(say("f", "p", rule="r", derived_from=[atom.id]))
    assert fact.claim.derived_from == (atom.id,)


def refund(amount, *inputs, kind="intent"):
    return say("order", "cell", amount, kind=kind, rule="r", derived_from=inputs)


def test_running_the_rules_again_never_ends_an_effect(repo):
    intent = repo.record(refund(1), by())
    first = repo.record(refund(1, intent.id, kind="effect"), by())
    second = repo.record(refund(2, intent.id, kind="effect"), by())
    repo.record_many([refund(3, intent.id, kind="effect")], by(), complete=True)
    assert [repo.now().get(each.id).status for each in (first, second)] == ["active", "active"]


def test_an_executor_sees_that_it_acted_on_an_earlier_version(repo, make):
    make("fact", "a")
    make("fact", "b")
    old = repo.record(refund(10, "a"), by())
    other = repo.record(say("order", "other", kind="intent"), by())
    assert attempts(repo.now(), old.id) == []
    effect = repo.record(refund(10, old.id, kind="effect"), by())
    new = repo.record(refund(12, "b"), by())
    assert new.supersedes == (old.id,)
    assert attempts(repo.now(), new.id) == [effect]
    assert attempts(repo.now(), other.id) == []
    assert attempts(repo.as_of(effect.commit - 1), old.id) == []


def test_an_intent_withdrawn_and_reached_again_from_other_inputs_is_not_new(repo, make):
    make("fact", "a")
    make("fact", "b")
    old = repo.record(refund(10, "a"), by())
    effect = repo.record(refund(10, old.id, kind="effect"), by())
    repo.retract(old.id, by())
    again = repo.record(refund(10, "b"), by())
    assert not again.supersedes
    assert not again.restores
    assert attempts(repo.now(), again.id) == [effect]
    repo.retract(again.id, by())
    different = repo.record(refund(99, "b"), by())
    assert attempts(repo.now(), different.id) == []


def test_only_an_intent_has_attempts(repo, make):
    make("fact", "a")
    with pytest.raises(InvalidInput, match="kind fact"):
        attempts(repo.now(), "a")
