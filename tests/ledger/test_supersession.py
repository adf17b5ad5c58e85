import pytest

import quoth
from story import CAUSE, FIRST, SECOND, V1, V2, by, say, tell, triples


def test_the_old_claim_stays_readable_as_of_its_time(repo):
    v1, v2 = tell(repo)

    then, now = repo.as_of(v1.commit), repo.now()
    assert list(then.claims(subject="checkout-api")) == [v1]
    assert v1.fields == {} and v1.provenance.run == "extraction-014"
    assert list(now.claims(subject="checkout-api")) == [v2]
    assert [claim.id for claim in now.history(v1.id)] == [v1.id, v2.id]
    assert list(then.history(v1.id)) == [v1]
    old = now.get(v1.id)
    assert (old.status, old.superseded_by, old.ended_at) == ("superseded", v2.id, v2.recorded_at)


def test_only_the_status_of_a_superseded_claim_changes(repo, cypher):
    repo.define(V1)
    repo.define(V2)
    v1 = repo.record(CAUSE, FIRST)
    read = "MATCH (c:Claim {graph: $graph, id: $id}) RETURN properties(c) AS node"
    (before,) = cypher(read, id=v1.id)

    repo.supersede(v1.id, CAUSE.with_fields(confidence=0.9), SECOND)

    assert cypher(read, id=v1.id) == [{"node": {**before["node"], "status": "superseded"}}]
    assert cypher(
        "MATCH (old:Claim {graph: $graph, id: $id})-[:SUPERSEDES]->(new)<-[:ATTACHED_TO]-(p) "
        "WHERE new.confidence > 0.8 RETURN p.run AS run",
        id=v1.id,
    ) == [{"run": "extraction-029"}]


def test_a_second_successor_is_refused_and_told_the_first(repo):
    v1, v2 = tell(repo)
    with pytest.raises(quoth.AlreadySuperseded) as refusal:
        repo.supersede(v1.id, CAUSE.with_fields(confidence=0.1), SECOND)
    assert refusal.value.successor_id == v2.id
    assert repo.now().commit == v2.commit


def test_a_retracted_claim_cannot_be_ended_again(graph):
    claim = graph.record(say("a", "knows", "b"), by())
    ended = graph.retract(claim.id, quoth.Provenance(source="review", run="r2", reason="wrong"))

    assert (ended.status, ended.retracted_by.reason) == ("retracted", "wrong")
    assert (ended.retracted_by.source, ended.retracted_by.schema_version) == ("review", "open")
    with pytest.raises(quoth.AlreadyRetracted):
        graph.supersede(claim.id, say("a", "knows", "c"), by())


@pytest.mark.parametrize("which", [0, 1])
def test_a_revert_brings_the_old_content_back_by_appending(repo, which):
    v1, v2 = versions = tell(repo)

    (v3,) = repo.revert(versions[which].id, quoth.Provenance(run="undo"))

    assert (v3.statement, v3.restores, v3.supersedes) == (CAUSE, v1.id, (v2.id,))
    receipt = v3.provenance
    assert (receipt.source, receipt.schema_version, receipt.run) == ("PM-2117", "v1", "undo")
    assert [claim.id for claim in repo.now().history(v2.id)] == [v1.id, v2.id, v3.id]
    assert list(repo.as_of(v2.commit).claims()) == [v2]
    with pytest.raises(quoth.Conflict, match=v3.id):
        repo.revert(versions[which].id, quoth.Provenance(run="undo"))


def test_undoing_a_retraction_links_by_restores_alone_and_only_once(graph):
    claim = graph.record(say("a", "knows", "b"), by())
    graph.retract(claim.id, by())

    (back,) = graph.revert(claim.id, by())

    assert (back.restores, back.supersedes) == (claim.id, ())
    assert [each.id for each in graph.now().history(claim.id)] == [claim.id, back.id]
    with pytest.raises(quoth.Conflict, match="already brought back"):
        graph.revert(claim.id, by())


def test_a_retracted_cell_does_not_come_back_beside_a_newer_value(graph):
    claim = graph.record(say("a", "cell", 1), by())
    graph.retract(claim.id, by())
    newer = graph.record(say("a", "cell", 2), by())
    with pytest.raises(quoth.Conflict, match=newer.id):
        graph.revert(claim.id, by())


