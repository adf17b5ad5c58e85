"""Rules conclude what follows, from the claims that it follows from, and nothing else."""

from datetime import UTC, date, datetime

import pytest

from manual import follow
from quoth import InvalidInput, Schema, Source, explain, undo
from quoth.review import review
from quoth.views import derive, query
from story import OPEN, by, say, triples

INDIRECT = """// rule: indirect
// yields: fact needs
MATCH (a)-[:needs]->()-[:needs]->(c) RETURN a.name AS subject, c.name AS object;
"""


def run(repo, text, **how):
    return derive(repo, Source(name="rules", text=text), **how)


def needs(repo, *pairs):
    repo.define(OPEN)
    repo.record_many([say(a, "needs", b) for a, b in pairs], by(), complete=True)


def concluded(repo):
    return triples(repo.now(), source="rules", kind=None)


def test_the_page_on_rules_prints_what_it_says(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("explaining.md#rules", cli) == 5


def test_equal_rows_make_one_claim_that_derives_from_the_claims_of_all(repo):
    needs(repo, "ab", "bd", "ac", "cd", "xy")
    (report,) = run(repo, INDIRECT)
    now = repo.now()
    (claim,) = now.claims(source="rules")
    assert (report.created, claim.rule, claim.provenance.extractor) == (1, "indirect", "indirect")
    inputs = [now.get(id) for id in claim.derived_from]
    assert sorted(each.subject + each.object for each in inputs) == ["ab", "ac", "bd", "cd"]
    assert claim.id in str(explain.impact(now, claim=inputs[0].id))


def test_a_rule_sees_earlier_rules_but_never_itself_or_a_later_one(repo):
    needs(repo, "ab", "bc", "cd", "de")
    rules = INDIRECT + INDIRECT.replace("indirect", "further")
    run(repo, rules)
    first = concluded(repo)
    pairs = [subject + object for subject, _, object in first]
    assert pairs == ["ac", "ac", "ad", "ae", "bd", "bd", "be", "ce", "ce"]
    assert [report.unchanged for report in run(repo, rules)] == [3, 6]
    assert concluded(repo) == first


def test_nothing_outlives_its_evidence_even_in_a_cycle(repo):
    mutual = """// rule: mutual\n// yields: fact needs
        MATCH (a)-[:needs]->(b) RETURN b AS subject, a AS object"""
    rules = f"{mutual}\n{mutual.replace('mutual', 'back')}"
    needs(repo, "ab")
    run(repo, rules)
    needs(repo)
    assert [report.retracted for report in run(repo, rules)] == [1, 2]
    assert concluded(repo) == []


def test_a_rule_that_changes_kind_or_leaves_the_file_takes_its_claims_along(repo):
    needs(repo, "ab", "bc")
    other = repo.record(say("by", "other", "code"), by("rules", extractor="code"))
    run(repo, INDIRECT)
    (changed,) = run(repo, INDIRECT.replace("fact", "candidate"))
    assert (changed.created, changed.retracted) == (1, 1)
    (gone,) = run(repo, "// No rules are left.")
    assert (gone.rule, gone.removed, gone.retracted) == ("indirect", True, 1)
    assert list(repo.now().claims(source="rules", kind=None)) == [other]


def test_verdicts_reach_rules_and_a_derivation_can_be_reverted(repo):
    needs(repo, "ab", "bc")
    (report,) = run(repo, INDIRECT, agent="reasoner")
    (base,) = repo.now().claims(subject="b")
    review(repo, base.id, verdict="wrong", reviewer="tester")
    (second,) = run(repo, INDIRECT)
    assert (report.created, second.retracted) == (1, 1)
    undo.revert_run(repo, second.run)
    assert concluded(repo) == [("a", "needs", "c")]


def test_a_node_or_its_name_means_its_entity_whatever_it_is_called(repo):
    named = {"cardinality": "one", "object": {"type": "string"}}
    repo.define(Schema(version="open", predicates={"*": {}, "name": named, "called": named}))
    said = [say("AAPL", "name", "Apple"), say("AAPL", "needs", "TSM"), say("TSM", "name", "TSMC")]
    repo.record_many(said, by())
    rules = """// rule: link\n// yields: fact supplies
        MATCH (a)-[:needs]->(b) RETURN DISTINCT b.name AS subject, a AS object;
        // rule: value\n// yields: fact called
        MATCH (a)-[:supplies]->() RETURN a.name AS subject, a.name AS object"""
    run(repo, rules, schema_version="open")
    assert concluded(repo) == [("TSM", "called", "TSMC"), ("TSM", "supplies", "AAPL")]


def test_a_name_passed_through_with_is_still_its_entity_unless_two_have_it(repo):
    named = {"cardinality": "one", "object": {"type": "string"}}
    repo.define(Schema(version="open", predicates={"*": {}, "name": named}))
    repo.record_many([say("1", "name", "Rich"), say("1", "needs", "2")], by())
    rules = """// rule: count\n// yields: fact total
        MATCH (a)-[:needs]->(b) WITH a.name AS subject, count(b) AS object RETURN subject, object;
        // rule: constant\n// yields: fact rated
        MATCH ()-[:needs]->(b) RETURN b AS subject, 'Rich' AS object"""
    run(repo, rules)
    assert concluded(repo) == [("1", "total", 1), ("2", "rated", "Rich")]
    repo.record(say("3", "name", "Rich"), by())
    with pytest.raises(InvalidInput, match='"Rich" is the name of both "1" and "3"'):
        run(repo, rules)


def test_a_date_that_a_rule_yields_is_a_date_to_later_rules_and_questions(repo):
    needs(repo, "ab")
    rules = """// rule: due\n// yields: fact due
        MATCH (a)-[:needs]->() RETURN a AS subject, date('2024-03-01') AS object;
        // rule: late\n// yields: fact late
        MATCH (a)-[:needs]->(b) WHERE a.due < date('2025-01-01') RETURN a AS subject, b AS object,
        datetime('2024-03-01T12:00+02:00') AS at, [a.due] AS days, a.due AS valid_to"""
    run(repo, rules)
    cypher = "MATCH (a)-[r:late]->() RETURN a.due, r.at, r.days, r.valid_to"
    day, noon = date(2024, 3, 1), datetime(2024, 3, 1, 10, tzinfo=UTC)
    answer = query(repo.now(), cypher, valid_at=noon)
    assert answer.rows == [[day, noon, [day], datetime(2024, 3, 2, tzinfo=UTC)]]
    assert [report.unchanged for report in run(repo, rules)] == [1, 1]


def test_a_conclusion_returns_when_it_follows_again(repo):
    for pairs, expected in ((["ab", "bc"], 1), (["ab"], 0), (["ab", "bc"], 1)):
        needs(repo, *pairs)
        run(repo, INDIRECT)
        assert concluded(repo) == [("a", "needs", "c")] * expected


def test_other_columns_are_fields_and_periods_and_the_report_tells_what_was_left_out(repo):
    needs(repo, "ab", "bc")
    (report,) = run(
        repo,
        """//RULE: leaf\r\n//Yields:  Fact  is a leaf \r
        MATCH (a) WHERE NOT (a)-->() OPTIONAL MATCH (a)<--(user) UNWIND [a, null] AS subject
        RETURN subject, user, 0.5 AS confidence, null AS none, date('2024-01-01') AS valid_from""",
    )
    (claim,) = repo.now().claims(source="rules")
    assert (claim.subject, claim.predicate, claim.object) == ("c", "is a leaf", None)
    assert claim.fields == {"user": "b", "confidence": 0.5}
    assert claim.valid_from == datetime(2024, 1, 1, tzinfo=UTC)
    assert ["left out: 1" in report.warnings[0], "absence" in report.warnings[1]] == [True, True]
    assert query(repo.now(), "MATCH (n {`is a leaf`: true}) RETURN n.name").rows == [["c"]]


HEAD = "// rule: second\n// yields: fact p\n"
FAULTS = {
    "// rule: second\nRETURN 'a' AS subject": "rules:4: The rule second needs one line",
    "// rule:\n// yields: fact p": "rules:4: The rule needs a name",
    "// rule: second\n// yields: effect p": "cannot yield the kind effect",
    INDIRECT: "rules:4: There is a rule called indirect already",
    HEAD: "rule second: The question is empty",
    HEAD + "MATCH (a) RETURN a.name": "one of them subject",
    HEAD + "MATCH (a) RETURN b AS subject": r"`b` not defined \(line 6, column 18\)",
    HEAD + "CREATE (a) RETURN a AS subject": "rule second: A question only reads",
}


@pytest.mark.parametrize("fault", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_in_any_rule_is_found_before_anything_is_written(repo, fault):
    needs(repo, "ab", "bc")
    before = repo.now().commit
    with pytest.raises(InvalidInput, match=FAULTS[fault]):
        run(repo, INDIRECT + fault)
    assert repo.now().commit == before


def test_a_rule_with_a_bad_row_writes_nothing_and_keeps_its_claims(repo):
    needs(repo, "ab", "bc")
    run(repo, INDIRECT)
    with pytest.raises(InvalidInput, match=r"(?s)rule indirect: .*subject"):
        run(repo, INDIRECT.replace("a.name", "7"))
    with pytest.raises(InvalidInput, match=r"recorded.\n[^\n]* the rule gives it several.$"):
        run(repo, INDIRECT.replace("RETURN", "UNWIND [1, 2] AS n RETURN").replace("c.name", "n"))
    assert concluded(repo) == [("a", "needs", "c")]


def test_the_command_reads_a_file_as_windows_saves_it(repo, cli, tmp_path):
    needs(repo, "ab", "bc")
    file = tmp_path / "rules.cypher"
    file.write_text(INDIRECT, encoding="utf-8-sig", newline="\r\n")
    (report,) = cli("derive", file, "--json").rows
    assert (report["file"], report["rule"], report["created"]) == ("rules.cypher", "indirect", 1)
    file.write_text(INDIRECT, encoding="utf-16")
    assert "not in UTF-8" in cli("derive", file, status=1).stderr
    file.write_text("MATCH (a) RETURN a AS subject")
    assert "rules.cypher:1: A rule starts with" in cli("derive", file, status=1).stderr
