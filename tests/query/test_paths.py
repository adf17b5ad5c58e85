"""Paths between entities."""

import random
from datetime import UTC, datetime
from itertools import pairwise, permutations

import pytest

from quoth import LimitExceeded, NotFound
from quoth.query import paths
from story import OPEN, by, say


def link(repo, pairs):
    repo.define(OPEN)
    repo.record_many([say(a, "to", b) for a, b in pairs], by())


def routes(found):
    return ["".join(path.entities) for path in found.paths]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_paths_are_those_that_brute_force_finds(repo, seed, directed):
    rng = random.Random(seed)
    pairs = {(a, b) for a, b in permutations("abcdefg", 2) if rng.random() < 0.3}
    pairs |= {("a", "c"), ("d", "b"), ("c", "c")}
    link(repo, sorted(pairs))
    expected = []
    for between in (p for n in range(5) for p in permutations("cdefg", n)):
        route, ways = "".join(["a", *between, "b"]), 1
        for x, y in pairwise(route):
            ways *= ((x, y) in pairs) + (not directed and (y, x) in pairs)
        expected += [route] * ways
    found = paths(repo.now(), "a", "b", max_hops=5, directed=directed, limit=10_000)
    assert sorted(routes(found)) == sorted(expected)
    assert routes(found) == sorted(routes(found), key=len)
    for path in found.paths:
        steps = [{claim.subject, claim.object} for claim in path.claims]
        assert steps == [set(pair) for pair in pairwise(path.entities)]


def test_a_path_holds_as_of_a_commit_and_at_a_valid_time(repo):
    repo.define(OPEN)
    year = {n: datetime(n, 1, 1, tzinfo=UTC) for n in (2020, 2021)}
    repo.record(say("a", "to", "m", valid_from=year[2020], valid_to=year[2021]), by())
    last = repo.record(say("m", "to", "b"), by())
    repo.record(say("a", "value", "b"), by())
    repo.retract(last.id, by())
    then = repo.as_of(last.commit)
    assert routes(paths(repo.now(), "a", "b")) == []
    assert routes(paths(then, "a", "b", valid_at=year[2020])) == ["amb"]
    assert routes(paths(then, "a", "b", valid_at=year[2021])) == []
    assert routes(paths(then, "a", "b", predicate="other")) == []


def test_a_hub_is_crossed_without_reading_it(repo):
    link(repo, [("a", "h"), ("b", "h"), *((f"n{n}", "h") for n in range(200))])
    found = paths(repo.now(), "a", "b", budget=20)
    assert (routes(found), found.searched, found.gave_up) == (["ahb"], 2, True)
    assert not paths(repo.now(), "a", "b").gave_up


def test_limits_are_reported_or_refused(repo):
    link(repo, ["ab", "ac", "cb"])
    found = paths(repo.now(), "a", "b", limit=1)
    assert (routes(found), found.more) == (["ab"], True)
    with pytest.raises(LimitExceeded):
        paths(repo.now(), "a", "b", max_hops=13)
    with pytest.raises(NotFound, match="nobody"):
        paths(repo.now(), "a", "nobody")
