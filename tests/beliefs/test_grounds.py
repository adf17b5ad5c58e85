"""Derived facts need their inputs, and a source that is judged wrong is withdrawn."""

import pytest

from quoth import Correction, Provenance, Schema, Source, beliefs
from quoth.beliefs.verdicts import withdrawn_texts
from quoth.review import review
from story import OPEN, by, say, touched


@pytest.fixture(autouse=True)
def schema(repo):
    repo.define(OPEN)


def held(repo, **filters):
    return {(b.subject, b.predicate, b.object) for b in beliefs.beliefs(repo.now(), **filters)}


def derive(repo, *triple, of, **rest):
    said = say(*triple, rule="chain", derived_from=[claim.id for claim in of], **rest)
    return repo.record(said, by("rules"))


def judge(repo, verdict, claim=None, **source):
    review(repo, claim and claim.id, verdict=verdict, reviewer="ann", **source)


def test_a_conclusion_falls_with_its_input_and_returns_with_any_claim_of_it(repo):
    needs = [repo.record(say(a, "needs", b), by()) for a, b in ("AB", "BC", "CD")]
    near = derive(repo, "A", "reaches", "C", of=needs[:2])
    derive(repo, "A", "reaches", "D", of=[near, needs[2]])
    before = repo.now()
    repo.retract(needs[1].id, by())
    assert held(repo, predicate="reaches") == set()
    assert ("A", "reaches") in set(touched(before, repo.now()))
    found = beliefs.assess(repo.now(), near.id)
    assert (found.believed, found.reason) == (False, "unfounded")
    assert needs[1].id in found.explanation

    repo.record(say("b", "needs", "C"), by("wiki"))
    before = repo.now()
    beliefs.add_alias(repo, "b", "B")
    assert held(repo, predicate="reaches") == {("A", "reaches", "C"), ("A", "reaches", "D")}
    assert ("A", "reaches") in set(touched(before, repo.now()))


def test_an_answer_names_the_rule_to_run_again_until_it_has_been_run(repo):
    rules = Source(
        name="rules.cypher",
        text="// rule: chain\n// yields: fact reaches\n"
        "MATCH (a)-[:needs]->()-[:needs]->(c) RETURN a.name AS subject, c.name AS object;",
    )
    question = "MATCH (a)-[:reaches]->(c) RETURN a.name, c.name"
    needs = [repo.record(say(a, "needs", b), by()) for a, b in ("AB", "BC", "CD")]
    repo.derive(rules)
    assert repo.now().query(question).hints == []
    repo.retract(needs[0].id, by())
    answer = repo.now().query(question)
    assert [list(row) for row in answer.rows] == [["B", "D"]]
    assert answer.hints[0].endswith('run these rules again: "chain".')
    assert repo.now().query("MATCH (a)-[:needs]->() RETURN a.name").hints == []
    repo.derive(rules)
    assert repo.now().query(question).hints == []


def test_a_conclusion_falls_when_its_input_is_outranked_or_judged_wrong(repo):
    dose = repo.record(say("drug", "cell", 5), by("label"))
    derive(repo, "drug", "is-a", "Mild", of=[dose])
    rival = repo.record(say("drug", "cell", 500), by("forum"))
    assert held(repo, predicate="is-a") == set()
    judge(repo, "wrong", rival)
    assert held(repo, predicate="is-a") == {("drug", "is-a", "Mild")}
    judge(repo, "wrong", dose)
    assert held(repo) == set()


def test_conclusions_cannot_hold_each_other_up(repo):
    stated = repo.record(say("A", "knows", "B"), by())
    back = derive(repo, "B", "knows", "A", of=[stated])
    derive(repo, "A", "knows", "B", of=[back])
    assert len(held(repo)) == 2
    repo.retract(stated.id, by())
    assert held(repo) == set()


def test_a_conclusion_does_not_outrank_its_own_input(repo):
    stated = repo.record(say("A", "cell", 1), by())
    derive(repo, "A", "cell", 2, of=[stated])
    assert held(repo) == {("A", "cell", 1)}


def test_a_claim_does_not_need_the_one_that_it_replaced(repo):
    old = repo.record(say("A", "cell", 1), by())
    repo.supersede(old.id, say("A", "cell", 2, rule="add", derived_from=[old.id]), by())
    assert held(repo) == {("A", "cell", 2)}


