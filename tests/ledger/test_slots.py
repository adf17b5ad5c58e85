import pytest

import quoth
from quoth import Rejected, Row, Schema, Source
from story import CAUSE, FIRST, SECOND, V1, V2, by, say, triples

COUNTS = ("created", "superseded", "retracted", "unchanged", "suppressed", "outdated", "rejected")


def counts(report):
    return {name: getattr(report, name) for name in COUNTS if getattr(report, name)}


def table(**cells):
    return [say(subject, "cell", value) for subject, value in cells.items()]


@pytest.mark.parametrize("complete", [True, False])
def test_loading_twice_changes_no_claim(graph, complete):
    rows = [*table(a=1, b=2), say("a", "knows", "b"), say("a", "knows", "b")]
    assert counts(graph.record_many(rows, by(), complete=complete)) == {"created": 4}
    before = list(graph.now().claims(status=None))
    assert counts(graph.record_many(rows, by(run="r2"), complete=complete)) == {"unchanged": 4}
    assert list(graph.now().claims(status=None)) == before
    notes = graph.now().claims(kind="system", predicate="confirmed", run="r2")
    assert sum(note.fields["count"] for note in notes) == 4


def test_recording_an_equal_statement_makes_no_commit(graph):
    claim = graph.record(say("a", "knows", "b"), by())
    assert graph.record(say("a", "knows", "b"), by(run="another")) == claim
    assert graph.now().commit == claim.commit


def test_a_better_confidence_supersedes_and_an_older_schema_does_not(repo):
    repo.define(V1)
    repo.define(V2)
    v1 = repo.record(CAUSE, FIRST)
    v2 = repo.record(CAUSE.with_fields(confidence=0.9), SECOND)

    assert v2.supersedes == (v1.id,)
    assert counts(repo.record_many([CAUSE], FIRST, complete=True)) == {"outdated": 1}
    with pytest.raises(quoth.Outdated):
        repo.record(CAUSE, FIRST)
    assert list(repo.now().claims()) == [v2]


def test_unrelated_facts_do_not_retire_each_other(graph):
    graph.record(say("a", "cell", 1), by())
    graph.record(say("a", "cell", 2), by(source="other"))
    graph.record(say("a", "cell", 3), by(extractor="model"))
    graph.record(say("a", "cell", 4, kind="candidate"), by())
    graph.record(say("a", "cell", 5, valid_from="2020-01-01T00:00:00Z"), by())
    graph.record(say("a", "knows", "b"), by())
    graph.record(say("a", "knows", "c"), by())
    assert list(graph.now().claims(kind=None, status="superseded")) == []


def test_the_latest_value_wins_whatever_its_source(graph):
    graph.record(say("task", "state", "open"), by())
    graph.record(say("task", "state", "done"), by(source="other"))
    assert triples(graph.now()) == [("task", "state", "done")]


def test_a_key_is_the_slot(graph):
    graph.record(say("a", "knows", "b", key="k"), by())
    graph.record(say("x", "likes", "y", key="k"), by())
    assert triples(graph.now()) == [("x", "likes", "y")]


def test_one_and_one_point_zero_and_text_one_differ(graph):
    claims = [graph.record(say("a", "cell", value), by()) for value in (1, 1.0, "1", True)]
    found = [claim.object for claim in graph.now().history(claims[0].id)]
    assert [type(value) for value in found] == [int, float, str, bool]


def test_a_complete_load_is_one_commit_that_retracts_what_is_absent(graph):
    graph.record_many(table(a=1, b=1, c=1), by(), complete=True)
    graph.record_many(table(z=1), by(source="other"))
    graph.record_many(table(y=1), by(extractor="model"))

    report = graph.record_many(table(a=1, b=2, d=1), by(), complete=True)

    assert counts(report) == {"unchanged": 1, "superseded": 1, "created": 1, "retracted": 1}
    assert report.first_commit == report.commit
    assert [row[0] for row in triples(graph.now())] == ["a", "b", "d", "y", "z"]
    assert counts(graph.record_many([], by(), complete=True, max_retract=3)) == {"retracted": 3}


