import json
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import quoth
from quoth import Provenance, Schema, Source
from quoth.graphs import create_graph, drop_graph, list_graphs, open_graph
from quoth.model import limits
from story import CAUSE, FIRST, OPEN, SECOND, V1, V2, by, say, triples

scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
)
values = st.recursive(
    scalars | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
ours = st.sampled_from(["id", "status", "graph", "object", "quoth_json", "fields", "entity", "a`b"])
names = st.text(min_size=1).filter(str.strip)


@settings(max_examples=40)
@given(names, values, st.dictionaries(ours | st.text(), values, max_size=4))
def test_any_json_value_makes_the_round_trip(graph, subject, object, fields):
    claim = graph.record(say(subject, "value", object, fields=fields), by())
    (read,) = (each for each in graph.now().claims(subject=subject) if each.id == claim.id)

    assert read == claim
    exact = [
        json.dumps(each, sort_keys=True) for each in ([read.object, read.fields], [object, fields])
    ]
    assert exact[0] == exact[1]


def test_long_text_works_up_to_the_limit(graph):
    for end in "ab":
        long = "界𝄞" * 50_000 + end
        claim = graph.record(say(long, long, long, key=long), by())
        assert list(graph.now().claims(subject=long)) == [claim]


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: say("a", "value", "x" * limits.STATEMENT), quoth.LimitExceeded),
        (lambda: say("a", "value", nested(limits.NESTING + 1)), quoth.LimitExceeded),
        (lambda: say("a", "value", nested(600)), quoth.LimitExceeded),
        (lambda: say("a", "p", name="n" * (limits.NAME + 1)), quoth.LimitExceeded),
        (lambda: Source(name="s", text="x" * (limits.SOURCE_TEXT + 1)), quoth.LimitExceeded),
        (lambda: say("a", "value", float("inf")), quoth.InvalidInput),
        (lambda: say("a", "value", "\ud800"), quoth.InvalidInput),
        (lambda: say(" ", "p"), quoth.InvalidInput),
        (lambda: say("a", "p", kind="system"), quoth.InvalidInput),
    ],
)
def test_bad_or_oversized_input_is_refused(graph, make, error):
    with pytest.raises(error):
        graph.record(make(), by())
    assert graph.now().commit == 1


def test_a_transaction_has_a_limit(graph, monkeypatch):
    monkeypatch.setattr(limits, "TRANSACTION", 3)
    with pytest.raises(quoth.LimitExceeded), graph.transaction(by()) as transaction:
        for n in range(4):
            transaction.record(say("a", "cell", n))


@pytest.mark.parametrize("missing", ["source", "run", "schema_version"])
def test_no_claim_without_a_receipt(graph, missing):
    with pytest.raises(quoth.MissingReceipt, match=f"no {missing.replace('_', ' ')}"):
        graph.record(say("a", "p"), by(**{missing: None}))


def test_fields_must_fit_the_receipts_schema(repo):
    repo.define(V1)
    repo.define(V2)
    for statement, receipt, message in [
        (CAUSE.with_fields(confidence=0.9), FIRST, "not a field .* fits schema v2"),
        (CAUSE, SECOND, 'requires the field "confidence"'),
        (CAUSE.with_fields(confidence=7), SECOND, "greater than the maximum"),
        (say("a", "other"), FIRST, "not a predicate"),
        (say("a", "caused-by", 5), FIRST, "entity's name"),
    ]:
        with pytest.raises(quoth.SchemaViolation, match=message):
            repo.record(statement, receipt)


def test_a_schema_version_never_changes(repo):
    repo.define(V1)
    repo.define(V1)
    assert repo.now().commit == 1
    with pytest.raises(quoth.EditInPlace):
        repo.define(Schema(version="v1", predicates={}))
    with pytest.raises(quoth.NotFound):
        repo.define(Schema(version="v3", follows="v2", predicates={}))
    for unusable in ({"type": "numbr"}, {"$ref": "other-schema.json"}):
        with pytest.raises(quoth.InvalidInput, match="JSON Schema"):
            repo.define(Schema(version="v4", predicates={"p": {"fields": {"f": unusable}}}))


@pytest.mark.parametrize(
    ("quote", "span", "match"),
    [
        ("证书 过期", (3, 8), "exact"),
        ("证书 过期", (4, 9), "not_found"),
        ("证书\n过期", None, "whitespace"),
        ("磁盘已满", None, "not_found"),
    ],
)
def test_quotes_are_checked_in_code_points_against_a_stored_text(graph, quote, span, match):
    graph.define(Schema(version="strict", predicates={"p": {}}, strict=True))
    graph.record_many([Source(name="doc", text="😀内部证书 过期了")])
    statement = say("a", "p", quote=quote, span=span)

    assert graph.record(statement, by()).quote_match == match
    if match == "not_found":
        with pytest.raises(quoth.SchemaViolation, match="strict"):
            graph.record(statement, by(schema_version="strict"))