def test_undoing_a_merge_restores_each_part(graph):
    parts = [graph.record(say(name, "is", "x"), by()) for name in ("a", "b")]
    merged = graph.supersede([part.id for part in parts], say("ab", "is", "x"), by())

    restored = graph.revert(merged.id, by(run="undo"))

    assert {claim.restores for claim in restored} == {part.id for part in parts}
    assert graph.now().get(merged.id).status == "retracted"
    assert triples(graph.now()) == [("a", "is", "x"), ("b", "is", "x")]
    assert len(list(graph.now().history(parts[0].id))) == 5
    assert list(graph.now().diff(parts[1].commit)) == []


def test_a_diff_goes_on_from_any_of_its_changes(graph):
    a, b, c, d, e, f = (graph.record(say(name, "is", "x"), by()) for name in "abcdef")
    since = graph.now()
    graph.retract(f.id, by())
    graph.supersede([a.id, b.id], say("ab", "is", "x"), by())
    graph.revert(graph.supersede([c.id, d.id], say("cd", "is", "x"), by()).id, by())
    graph.retract(next(graph.now().claims(subject="d")).id, by())
    for n in range(50):
        graph.record(say("count", "cell", n), by())
    graph.retract(e.id, by())
    now = graph.now()

    changes = list(now.diff(since))

    ends = [(each.outcome, each.before and each.before.subject) for each in changes]
    assert sorted(ends[:2]) == [("superseded", "a"), ("superseded", "b")]
    assert ends[2:] == [("created", None), *(("retracted", name) for name in "dfe")]
    for seen, last in enumerate(changes[1:], 2):
        assert list(now.diff(since, after=(last.after or last.before).id)) == changes[seen:]


def test_an_id_can_be_shortened_or_given_as_a_name(graph):
    claim = graph.record(say("a", "knows", "b", name="c-1"), by())
    assert graph.now().get(claim.id[:8]) == graph.now().get("c-1") == claim
    better = graph.supersede("c-1", say("a", "knows", "c"), by())
    assert graph.retract(better.id[:9], by()).id == better.id
    with pytest.raises(quoth.NotFound):
        graph.now().get(claim.id[:3])
    with pytest.raises(quoth.NotFound):
        graph.as_of(claim.commit).get(better.id)


def test_an_ambiguous_id_is_refused(graph):
    graph.record_many((say(f"s{n}", "is", "x") for n in range(300)), by())
    starts = [claim.id[:4] for claim in graph.now().claims()]
    shared = next(start for start in starts if starts.count(start) > 1)
    with pytest.raises(quoth.AmbiguousId):
        graph.now().get(shared)
    with pytest.raises(quoth.AmbiguousId):
        graph.retract(shared, by())


def test_a_long_chain_is_walked_in_order(graph):
    with graph.transaction(by()) as transaction:
        chain = [transaction.record(say("a", "cell", n)) for n in range(1_200)]

    assert [claim.object for claim in graph.now().history(chain[600].id)] == list(range(1_200))
    assert triples(graph.now()) == [("a", "cell", 1_199)]


def test_a_transaction_is_one_commit_or_none(graph):
    kept = graph.record(say("a", "knows", "b"), by())
    with pytest.raises(quoth.NotFound), graph.transaction(by()) as transaction:
        transaction.retract(kept.id)
        transaction.supersede("missing", say("a", "knows", "c"))
    with pytest.raises(ZeroDivisionError), graph.transaction(by()) as transaction:
        transaction.retract(kept.id)
        raise ZeroDivisionError
    assert graph.now().commit == kept.commit

    with graph.transaction(by()) as transaction:
        same = transaction.record(say("a", "knows", "b"))
        derived = transaction.record(say("b", "knows", "a", rule="mutual", derived_from=[same.id]))

    assert (same.claim, derived.claim.derived_from) == (kept, (kept.id,))
    assert transaction.commit == derived.claim.commit == kept.commit + 1
    assert graph.now().get(derived.id) == derived.claim
    with pytest.raises(quoth.InvalidInput, match="ended"):
        transaction.record(say("late", "is", "x"))


def test_diff_gives_the_net_change(graph):
    cell = graph.record(say("a", "cell", 1), by())
    gone = graph.record(say("b", "cell", 1), by())
    graph.record(say("c", "cell", 1), by())
    then = graph.now()
    for value in (2, 3):
        graph.record(say("a", "cell", value), by())
        graph.record(say("c", "cell", value - 1 if value == 3 else 5), by())
    graph.record(say("c", "cell", 1), by())
    graph.retract(gone.id, by())
    graph.retract(graph.record(say("brief", "cell", 1), by()).id, by())
    new = graph.record(say("d", "cell", 1), by())

    changes = list(graph.now().diff(then))

    assert [(c.outcome, c.before, c.after and c.after.object) for c in changes] == [
        ("superseded", cell, 3),
        ("created", None, new.object),
        ("retracted", gone, None),
    ]
