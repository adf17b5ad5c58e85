import threading

import pytest

from quoth import Source
from quoth.audit import audit, head_token
from quoth.erase import erase
from story import FIRST, OPEN, by, say, tell

OLD = "MATCH (old:Claim {graph: $graph, id: $old}), (new:Claim {graph: $graph, id: $new}) "


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("SET old.object = 'DNS'", "edited"),
        ("SET old.checked = datetime()", "schema_violation"),
        ("REMOVE new.confidence", "schema_violation"),
        ("SET old.status = 'active'", "wrong_status"),
        ("CREATE (new)-[:SUPERSEDES]->(old)", "cycle"),
        ("CREATE (old)-[:SUPERSEDES]->(new)", "fork"),
        ("MATCH (old)<-[x:ATTACHED_TO]-() DELETE x", "no_receipt"),
        ("MATCH (new)<-[:ATTACHED_TO]-(r) CREATE (r)-[:ATTACHED_TO]->(old)", "two_receipts"),
        ("CREATE (:Claim {graph: $graph, subject: 'x'})", "forged"),
        ("DETACH DELETE new", "edited"),
        ("MATCH (c:Commit {graph: $graph, number: 3}) DETACH DELETE c", "missing"),
    ],
)
def test_each_kind_of_tampering_has_its_code(repo, cypher, change, code):
    old, new = tell(repo)
    cypher(OLD + change, old=old.id, new=new.id)
    assert code in {each.code for each in audit(repo.now()).findings}
    cypher("MATCH (c:Claim {graph: $graph}) DETACH DELETE c")


def test_a_patched_claim_brings_its_whole_run_into_the_report(repo, cypher, cli):
    old, new = tell(repo)
    other = repo.record(say("db", "caused-by", "disk"), FIRST.model_copy(update={"source": "B"}))
    cypher(OLD + "SET old.confidence = 0.9", old=old.id, new=new.id)
    for scope in ([], ["--source", "PM-2117"], ["--run", "extraction-014"]):
        *rows, summary = cli("audit", "--json", *scope, status=1).rows
        found = {(row["code"], row["claim"]) for row in rows}
        assert found == {("schema_violation", old.id), ("edited", old.id), ("same_run", other.id)}
        assert not summary["ok"]
    assert '"confidence" is not a field' in cli("audit", status=1).stdout
    assert "no findings" in cli("audit", "--run", "extraction-029").stdout


def test_a_saved_token_exposes_another_history(new_graph):
    one, other = new_graph(), new_graph()
    tell(one)
    token = head_token(one.now())
    one.define(OPEN)
    assert audit(one.now(), expect=token).ok
    assert [each.code for each in audit(other.now(), expect=token).findings] == ["cut_tail"]
    tell(other)
    assert [each.code for each in audit(other.now(), expect=token).findings] == ["rewritten"]


def test_misquotes_only_warn_and_other_peoples_nodes_are_left_alone(repo, cypher):
    repo.define(OPEN)
    repo.record(say("a", "b", "c", quote="absent"), by(Source(name="s", text="text")))
    cypher("MATCH (e:Entity {graph: $graph}) CREATE (:Entity {owner: $graph})-[:SAME_AS]->(e)")
    result = audit(repo.now())
    cypher("MATCH (e:Entity {owner: $graph}) DETACH DELETE e")
    assert (result.ok, result.warnings) == (True, 1)


def test_nothing_is_found_beside_a_writer_that_also_erases(repo):
    repo.define(OPEN)
    stop, rounds = threading.Event(), []

    def write():
        while not stop.is_set():
            secret = repo.record(say(f"p{len(rounds)}", "knows", "hub"), by())
            for n in range(5):
                repo.record(say("hub", "cell", [len(rounds), n]), by())
            rounds.append(erase(repo, claim=secret.id, agent="a", reason="r"))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        while len(rounds) < 6:
            assert writer.is_alive()
            assert audit(repo.now()).findings == ()
    finally:
        stop.set()
        writer.join()
    assert audit(repo.as_of(3)).findings == ()