def test_a_fact_that_returns_restores_the_old_one(graph):
    for rows in (table(a=1), [], table(a=1)):
        graph.record_many(rows, by(), complete=True)
    old, new = graph.now().claims(status=None)
    assert (old.status, new.status, new.restores) == ("retracted", "active", old.id)


@pytest.mark.parametrize("source", ["doc", "by hand"])
def test_a_correction_survives_until_the_source_says_something_new(graph, source):
    graph.record_many(table(a="wrong"), by(), complete=True)
    (wrong,) = graph.now().claims()
    graph.supersede(wrong.id, say("a", "cell", "right"), by(source=source))

    for _ in range(2):
        report = graph.record_many(table(a="wrong"), by(), complete=True)
        assert counts(report) == {"suppressed": 1}
    assert triples(graph.now()) == [("a", "cell", "right")]

    for value in ("new", "wrong"):
        graph.record_many(table(a=value), by(), complete=True)
        assert triples(graph.now(), source="doc") == [("a", "cell", value)]


def test_a_corrected_object_stays_while_the_source_mentions_what_it_corrects(graph):
    rows = [say("a", "knows", "typo")]
    graph.record_many(rows, by(), complete=True)
    graph.supersede(next(graph.now().claims()).id, say("a", "knows", "b"), by())

    assert counts(graph.record_many(rows, by(), complete=True)) == {"suppressed": 1}
    assert counts(graph.record_many([], by(), complete=True)) == {"retracted": 1}


def test_a_direct_record_brings_back_what_a_load_would_not(graph):
    claim = graph.record(say("a", "knows", "b"), by())
    graph.retract(claim.id, by())
    assert counts(graph.record_many([claim.statement], by())) == {"suppressed": 1}
    assert graph.record(claim.statement, by()).restores == claim.id


def test_mentions_of_one_slot_are_paired(graph):
    def load(*quotes):
        rows = [say("a", "knows", "b", quote=quote) for quote in quotes]
        return counts(graph.record_many(rows, by(), complete=True))

    assert load("p", "q", "r") == {"created": 3}
    assert load("r", "x", "p") == {"unchanged": 2, "superseded": 1}
    assert load("p", "y") == {"unchanged": 1, "created": 1, "retracted": 2}
    assert load("y") == {"unchanged": 1, "retracted": 1}


def test_two_values_for_one_cell_are_refused_with_both_places(graph):
    rows = [Row(say("a", "cell", n), where=f"f.csv:{n}") for n in (2, 9)]
    with pytest.raises(quoth.RowsRejected, match=r"f\.csv:2: .* another at f\.csv:9"):
        graph.record_many(rows, by())
    assert counts(graph.record_many(rows[:1] * 2, by())) == {"created": 1, "unchanged": 1}


def test_a_rejected_row_is_not_absent(graph):
    graph.record_many(table(a=1, b=1, c=1), by(), complete=True)
    bad = [say("a", "cell", float("nan")), Rejected(where="f:2", message="torn", subject="b")]

    report = graph.record_many(bad, by(), complete=True, skip_bad=True)
    assert counts(report) == {"rejected": 2, "retracted": 1}

    unreadable = [Rejected(where="f:1", message="not JSON")]
    report = graph.record_many(unreadable, by(), complete=True, skip_bad=True)
    assert counts(report) == {"rejected": 1} and report.warnings
    assert [row[0] for row in triples(graph.now())] == ["a", "b"]


def test_no_rule_ends_an_effect(graph):
    intent = graph.record(say("order", "refund", kind="intent"), by())
    for attempt in (1, 2):
        effect = say("order", "cell", attempt, kind="effect", rule="r", derived_from=[intent.id])
        graph.record_many([effect], by(source="gateway"), complete=True)
    assert [claim.object for claim in graph.now().claims(kind="effect")] == [1, 2]


