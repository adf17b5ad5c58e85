"""Each procedure answers as its Python method does."""

from datetime import UTC, datetime

import pytest
from neo4j.exceptions import Neo4jError

from quoth import NotFound, explain, query, trace
from quoth.store.procedures import procedures as every_procedure

pytestmark = pytest.mark.usefixtures("procedures")


def current(snapshot, id):
    claim = snapshot.get(id)
    while claim.superseded_by:
        claim = snapshot.get(claim.superseded_by)
    return [claim]


def neighbours(snapshot, name):
    entity = query.entity(snapshot, name)
    return entity.properties + entity.incoming


def changed(snapshot, run):
    changes = trace.changes(snapshot, run)
    return [claim for change in changes for claim in (change.before, change.after) if claim]


def walked(result):
    return [node.claim for node in result.nodes]


# For each procedure: its first arguments, and the Python that must agree with it.
METHODS = {
    "history": (lambda w: [w.v1.id, w.caller.id], lambda at, id: at.history(id)),
    "current": (lambda w: [w.v1.id, w.caller.id], current),
    "why": (lambda w: [w.v1.id, w.paged.id], lambda at, id: walked(explain.why(at, id))),
    "impact": (lambda w: [w.owner.id], lambda at, id: walked(explain.impact(at, claim=id))),
    "source": (lambda w: ["PM-2117"], lambda at, name: walked(explain.impact(at, source=name))),
    "entity": (lambda w: ["checkout-api"], neighbours),
    "changes": (lambda w: ["triage", "extraction-029"], changed),
}


@pytest.fixture
def call(ask, world):
    def run(name, *first, as_of=None):
        arguments = "$first, " * len(first) + "$graph, $as_of"
        text = f"CALL custom.quoth.{name}({arguments})"
        return ask(text, first=first and first[0], graph=world.repo.graph, as_of=as_of)

    return run


def answer(rows):
    return [(row["claim"]["id"], row["status"]) for row in rows]


def test_no_procedure_goes_uncompared():
    assert set(every_procedure()) == {*METHODS, "claims", "trace"}


@pytest.mark.parametrize("name", METHODS)
def test_a_procedure_agrees_with_its_method_at_every_commit(name, world, call):
    arguments, method = METHODS[name]
    answers = set()
    for commit in world.commits:
        for argument in arguments(world):
            try:
                claims = method(world.repo.as_of(commit), argument)
            except NotFound:
                continue
            expected = frozenset((claim.id, claim.status) for claim in claims)
            assert sorted(answer(call(name, argument, as_of=commit))) == sorted(expected)
            answers.add(expected)
    assert len(answers) > 1


def test_claims_agrees_with_its_method_at_every_commit(world, call):
    for commit in range(world.commits[-1] + 1):
        expected = [(claim.id, "active") for claim in world.repo.as_of(commit).claims()]
        assert answer(call("claims", as_of=commit)) == expected


def test_trace_agrees_with_its_method_at_every_commit(world, call):
    sizes = set()
    for commit in range(world.commits[1], world.commits[-1] + 1):
        try:
            steps = trace.tree(world.repo.as_of(commit), "triage")
        except NotFound:
            steps = []
        rows = call("trace", "triage", as_of=commit)
        parents = {row["run"]["id"]: [p.end_node["id"] for p in row["paths"]] for row in rows}
        assert parents == {step.id: [step.parent] if step.parent else [] for step in steps}
        sizes.add(len(steps))
    assert sizes == {0, 1, 2}


@pytest.mark.parametrize(
    ("as_of", "subjects"),
    [
        ("2024-01-30", []),
        ("2024-01-31", ["checkout-api"]),
        ("2024-01", ["checkout-api"]),
        ("2024-02-29 23:59:59", ["checkout-api"]),
        ("2024-02-29T23:00:00-01:00", ["checkout-api", "web"]),
        (datetime(2024, 3, 1, tzinfo=UTC), ["checkout-api", "web"]),
    ],
)
def test_as_of_takes_a_time_or_the_end_of_a_day_or_month(call, as_of, subjects):
    assert [row["claim"]["subject"] for row in call("claims", as_of=as_of)] == subjects


def test_a_shortened_id_alone_finds_its_claim_in_any_graph(world, ask):
    rows = ask("CALL custom.quoth.history($id)", id=world.v1.id[:12])
    assert [status for _, status in answer(rows)] == ["superseded", "superseded", "active"]


def test_a_drawing_holds_nothing_from_after_its_commit(world, call):
    def drawn(commit):
        rows = call("history", world.v1.id, as_of=commit)
        return {link.type for row in rows for path in row["paths"] for link in path}

    receipt = {"ATTACHED_TO", "FROM_SOURCE", "IN_RUN", "SUBJECT", "OBJECT"}
    assert drawn(world.v1.commit) == receipt
    assert drawn(world.v2.commit) == receipt | {"SUPERSEDES"}
    assert drawn(world.commits[-1]) == receipt | {"SUPERSEDES", "RESTORES"}


def test_what_does_not_exist_is_named(world, call, ask):
    with pytest.raises(Neo4jError, match=f"no claim {world.v2.id} in graph"):
        call("history", world.v2.id, as_of=world.v1.commit)
    with pytest.raises(Neo4jError, match=f"no commit 999; its last is {world.commits[-1]}"):
        call("claims", as_of=999)
    with pytest.raises(Neo4jError, match="There is no graph no-such-graph-here"):
        ask("CALL custom.quoth.claims('no-such-graph-here', 1)")
