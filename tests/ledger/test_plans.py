"""The cost of a write or a point read does not grow with the graph, a chain or a hub."""

import re

import pytest

from quoth.beliefs import add_alias
from quoth.graphs import drop_graph
from quoth.ledger import graphs
from quoth.ledger.read.reader import ANCHORED
from quoth.store import database, statements
from quoth.views.private import on_view
from story import OPEN, V1, by, say, triples

MAY_SCAN = {"audit/strays", "ledger/read/graphs"}
NOT_SENT = ("parts/", "browser/", "migrations/", "store/", "questions/describe/")
SELECTION_OF = {
    "views/change_view": "views/write",
    "trace/ids": "trace/family",
    "trace/agents": "trace/family",
    "ledger/write/commit": "ledger/write/link",
}


def as_sent():
    """Every statement, with a selection in those that take one, and each selection in its place."""
    for name in statements.names():
        source = (statements.ROOT / f"{name}.cypher").read_text()
        if (
            name.startswith(NOT_SENT)
            or "/parts/" in name
            or name in ("search/filter", "ledger/write/link")
        ):
            continue
        if name == ANCHORED:
            yield f"{name}:ledger/read/claim:ledger/read/by_id"
        elif "@selection()" in source:
            yield f"{name}:{SELECTION_OF.get(name, 'ledger/read/history')}"
        elif "-> node, score, start\n" in source:
            yield f"search/filter:{name}"
        elif "-> claim\n" in source:
            yield f"ledger/read/claim:{name}"
        else:
            yield name


def operators(plan):
    yield plan
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.parametrize("name", list(as_sent()))
def test_no_statement_scans(driver, connection, name):
    text, names = statements.sent(name)
    plan = driver.execute_query(f"EXPLAIN {text}", given=dict.fromkeys(names)).summary.plan
    kinds = [operator["operatorType"] for operator in operators(plan)]
    scans = [kind for kind in kinds if "Scan" in kind]
    assert name in MAY_SCAN or scans == []


def test_every_hint_names_an_index(driver, connection):
    """Neo4j passes over a hint that names none, and may then seek far more widely."""
    shown = driver.execute_query("SHOW RANGE INDEXES YIELD labelsOrTypes, properties").records
    indexes = {f"{labels[0]}({', '.join(keys)})" for labels, keys in shown}
    unknown = [
        (name, index)
        for name in statements.names()
        for text in [(statements.ROOT / f"{name}.cypher").read_text()]
        for index in re.findall(r"USING INDEX (?:SEEK )?\w+:(\w+\(.+?\))", text)
        if index not in indexes
    ]
    assert unknown == []


def test_no_bound_of_a_seek_is_written_parameter_first():
    """Neo4j leaves `$first <= node.key` out of the seek, and reads the index from its start."""
    backwards = [
        name
        for name in statements.names()
        for text in [(statements.ROOT / f"{name}.cypher").read_text()]
        for node, keys in re.findall(r"USING INDEX SEEK (\w+):\w+\((.+?)\)", text)
        if re.search(rf"(WHERE|AND) \$[\w.]+ [<>]=? {node}\.({keys.replace(', ', '|')})\b", text)
    ]
    assert backwards == []


@pytest.fixture
def cost(monkeypatch):
    """Counts the database hits of all the statements that an action runs."""

    def measure(action):
        hits, sent, records = [], statements.sent, database._records

        def counted(result):
            rows = records(result)
            hits.extend(step.get("dbHits", 0) for step in operators(result.consume().profile))
            return rows

        class Profiled:
            @staticmethod
            def sent(name):
                text, names = sent(name)
                return f"PROFILE {text}", names

        with monkeypatch.context() as patch:
            patch.setattr(database, "statements", Profiled)
            patch.setattr(database, "_records", counted)
            action()
        return sum(hits)

    return measure


