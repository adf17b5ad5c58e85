"""What each kind of belief becomes in the plain graph."""

from datetime import UTC, date, datetime

import pytest

import quoth
from plain_graphs import private, said
from quoth.beliefs import add_alias
from quoth.views import filling
from quoth.views.lens import Lens
from story import OPEN, by, say

DAY, MOMENT = ({"type": "string", "format": format} for format in ("date", "date-time"))
TYPED = quoth.Schema(
    version="typed",
    predicates={
        "*": {"fields": {"since": DAY, "*": {}}},
        "born": {"cardinality": "one", "object": DAY},
        "seen": {"object": MOMENT},
        "holidays": {"cardinality": "one", "object": {"type": "array", "items": DAY}},
        "died": {"cardinality": "one", "object": {"anyOf": [DAY, {"type": "integer"}]}},
        "name": {"object": {}},
        "quoth_claims": {"cardinality": "one", "object": {}},
    },
)


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


@pytest.fixture
def laid_out(repo, driver):
    def lay_out(*statements, schema=OPEN, lens=None):
        repo.define(schema)
        with repo.transaction(by(schema_version=schema.version)) as transaction:
            for statement in statements:
                transaction.record(statement)
        return said(private(driver, repo.now(), lens))

    return lay_out


def test_two_sources_and_two_spellings_make_one_relationship(repo, driver):
    repo.define(OPEN)
    typed = repo.record(say("Alien", "is-a", "Film"), by())
    titled = repo.record(say("Alien", "cell", 1979), by())
    sure = repo.record(say("Alien", "director", "Scott", fields={"confidence": 0.9}), by("a"))
    unsure = repo.record(say("Alien", "director", "R. Scott", fields={"confidence": 0.4}), by("b"))
    add_alias(repo, "R. Scott", "Scott")
    nodes, relationships = private(driver, repo.now())
    receipts = [f"{titled.id}.cell", f"{typed.id}:Film"]
    assert nodes == {
        "Alien": (["Quoth_Film"], {"name": "Alien", "cell": 1979, "quoth_claims": receipts}),
        "Scott": ([], {"name": "Scott"}),
    }
    bookkeeping = {
        "quoth_claims": [sure.id, unsure.id],
        "quoth_support": 2,
        "quoth_disputed": False,
    }
    assert relationships == [
        ("Alien", "Quoth_director", "Scott", {"confidence": 0.9, **bookkeeping})
    ]


def test_values_keep_their_type_or_become_json(laid_out):
    cells = [1, 1.5, True, "1", [], [1, 2], ["a"], [1, "a"], {"a": [1]}, 2**63, [[1]], [1, None]]
    nodes, _ = laid_out(*(say(f"e{n:02}", "cell", cell) for n, cell in enumerate(cells)))
    held = [properties["cell"] for _, (_, properties) in sorted(nodes.items())]
    texts = ['[1,"a"]', '{"a":[1]}', "9223372036854775808", "[[1]]", "[1,null]"]
    assert list(map(repr, held)) == list(map(repr, cells[:7] + texts))


def test_many_values_are_a_list_and_no_object_is_true(laid_out):
    nodes, _ = laid_out(
        say("one", "value", 7),
        *(say("same", "value", each) for each in "ab"),
        *(say("mixed", "value", each) for each in ("a", 2, {"b": 1})),
        say("bare", "audited"),
    )
    assert nodes["one"][1]["value"] == [7]
    assert sorted(nodes["same"][1]["value"]) == ["a", "b"]
    assert sorted(nodes["mixed"][1]["value"]) == ["2", "a", '{"b":1}']
    assert nodes["bare"][1] == {"name": "bare", "audited": True}