def test_a_renamed_input_still_gives_grounds(repo):
    derive(repo, "A", "reaches", "B", of=[repo.record(say("A", "needs", "B"), by())])
    repo.define(Schema(version="next", extends="open", predicates={"uses": {"was": "needs"}}))
    renamed = repo.record(say("A", "uses", "B"), by(schema_version="next"))
    before = repo.now()
    assert held(repo) == {("A", "uses", "B"), ("A", "reaches", "B")}
    repo.retract(renamed.id, by())
    assert held(repo) == set()
    assert ("A", "reaches") in set(touched(before, repo.now()))


def test_decisions_stay_and_the_candidate_that_one_chose_need_not_win(repo):
    seen = repo.record(say("A", "saw", "B", kind="atom", rule="mapper"), by())
    chosen = derive(repo, "A", "cell", 1, of=[seen], kind="candidate")
    other = repo.record(say("A", "cell", 2, kind="candidate"), by("other"))
    decision = derive(repo, "A", "chose", "one", of=[chosen, other], kind="decision")
    derive(repo, "A", "cell", 1, of=[chosen, decision])
    before = repo.now()
    assert held(repo) == {("A", "cell", 1)}
    repo.retract(seen.id, by())
    assert held(repo) == set()
    assert held(repo, kind="decision") == {("A", "chose", "one")}
    assert ("A", "cell") in set(touched(before, repo.now()))


def read(repo, text, *subjects, extractor=None, complete=True):
    receipt = by(Source(name="doc", text=text), extractor=extractor)
    repo.record_many([say(name, "cell", 1) for name in subjects], receipt, complete=complete)


def subjects(repo):
    return "".join(sorted(subject for subject, _, _ in held(repo)))


def test_a_withdrawn_source_keeps_only_what_people_vouched_for(repo):
    read(repo, "first", *"ABCD")
    claims = {claim.subject: claim for claim in repo.now().claims()}
    derive(repo, "E", "is-a", "Sum", of=[claims["A"]])
    repo.supersede(claims["B"].id, Correction(object=2), Provenance(run="by-hand"))
    repo.record(say("C", "cell", 1), by("other"))
    before = repo.now()
    judge(repo, "wrong", source="doc")
    assert subjects(repo) == "BC"
    assert {"A", "D", "E"} <= {subject for subject, _ in touched(before, repo.now())}
    assert beliefs.assess(repo.now(), claims["A"].id).reason == "withdrawn"
    receipt = claims["A"].provenance
    assert withdrawn_texts(repo.now()) == [(receipt.source_id, "doc", receipt.source_digest)]
    assert withdrawn_texts(before) == []

    judge(repo, "right", claims["D"])
    assert subjects(repo) == "BCD"
    judge(repo, "unsure", source="doc")
    assert subjects(repo) == "ABCDE"
    assert withdrawn_texts(repo.now()) == []


def test_each_extractor_comes_back_with_a_whole_reading_of_a_newer_version(repo):
    read(repo, "first", "A", extractor="m")
    read(repo, "first", "B", extractor="n")
    judge(repo, "wrong", source="doc")
    read(repo, "first", "A", "C", extractor="m")
    read(repo, "second", "D", extractor="m", complete=False)
    assert subjects(repo) == ""
    before = repo.now()
    read(repo, "second", "A", extractor="m")
    assert subjects(repo) == "A"
    assert ("A", "cell") in set(touched(before, repo.now()))
    read(repo, "second", "B", extractor="n")
    assert subjects(repo) == "AB"
    read(repo, "first", "A", extractor="m")
    assert subjects(repo) == ""


def test_a_verdict_on_an_earlier_version_withdraws_nothing(repo):
    read(repo, "first", "A")
    read(repo, "second", "A")
    judge(repo, "wrong", source="doc", digest=Source(name="doc", text="first").digest)
    assert subjects(repo) == "A"


def test_a_document_comes_back_with_the_next_load_of_its_folder(repo, tmp_path):
    for body in ("First", "Second"):
        (tmp_path / "a.md").write_text(f"---\nid: A\nowner: B\n---\n{body}\n")
        repo.load(tmp_path, source="notes")
        assert subjects(repo) == "A"
        judge(repo, "wrong", source="notes/a.md")
        assert subjects(repo) == ""
