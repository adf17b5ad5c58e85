"""The rows that came and went between two moments, and what caused each."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from quoth import Correction, InvalidInput, Source
from story import OPEN, by, say

OWNERS = "MATCH (s)-[:owner]->(t) RETURN s.name, t.name"
ORPHANS = "MATCH (s:Service) WHERE NOT (s)-[:owner]->() RETURN s.name"


@pytest.fixture
def repo(repo):
    repo.define(OPEN)
    typed = [say(name, "is-a", "Service") for name in ("web", "api", "db")]
    owned = [say(name, "owner", "red", name=name) for name in ("web", "api", "db")]
    repo.record_many([*typed, *owned], by(Source(name="doc", text="one"), "first"))
    return repo


def changes(repo, cypher, since, **asked):
    """Each row that changed, with the run and the event of each of its causes."""
    answer = repo.now().query(cypher, since=since, why=True, **asked)
    return {
        (change, *row): [(cause.run, cause.event) for cause in causes]
        for change, row, causes in zip(answer.change, answer.rows, answer.because, strict=True)
    }


def test_each_row_names_its_own_cause_beside_unrelated_changes(repo, cli):
    since = repo.now().commit
    moved = repo.supersede("web", Correction(object="blue"), by("ticket", "move"))
    repo.supersede(moved.id, moved.with_fields(confidence=0.5), by("ticket", "requote"))
    same = repo.supersede(
        "api",
        repo.now().get("api").with_fields(confidence=0.1).model_copy(update={"name": None}),
        by(),
    )
    ended = repo.retract(same.id, by("memo", "end"))
    repo.record(say("db", "owner", "red"), by("wiki", "agree"))
    repo.record(say("web", "cell", 1), by("wiki", "other"))
    lines = cli("query", OWNERS, "--since", since, "--why", "--json").rows
    assert {
        (line["change"], *line["row"].values()): [
            (each["commit"], each["run"], each["source"]) for each in line["because"]
        ]
        for line in lines
    } == {
        ("removed", "web", "red"): [(moved.commit, "move", "ticket")],
        ("added", "web", "blue"): [(moved.commit, "move", "ticket")],
        ("removed", "api", "red"): [(ended.ended_commit, "end", "memo")],
    }
    assert "change" in cli("query", OWNERS, "--since", since, "--csv").stdout.splitlines()[0]
    whole = "MATCH p = (s {name: 'db'})-[r:owner]->() RETURN p, s, r"
    assert repo.now().query(whole, since=since).rows == []


def test_a_decision_is_the_cause_of_what_it_changes(repo):
    repo.record(say("web", "cell", 1), by("a"))
    repo.record(say("web", "cell", 2), by("b"))
    repo.record(say("web", "near", "api", rule="r", derived_from=["web"]), by("rules"))
    since = repo.now().commit
    with repo.run("judge"):
        repo.review("web", verdict="wrong", reviewer="ann")
    with repo.run("merge"):
        repo.add_alias("db", "database")
    with repo.run("trust"):
        repo.prefer(sources=["a"])
    assert changes(repo, "MATCH (s)-[:owner|near]->(t) RETURN s.name, t.name", since) == {
        ("removed", "web", "red"): [("judge", "recorded")],
        ("removed", "web", "api"): [("judge", "recorded")],
        ("removed", "db", "red"): [("merge", "recorded")],
        ("added", "database", "red"): [("merge", "recorded")],
    }
    assert changes(repo, "MATCH (s {name: 'web'}) RETURN s.cell", since) == {
        ("removed", 2): [("trust", "recorded")],
        ("added", 1): [("trust", "recorded")],
    }
    since = repo.now().commit
    with repo.run("withdraw"):
        repo.review(source="doc", verdict="wrong", reviewer="ann")
    assert changes(repo, OWNERS, since)["removed", "api", "red"] == [("withdraw", "recorded")]


def test_a_row_whose_own_claims_stand_is_traced_to_the_change_elsewhere(repo):
    repo.record(say("web", "cell", 5), by())
    since = repo.now().commit
    repo.record(say("db", "cell", 1), by(run="small"))
    repo.retract("api", by(run="orphan api"))
    repo.record(say("api", "cell", 9), by(run="large"))
    repo.retract("web", by(run="orphan web"))
    repo.record(say("job", "cell", 2), by(run="small"))
    assert changes(repo, ORPHANS, since) == {
        ("added", "api"): [("orphan api", "retracted")],
        ("added", "web"): [("orphan web", "retracted")],
    }
    largest = "MATCH (s) WHERE s.cell > 0 RETURN s.name ORDER BY s.cell DESC LIMIT 1"
    assert changes(repo, largest, since)["removed", "web"] == [("large", "recorded")]
    counted = changes(repo, "MATCH ()-[:owner]->(t) RETURN t.name, count(*)", since)
    assert counted["removed", "red", 3] == [
        ("orphan api", "retracted"),
        ("orphan web", "retracted"),
    ]
    assert counted["added", "red", 1] == counted["removed", "red", 3]


def test_time_alone_can_change_an_answer_unless_one_valid_time_is_given(repo):
    end = datetime(2100, 1, 1, tzinfo=UTC)
    owned = [say("job", "is-a", "Service"), say("job", "owner", "red", valid_to=end)]
    repo.record_many(owned, by(run="lease"))
    now, later = repo.now(), repo.as_of(end)
    for cypher, change in ((OWNERS, "removed"), (ORPHANS, "added")):
        answer = later.query(cypher, since=now.moment, why=True)
        assert answer.change == [change]
        assert [(each.run, each.event) for each in answer.because[0]] == [("lease", "expired")]
        assert later.query(cypher, since=now, valid_at=end).rows == []
    with pytest.raises(InvalidInput, match="must come before"):
        now.query(OWNERS, since=end)


def test_the_order_in_which_neo4j_meets_things_changes_no_row(repo):
    names = [f"s{number}" for number in range(12)]
    said = [
        say(name, "owner", "blue", fields={"share": 1 / (3 + i)}) for i, name in enumerate(names)
    ]
    said += [say("blue", "value", name) for name in names]
    repo.record_many(said, by("list"))
    since = repo.now().commit
    repo.record_many([each.with_fields(confidence=0.5) for each in said[::3]], by("list"))
    cypher = "MATCH (s)-[r:owner]->(t) RETURN t.name, t.value, collect(s.name), sum(r.share)"
    assert repo.now().query(cypher, since=since).rows == []
    ranked = "MATCH (s)-[r:owner]->() WITH s ORDER BY r.confidence, s.name RETURN collect(s.name)"
    assert repo.now().query(ranked, since=since).change == ["removed", "added"]


def test_the_changes_turn_one_answer_into_the_other_and_each_has_a_cause(repo):
    chance, held, states = random.Random(7), {}, {}
    for step in range(14):
        link = (chance.choice("abcd"), chance.choice("xy"))
        if link in held:
            repo.retract(held.pop(link), by(run=f"step {step}"))
        else:
            held[link] = repo.record(say(link[0], "uses", link[1]), by(run=f"step {step}")).id
        states[repo.now().commit] = Counter(end for _, end in held)
    for _ in range(6):
        first, last = sorted(chance.sample(sorted(states), 2))
        answer = repo.as_of(last).query(
            "MATCH ()-[:uses]->(t) RETURN t.name", since=first, why=True
        )
        found = Counter(zip(answer.change, (row[0] for row in answer.rows), strict=True))
        expected = {("added", end): n for end, n in (states[last] - states[first]).items()}
        expected |= {("removed", end): n for end, n in (states[first] - states[last]).items()}
        assert found == expected
        for (end,), causes in zip(answer.rows, answer.because, strict=True):
            assert causes and all(first < it.commit <= last and it.object == end for it in causes)