@pytest.mark.parametrize("first", ["many", "one", "latest"])
@pytest.mark.parametrize("second", ["many", "one", "latest"])
def test_the_incoming_schema_decides_the_slot(repo, first, second):
    repo.define(Schema(version="1", predicates={"p": {"cardinality": first}}))
    repo.define(Schema(version="2", follows="1", predicates={"p": {"cardinality": second}}))
    olds = [repo.record(say(name, "p", "x"), by(schema_version="1")) for name in "abc"]

    same = repo.record(say("a", "p", "x"), by(schema_version="2"))
    changed = repo.record(say("b", "p", "y"), by(schema_version="2"))
    elsewhere = repo.record(say("c", "p", "y"), by("other", schema_version="2"))

    assert same.supersedes == (olds[0].id,)
    assert changed.supersedes == (() if second == "many" else (olds[1].id,))
    assert elsewhere.supersedes == ((olds[2].id,) if second == "latest" else ())


@pytest.mark.parametrize("second", ["one", "latest"])
def test_a_load_ends_all_that_a_narrower_slot_held_and_nothing_beside_it(repo, second):
    repo.define(Schema(version="1", predicates={"p": {}, "q": {}}))
    repo.define(Schema(version="2", follows="1", predicates={"p": {"cardinality": second}}))
    olds = [say(name, predicate, old) for name in "ab" for predicate in "pq" for old in "xy"]
    repo.record_many([*olds, say("c", "p", "x")], by(schema_version="1"))

    report = repo.record_many([say(name, "p", "z") for name in "ab"], by(schema_version="2"))

    assert not report.rejected
    assert triples(repo.now(), predicate="p") == [("a", "p", "z"), ("b", "p", "z"), ("c", "p", "x")]
    assert len(triples(repo.now(), predicate="q")) == 4


def test_the_latest_version_again_undoes_nothing_that_came_after_it(graph):
    version = by(Source(name="doc", digest="1"))
    rows = [say("task", "state", "open")]
    graph.record_many(rows, version, complete=True)
    graph.record(say("task", "state", "done"), by("other"))
    graph.record(say("extra", "cell", 1), by())
    before = list(graph.now().claims(status=None))

    for _ in range(2):
        graph.record_many(rows, version, complete=True)
        assert list(graph.now().claims(status=None)) == before


def test_a_dry_run_gives_the_change_set_and_writes_nothing(graph):
    graph.record_many(table(a=1, b=1), by(), complete=True)
    a, b = graph.now().claims()

    report = graph.record_many(table(a=2, c=1), by(), complete=True, dry_run=True)

    assert [(p.outcome, p.statement, p.ends) for p in report.planned] == [
        ("superseded", say("a", "cell", 2), (a.id,)),
        ("created", say("c", "cell", 1), ()),
        ("retracted", None, (b.id,)),
    ]
    assert (report.first_commit, report.commit) == (None, a.commit)
    assert graph.now().commit == a.commit


def test_each_extraction_of_one_version_replaces_the_last(graph):
    text = Source(name="doc", text="An extractor may read this differently each time.")
    for number, found in enumerate([{"a": 1, "b": 1}, {"a": 2, "c": 1}, {"a": 1}]):
        rows = [say(subject, "cell", value) for subject, value in found.items()]
        graph.record_many(rows, by(text, f"run-{number}"), complete=True)
        assert {claim.subject: claim.object for claim in graph.now().claims()} == found


def test_a_new_version_of_a_derived_claim_keeps_both_kinds_of_link(graph):
    x, y = (graph.record(say(name, "knows", "b"), by()) for name in "xy")
    old, new = (
        graph.record(say("sum", "cell", n, rule="r", derived_from=[input.id]), by())
        for n, input in enumerate((x, y))
    )
    old, new = (graph.now().get(claim.id) for claim in (old, new))
    assert (old.derived_from, old.superseded_by) == ((x.id,), new.id)
    assert (new.derived_from, new.supersedes) == ((y.id,), (old.id,))


def test_a_write_tells_what_it_did(graph):
    with graph.transaction(by()) as transaction:
        changes = [transaction.record(say("a", "cell", value)) for value in (1, 1, 2)]
        changes.append(transaction.supersede(changes[-1].id, say("a", "cell", 3)))
        changes.append(transaction.retract(changes[-1].id))
    outcomes = [change.outcome for change in changes]
    assert outcomes == ["created", "unchanged", "superseded", "superseded", "retracted"]