def test_dates_that_a_schema_types_are_dates(laid_out):
    nodes, relationships = laid_out(
        say("ada", "born", "1815-12-10"),
        say("ada", "died", "1852-11-27"),
        say("ada", "seen", "2020-01-01T02:00:00+02:00"),
        say("ada", "holidays", ["2020-01-02"]),
        say("ada", "knows", "charles", fields={"since": "1833-06-05", "met": "1833-06-05"}),
        schema=TYPED,
    )
    assert nodes["ada"][1] == {
        "name": "ada",
        "born": date(1815, 12, 10),
        "died": date(1852, 11, 27),
        "seen": [year(2020)],
        "holidays": [date(2020, 1, 2)],
    }
    assert relationships[0][3] == {"since": date(1833, 6, 5), "met": "1833-06-05"}


def test_a_name_is_always_one_text_that_can_be_indexed(laid_out):
    long = "é" * 9_000
    nodes, _ = laid_out(
        say("q1", "name", "Old", valid_from=year(2000)),
        say("q1", "name", "New", valid_from=year(2010)),
        say("q2", "name", 1984),
        say("q3", "name"),
        say(long, "knows", long + "!"),
        schema=TYPED,
    )
    assert [nodes[each][1]["name"] for each in ("q1", "q2", "q3")] == ["New", "1984", "q3"]
    assert nodes[long][1]["name"] == nodes[long + "!"][1]["name"] == "é" * 3_998 + "…"


def test_every_period_shows_links_side_by_side_and_the_latest_value(laid_out, repo, driver):
    laid_out(
        say("ada", "cell", "second", valid_from=year(2024)),
        say("ada", "cell", "first", valid_from=year(2020)),
        say("ada", "works-for", "acme", valid_from=year(2020), valid_to=year(2021)),
    )
    nodes, relationships = said(private(driver, repo.now(), Lens(valid_at="any")))
    assert nodes["ada"][1]["cell"] == "second"
    assert relationships[0][3] == {"valid_from": year(2020), "valid_to": year(2021)}
    then = said(private(driver, repo.now(), Lens(valid_at=year(2022))))
    assert then == ({"ada": ([], {"name": "ada", "cell": "first"})}, [])


def test_users_text_stays_text(laid_out):
    odd = "a`b \\u0060) DETACH DELETE n // 名"
    fields = {odd: 1, "": 2, "nul\0": 3, "quoth_support": 4}
    nodes, relationships = laid_out(
        say("x", "is-a", odd),
        say("x", odd, "y", fields=fields),
        say("x", "long" * 9_000, "y"),
        say("x", "quoth_claims", "mine"),
        schema=TYPED,
    )
    assert nodes["x"] == ([odd], {"name": "x"})
    (_, first, _, properties), (_, second, _, _) = relationships
    assert (first, properties[odd], sorted(properties.values())) == (odd, 1, [1, 2, 3])
    assert second.startswith("long" * 250 + "~")


def test_too_many_types_are_refused_before_neo4j_keeps_them(repo, driver, cypher, monkeypatch):
    monkeypatch.setattr(filling, "NAMES", 3)
    repo.define(OPEN)
    claims = [repo.record(say("a", f"{repo.graph}-{n}", "b"), by()) for n in range(4)]
    with pytest.raises(quoth.LimitExceeded, match="more than 3 relationship types"):
        private(driver, repo.now())
    (tokens,) = cypher("CALL db.stats.retrieve('TOKENS') YIELD data RETURN data")
    assert not [name for name in tokens["data"]["relationshipTypes"] if repo.graph in name]

    # A view that once had other types is built again, and so is not refused for them.
    assert len(private(driver, repo.as_of(claims[2].commit))[1]) == 3
    repo.retract(claims[0].id, by())
    assert len(private(driver, repo.now())[1]) == 3

    monkeypatch.setattr(filling, "NAMES", 10)
    monkeypatch.setattr(filling, "TYPES", 1)
    repo.record(say("a", f"{repo.graph}-new", "b"), by())
    with pytest.raises(quoth.LimitExceeded, match="This database has had"):
        private(driver, repo.now())
