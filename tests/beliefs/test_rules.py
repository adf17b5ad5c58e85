"""The rules of beliefs, one story each. `test_model.py` mixes them at random."""

from datetime import UTC, datetime

import pytest

from quoth import Correction, InvalidInput, NotFound, Schema, beliefs
from quoth.beliefs import listing
from quoth.review import review
from story import OPEN, by, say


@pytest.fixture(autouse=True)
def _schema(repo):
    repo.define(OPEN)


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


def objects(repo, **filters):
    return [each.object for each in beliefs.beliefs(repo.now(), **filters)]


def wrong(repo, claim, **more):
    return review(repo, claim.id, verdict="wrong", reviewer="editor", **more)


def test_an_open_value_ends_where_the_next_begins_and_a_timeless_one_fills_the_rest(repo):
    repo.record(say("Ann", "cell", "Globex", valid_from=year(2024)), by("cv"))
    repo.record(say("Ann", "cell", "Acme", valid_from=year(2020)), by("news"))
    assert objects(repo, valid_at=year(2025)) == ["Globex"]
    repo.record(say("Ann", "cell", "Initech"), by("blog"))
    beliefs.prefer(repo, sources="news")
    assert [
        (each.object, each.valid_from, each.valid_to, each.decided_by)
        for each in beliefs.beliefs(repo.now())
    ] == [
        ("Initech", None, year(2020), None),
        ("Acme", year(2020), year(2024), "preference"),
        ("Initech", year(2024), None, "recency"),
    ]


def test_equal_numbers_are_one_saying_but_true_and_other_kinds_are_not(repo):
    for source, value in enumerate([1, 1.0, True, [1], [1.0], [True]]):
        repo.record(say("x", "value", value), by(f"s{source}"))
    repo.record(say("x", "value", 1, kind="candidate"), by())
    found = beliefs.beliefs(repo.now(), kind=None)
    assert [(each.kind, each.support) for each in found] == [
        ("candidate", 1),
        *(("fact", support) for support in (2, 1, 2, 1)),
    ]


def test_is_a_holds_many_whatever_the_schema_says(repo):
    repo.define(Schema(version="table", predicates={"*": {"cardinality": "one"}}))
    repo.record(say("Ann", "is-a", "Actor"), by("a", schema_version="table"))
    repo.record(say("Ann", "is-a", "Director"), by("b", schema_version="table"))
    assert objects(repo) == ["Actor", "Director"]


def test_a_verdict_outlives_extractors_schemas_and_reverts(repo):
    repo.define(Schema(version="text", predicates={"*": {"object": {}}}))
    first = repo.record(say("Alien", "director", "human"), by(extractor="a"))
    ended = repo.retract(first.id, by(agent="editor"), wrong=True)
    assert ended.ended_commit == repo.now().commit
    again = repo.record(say("Alien", "director", "human"), by(schema_version="text", extractor="b"))
    repo.revert(first.id, by())
    assert objects(repo) == []
    assert beliefs.assess(repo.now(), again.id).explanation == (
        f"editor found the same, in claim {first.id}, wrong."
    )
    marked = beliefs.marked(repo.now()).get(again.id)
    assert marked.judged_wrong and marked == again and again.judged_wrong is None
    assert "judged_wrong" not in again.model_dump()


def test_a_verdict_lapses_when_its_source_moves_on_and_not_when_it_repeats_itself(repo):
    repo.record(say("task", "cell", "blocked"), by(extractor="b"))
    wrong(repo, repo.record(say("task", "cell", "done"), by(extractor="a")))
    repo.record(say("task", "cell", "blocked"), by(extractor="b2"))
    repeated = repo.record(say("task", "cell", "done"), by(extractor="a2"))
    assert beliefs.assess(repo.now(), repeated.id).reason == "judged_wrong"
    repo.record(say("task", "cell", "open"), by(extractor="a"))
    anew = repo.record(say("task", "cell", "done"), by(extractor="a"))
    assert beliefs.assess(repo.now(), anew.id).verdict is None


