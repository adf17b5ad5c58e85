"""A person's correction outlives a source that goes on saying the same thing."""

import pytest

import quoth
from quoth import Correction, Schema, Source
from quoth.explain import why
from quoth.ledger import Load, load
from quoth.undo import revert_run
from story import OPEN, by, say, triples

PREDICATES = pytest.mark.parametrize("predicate", ["cell", "director"], ids=["one", "many"])


def extract(repo, predicate, object, confidence, version="open", **rest):
    said = say("Alien", predicate, object, fields={"confidence": confidence}, **rest)
    return repo.record_many(
        [said], by(run=f"at-{confidence}", schema_version=version), complete=True
    )


def only(repo):
    (claim,) = repo.now().claims()
    return claim


@PREDICATES
def test_a_correction_outlives_other_fields_quotes_and_schemas(graph, predicate):
    graph.define(Schema(version="next", follows="open", predicates=OPEN.predicates))
    extract(graph, predicate, "human", 0.81)
    corrected = graph.supersede(only(graph).id, Correction(object="Ridley Scott"), by(None))

    for report in (
        extract(graph, predicate, "human", 0.82),
        extract(graph, predicate, "human", 0.81, quote="directed by a human"),
        extract(graph, predicate, "human", 0.83, "next"),
    ):
        assert (report.suppressed, report.replaced_corrections) == (1, ())
    assert only(graph) == corrected


def test_the_last_of_many_corrections_in_a_row_outlives_a_load(graph):
    extract(graph, "cell", "human", 0.81)
    claim = only(graph)
    for number in range(40):
        claim = graph.supersede(claim.id, Correction(object=f"try {number}"), by(None))
    assert extract(graph, "cell", "human", 0.82).suppressed == 1
    assert only(graph) == claim


@PREDICATES
def test_a_load_names_the_correction_that_it_replaces(graph, predicate):
    extract(graph, predicate, "human", 0.81)
    corrected = graph.supersede(only(graph).id, Correction(object="Ridley Scott"), by(None))

    report = extract(graph, predicate, "R. Scott", 0.9)

    assert report.replaced_corrections == (corrected.id,)
    assert corrected.id in report.warnings[-1]
    assert only(graph).object == "R. Scott"


def test_a_retraction_holds_until_the_source_says_something_else(graph):
    extract(graph, "cell", "human", 0.81)
    graph.retract(only(graph).id, by())
    assert extract(graph, "cell", "human", 0.82).suppressed == 1
    assert extract(graph, "cell", "robot", 0.82).created == 1
    assert extract(graph, "cell", "human", 0.83).superseded == 1


def test_a_correction_of_fields_alone_refutes_nothing(graph):
    extract(graph, "cell", "human", 0.81)
    corrected = graph.supersede(only(graph).id, Correction(fields={"confidence": 1}), by(None))
    assert extract(graph, "cell", "human", 0.81).suppressed == 1
    assert extract(graph, "cell", "human", 0.82).replaced_corrections == (corrected.id,)


@PREDICATES
@pytest.mark.parametrize("earlier", [None, "robot"])
@pytest.mark.parametrize("undo", ["claim", "run"])
def test_a_revert_is_no_correction(graph, predicate, earlier, undo):
    if earlier:
        extract(graph, predicate, earlier, 0.5)
    extract(graph, predicate, "human", 81)
    revert_run(graph, "at-81") if undo == "run" else graph.revert(only(graph).id, by())

    assert extract(graph, predicate, "human", 81).suppressed == 1
    assert extract(graph, predicate, "human", 0.81).suppressed == 0
    assert only(graph).fields == {"confidence": 0.81}


def test_a_retracted_conclusion_may_follow_again_from_other_inputs(graph):
    def conclude(input, weight):
        said = say("a", "reaches", "c", fields={"w": weight}, rule="r", derived_from=[input.id])
        return graph.record_many([said], by("rules"), complete=True)

    first, second = (graph.record(say("a", "needs", name), by()) for name in "xy")
    conclude(first, 1)
    graph.retract(next(graph.now().claims(predicate="reaches")).id, by())
    assert conclude(first, 2).suppressed == 1
    assert conclude(second, 2).created == 1


@pytest.mark.parametrize("seen_before", [False, True])
@pytest.mark.parametrize("reply", [{"text": '{"ok": true}'}, {"digest": "1"}, {}], ids=str)
def test_equal_replies_lead_back_to_their_own_effects(graph, reply, seen_before):
    if seen_before:
        graph.record(say("ping", "p"), by(Source(name="payments-api", **reply)))
    for order in ("first", "second", "third"):
        intent = graph.record(say(order, "refund", kind="intent"), by())
        done = say(order, "refunded", kind="effect", rule="r", derived_from=[intent.id])
        effect = graph.record(done, by())
        source = Source(name="payments-api", produced_by=effect.id, **reply)
        result, again = (graph.record(say(order, each), by(source)) for each in ("ok", "fine"))

        behind = [node.claim for node in why(graph.now(), result.id).nodes]
        assert {claim.id for claim in behind} == {result.id, effect.id, intent.id}
        assert again.provenance.source_id == result.provenance.source_id


def table(count):
    return [say(f"s{n}", "cell", n) for n in range(count)]


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize(("tight", "enough"), [(3, 4), ("3", "4"), ("39.5%", "40%")])
def test_max_retract_refuses_before_anything_is_written(graph, tight, enough, dry_run):
    before = graph.record_many(table(10), by(), complete=True).commit
    changed = [say(each.subject, "cell", -1) for each in table(6)]
    with pytest.raises(quoth.LimitExceeded, match="retract 4 of"):
        load(graph, changed, Load(by(), complete=True, dry_run=dry_run, max_retract=tight))
    assert graph.now().commit == before

    load(graph, changed, Load(by(), complete=True, max_retract=enough))
    assert triples(graph.now()) == [(each.subject, "cell", -1) for each in changed]


def test_max_retract_is_a_number_or_a_share(graph):
    with pytest.raises(quoth.InvalidInput, match="such as 10%"):
        load(graph, [], Load(by(), max_retract="0.1"))