def test_cost_is_flat_on_a_long_chain_and_a_large_hub(new_graph, cost):
    def costs(size):
        repo = new_graph()
        repo.define(OPEN)
        with repo.transaction(by()) as transaction:
            chain = [transaction.record(say("hub", "cell", n)) for n in range(size)]
        repo.record_many([say("hub", "knows", f"e{n}") for n in range(size)], by())
        last, now = chain[-1].claim, repo.now()
        return [
            cost(lambda: now.get(last.id)),
            cost(lambda: repo.as_of(last.recorded_at).get(chain[size // 2].id)),
            cost(lambda: repo.supersede(last.id, say("hub", "cell", "new"), by())),
            cost(lambda: repo.record(say("hub", "cell", "newer"), by())),
            cost(lambda: repo.record(say("hub", "knows", "another"), by())),
            cost(lambda: repo.record_many([say("hub", "cell", "newest")], by())),
        ]

    for small, large in zip(costs(60), costs(600), strict=True):
        assert 0 < large <= small * 1.2


def test_lists_cost_the_same_beside_ten_times_the_other_claims(new_graph, cost):
    def costs(size):
        repo = new_graph()
        repo.define(V1)
        repo.define(OPEN)
        many = [say(f"e{n}", "caused-by", f"e{n + 1}") for n in range(size)]
        repo.record_many(many, by(schema_version="v1", agent="bulk", extractor="bulk"))
        repo.record(say("a", "cell", "e5"), by(agent="desk", extractor="form"))
        repo.record(say("b", "cell", 7), by())
        now = repo.now()
        lists = [{"object": "e5"}, {"object": 7}, {"predicate": "cell"}]
        lists += [{"agent": "desk"}, {"extractor": "form"}, {"agent": "bulk", "limit": 3}]
        assert [len(triples(now, **filters)) for filters in lists] == [2, 1, 2, 1, 1, 3]
        return [cost(lambda filters=filters: triples(now, **filters)) for filters in lists]

    for small, large in zip(costs(40), costs(400), strict=True):
        assert 0 < large <= small * 1.2


def test_dropping_costs_the_same_for_each_claim_at_any_size(new_graph, cost, monkeypatch):
    def cost_of_each(size):
        repo = new_graph()
        repo.define(OPEN)
        repo.record_many([say(f"e{n}", "knows", "hub") for n in range(size)], by())
        return cost(lambda: drop_graph(repo, repo.graph)) / size

    monkeypatch.setattr(graphs, "_DROP_BATCH", 20)
    assert cost_of_each(400) <= cost_of_each(50) * 1.2


def test_moving_a_view_costs_the_same_in_a_larger_graph(new_graph, cost):
    def costs(size):
        repo = new_graph()
        repo.define(OPEN)
        repo.record_many([say(f"e{n}", "next", f"e{n + 1}") for n in range(size)], by())
        before = repo.now()
        on_view(before, str)
        repo.record(say("e1", "cell", "changed"), by())
        repo.retract(next(before.claims(subject="e2")).id, by())
        add_alias(repo, "e3", "e4")
        return [cost(lambda at=at: on_view(at, str)) for at in (repo.now(), before)]

    for small, large in zip(costs(20), costs(300), strict=True):
        assert 0 < large <= small * 1.2


def test_a_draft_is_shown_asked_and_approved_at_the_same_cost_in_a_larger_graph(new_graph, cost):
    def costs(size):
        repo, asked = new_graph(), "MATCH ({name: 'e1'})-->(n) RETURN n.name"
        repo.define(OPEN)
        repo.record_many([say(f"e{n}", "next", f"e{n + 1}") for n in range(size)], by())
        old = next(repo.now().claims(subject="e2"))
        repo.review(old.id, verdict="right", reviewer="desk")
        add_alias(repo, "e3", "e4")
        repo.now().query(asked)
        draft = repo.draft("next")
        draft.record_many([say(f"e{n}", "cell", n) for n in range(5)], by("new"), complete=True)
        draft.retract(old.id, by())
        return [
            cost(lambda: repo.show_draft("next")),
            cost(lambda: on_view(draft.now(), str)),
            cost(lambda: repo.approve_draft("next")),
        ]

    for small, large in zip(costs(20), costs(600), strict=True):
        assert 0 < large <= small * 1.2