def test_a_correction_wins_keeps_its_verdict_and_survives_a_change_of_fields(repo):
    first = repo.record(say("Alien", "cell", "human"), by(extractor="a"))
    fixed = repo.supersede(first.id, Correction(object="Scott"), by(agent="editor"), wrong=True)
    repo.supersede(fixed.id, Correction(fields={"checked": True}), by())
    repo.record(say("Alien", "cell", "human"), by(extractor="b"))
    for source in "xy":
        repo.record(say("Alien", "cell", "Cameron"), by(source))
    (belief,) = beliefs.beliefs(repo.now())
    assert (belief.object, belief.decided_by, belief.decision) == ("Scott", "correction", fixed.id)
    assert [rival.object for rival in belief.rivals] == ["Cameron"]


def test_a_verdict_that_would_drop_the_correction_or_has_no_reviewer_is_refused(repo):
    claim = repo.record(say("Alien", "cell", "Scott"), by())
    with pytest.raises(InvalidInput, match="would drop it too"):
        repo.supersede(claim.id, Correction(fields={"n": 1}), by(agent="editor"), wrong=True)
    with pytest.raises(InvalidInput, match="reviewer's name"):
        repo.retract(claim.id, by(), wrong=True)
    with pytest.raises(NotFound, match="no claim"):
        review(repo, "feedface", verdict="wrong", reviewer="editor")
    assert repo.now().commit == claim.commit


def test_a_verdict_on_a_conclusion_covers_only_the_same_inputs(repo):
    a, b = (repo.record(say(name, "needs", "z"), by()) for name in "ab")

    def conclude(input, extractor):
        said = say("a", "reaches", "z", rule="r", derived_from=[input.id])
        return repo.record(said, by("rules", extractor=extractor))

    wrong(repo, conclude(a, "first"))
    conclude(a, "second")
    other = conclude(b, "third")
    assert [each.claims for each in beliefs.beliefs(repo.now(), predicate="reaches")] == [
        (other.id,)
    ]


def test_a_stream_that_meets_large_subjects_takes_fewer_at_once(repo, monkeypatch):
    sizes = {"a": 2, "b": 30, "c": 1, "d": 9, "e": 9}
    repo.record_many([say(s, "knows", f"o{n}") for s in sizes for n in range(sizes[s])], by())
    whole = list(beliefs.beliefs(repo.now()))
    monkeypatch.setattr(listing, "_CLAIMS_AT_ONCE", 10)
    assert list(beliefs.beliefs(repo.now())) == whole
    assert len(whole) == sum(sizes.values())


def test_types_are_reported_and_a_schema_extends_another(repo):
    first = Schema(
        version="1",
        strict=True,
        predicates={"is-a": {}, "director": {"cardinality": "one", "fields": {"a": {}}}},
    )
    more = {"director": {"object_types": "Person", "fields": {"b": {}}}}
    with repo.transaction() as transaction:
        transaction.define(first)
        transaction.define(Schema(version="2", extends="1", predicates=more))
    director = {"cardinality": "one", "fields": {"a": {}, "b": {}}, "object_types": ["Person"]}
    whole = Schema(
        version="2", follows="1", strict=True, predicates={"is-a": {}, "director": director}
    )
    assert repo.now().schemas()[1:] == [first, whole]
    assert repo.define(Schema(version="2", extends="1", predicates=more)) == whole
    with pytest.raises(NotFound, match="extends 9"):
        repo.define(Schema(version="3", extends="9", predicates={}))

    said = [("Alien", "director", "Scott"), ("Scott", "is-a", "human"), ("Up", "director", "Pixar")]
    repo.record_many([say(*each) for each in said], by(schema_version="2"))
    found = beliefs.misfits(repo.now())
    assert [(m.belief.object, m.end, m.found) for m in found] == [("Scott", "object", ("human",))]
    beliefs.add_alias(repo, "human", "Person")
    assert [m.belief.object for m in beliefs.misfits(repo.now(), untyped=True)] == ["Pixar"]