def test_claims_share_a_receipt_within_a_commit_only(graph):
    graph.record_many([say(name, "p") for name in "ab"], by())
    graph.record(say("c", "p"), by())
    a, b, c = (claim.provenance.id for claim in graph.now().claims())
    assert a == b != c


def test_every_filter_narrows_and_pages_follow_on(graph):
    graph.record_many([say(f"s{n}", "p", "hub") for n in range(1_200)], by())
    receipt = Provenance(source="other", run="r2", agent="bot", schema_version="open")
    sure = graph.record(say("s1", "q", "hub", fields={"confidence": 0.9}), receipt)
    now = graph.now()

    for filters in (
        {"predicate": "q"},
        {"source": "other"},
        {"run": "r2"},
        {"agent": "bot"},
        {"min_confidence": 0.5},
        {"subject": "s1", "run": "r2"},
    ):
        assert list(now.claims(**filters)) == [sure]
    every = list(now.claims(object="hub", schema_version="open"))
    assert [claim.subject for claim in every] == [f"s{n}" for n in range(1_200)] + ["s1"]
    assert list(now.claims(after=every[4].id, limit=1_100)) == every[5:1_105]


def test_graphs_share_nothing_and_foreign_nodes_are_left_alone(graph, new_graph, cypher):
    cypher("CREATE (:Entity {name: 'a', owner: $graph}), (:Claim {id: 'x', owner: $graph})")
    other = new_graph()
    other.define(OPEN)
    mine = graph.record(say("a", "state", 1, name="n"), by())
    other.record(say("a", "state", 2, name="n"), by())

    with pytest.raises(quoth.NotFound):
        other.retract(mine.id, by())
    drop_graph(graph, other.graph)
    assert triples(graph.now(), subject="a") == [("a", "state", 1)]
    assert other.graph not in [each.name for each in list_graphs(graph)]
    assert cypher("MATCH (n {graph: $other}) RETURN n", other=other.graph) == []
    assert cypher("MATCH (n {owner: $graph}) DELETE n RETURN count(*) AS n") == [{"n": 2}]

    again = create_graph(graph, other.graph)
    with pytest.raises(quoth.NotFound):
        other.record(say("a", "p"), by())
    assert again.now().commit == 0


def test_a_transaction_writes_a_statement_as_it_was_when_checked(graph):
    said = say("a", "cell", [1], fields={"page": 1})
    with graph.transaction(by()) as transaction:
        transaction.record(said)
        said.fields["page"] = 2
        said.object.append(2)

    (claim,) = graph.now().claims()
    assert (claim.object, claim.fields) == ([1], {"page": 1})


def test_an_argument_of_the_wrong_type_is_invalid_input(graph):
    said = say("a", "knows", "b")
    claim, now = graph.record(said, by()), graph.now()
    for mistake in (
        lambda: now.get(claim),
        lambda: graph.retract(claim, by()),
        lambda: graph.supersede(claim, said, by()),
        lambda: graph.supersede(None, said, by()),
        lambda: graph.record(said, {"source": "doc"}),
        lambda: graph.record_many([said], {"source": "doc"}),
        lambda: graph.revert(claim.id, {"run": "undo"}),
        lambda: graph.define({"version": "v9"}),
        lambda: now.diff(datetime.now(UTC)),
        lambda: now.claims(source=Path("doc")),
        lambda: now.claims(min_confidence="0.5"),
        lambda: graph.as_of(datetime.min.replace(tzinfo=timezone(timedelta(hours=1)))),
    ):
        with pytest.raises(quoth.InvalidInput):
            mistake()


def test_a_malformed_predicate_is_invalid_input_alone_or_in_a_schema():
    with pytest.raises(quoth.InvalidInput, match="cardinality"):
        quoth.Predicate(cardinality="single")
    with pytest.raises(quoth.InvalidInput, match=r"predicates\.owns.*cardinality"):
        Schema(version="v1", predicates={"owns": {"cardinality": "single"}})


def test_a_writer_learns_that_its_graph_was_dropped_and_defined_anew(repo):
    repo.define(V1)
    repo.record(CAUSE, FIRST)
    other = open_graph(repo, repo.graph)
    drop_graph(other, repo.graph)
    other.define(Schema(version="v1", predicates={"owns": {}}))

    assert repo.record(say("a", "owns", "b"), FIRST).commit == 2
