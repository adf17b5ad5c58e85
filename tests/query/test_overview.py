"""Conflicts, the log, sources and totals."""

from datetime import UTC, datetime

import pytest

from quoth import NotFound, Schema, Source
from quoth.query import conflicts, log, source, sources, totals
from story import OPEN, by, say, tell


def year(n):
    return datetime(n, 1, 1, tzinfo=UTC)


def test_only_different_origins_that_differ_at_one_time_conflict(repo):
    repo.define(OPEN)
    with repo.transaction() as t:
        for subject, predicate, ours, theirs in [
            ("agree", "cell", 1, 1.0),
            ("differ", "cell", 1, 2),
            ("many", "value", 1, 2),
            ("nested", "cell", {"a": 1}, {"a": 2}),
            ("truth", "cell", 1, True),
        ]:
            t.record(say(subject, predicate, ours), by("a"))
            t.record(say(subject, predicate, theirs), by("b"))
        t.record(say("extractors", "cell", 1), by("a", extractor="x"))
        t.record(say("extractors", "cell", 2), by("a", extractor="y"))
        t.record(say("in turn", "cell", 1, valid_to=year(2020)), by("a"))
        t.record(say("in turn", "cell", 2, valid_from=year(2020)), by("b"))
        t.record(say("overlap", "cell", 1, valid_to=year(2021)), by("a"))
        t.record(say("overlap", "cell", 2, valid_from=year(2020)), by("b"))
    then = repo.now()
    (found,) = conflicts(then, subject="differ")
    assert [(c.provenance.source, c.object) for c in found.claims] == [("a", 1), ("b", 2)]
    repo.retract(found.claims[0].id, by())
    others = ["extractors", "nested", "overlap", "truth"]
    assert [each.subject for each in conflicts(then)] == ["differ", *others]
    assert [each.subject for each in conflicts(repo.now())] == others


def test_conflicts_are_found_past_the_first_page_of_entities(repo):
    repo.define(Schema(version="t", predicates={"*": {"cardinality": "one", "object": {}}}))
    repo.record_many([say(f"{n:04}", "p", 0) for n in range(1_010)], by("a", schema_version="t"))
    rivals = ["0999", "1000", "1009"]
    repo.record_many([say(name, "p", 1) for name in rivals], by("b", schema_version="t"))
    assert [each.subject for each in conflicts(repo.now())] == rivals


def test_the_log_counts_each_commit_and_shows_backdating(repo):
    repo.define(OPEN)
    old = repo.record(say("a", "cell", 1), by(agent="bot"), at=year(2020))
    new = repo.supersede(old.id, say("a", "cell", 2), by(run="fix", reason="typo"))
    repo.retract(new.id, by())
    listed = list(log(repo.now()))
    assert [(c.commit, c.created, c.superseded, c.retracted, c.backdated) for c in listed] == [
        (4, 0, 0, 1, False),
        (3, 0, 1, 0, False),
        (2, 1, 0, 0, True),
        (1, 0, 0, 0, False),
    ]
    _, fix, first, defined = listed
    assert (fix.runs, fix.reasons, defined.schemas) == (("fix",), ("typo",), ("open",))
    assert (first.recorded_at, first.agents, first.sources) == (year(2020), ("bot",), ("doc",))
    assert list(log(repo.now(), before=4, limit=2)) == [fix, first]
    assert list(log(repo.as_of(2))) == [first, defined]


def test_a_source_is_found_by_name_digest_or_receipt(repo):
    repo.define(OPEN)
    first = repo.record(say("a", "cell", 1), by(Source(name="doc", text="one")))
    repo.record(say("a", "cell", 2), by(Source(name="doc", text="two")))
    with repo.run("outer"):
        repo.record(say("a", "cell", 2), by("doc 2"))
    now, receipt = repo.now(), first.provenance
    assert source(now, "doc").text == "two"
    assert source(now, "doc", receipt.source_digest).text == "one"
    assert source(now, id=receipt.source_id).text == "one"
    assert source(repo.as_of(first.commit), "doc").text == "one"
    with pytest.raises(NotFound):
        source(now, "do")
    assert [(s.name, s.total) for s in sources(now)] == [("doc", 2), ("doc 2", 1)]
    assert [s.name for s in sources(now, after="doc")] == ["doc 2"]
    (doc,) = sources(now, name="doc", versions=1)
    assert [version.commit for version in doc.versions] == [first.commit + 1]


def test_totals_are_as_of_the_snapshot(repo):
    v1, _ = tell(repo)
    now, then, empty = (totals(repo.as_of(commit)) for commit in (4, v1.commit, 0))
    assert (now.claims, now.active, now.superseded, now.kinds) == (2, 1, 1, {"fact": 1})
    assert (now.entities, now.sources, now.runs, now.schemas) == (2, 1, 2, 2)
    assert (then.claims, then.active, then.runs) == (1, 1, 1)
    assert (empty.claims, empty.entities, empty.sources) == (0, 0, 0)
