"""Keyed tables: their cells, their types and their versions."""

import pytest

from quoth import InvalidInput, Provenance, RowsRejected, Schema, Statement
from quoth_loaders import load

NUMBER, INTEGER = {"type": "number"}, {"type": "integer"}
DATE, TIME = ({"type": "string", "format": format} for format in ("date", "date-time"))


def cells(snapshot):
    return {
        (claim.subject, claim.predicate): claim.object
        for claim in snapshot.claims()
        if claim.predicate != "k"
    }


@pytest.fixture
def typed(write, reading):
    def typed(declared, cell, delimiter=",", **options):
        schema = Schema(version="v1", predicates={"Value": {"object": declared}})
        path = write("t.csv", f'k{delimiter}value\na{delimiter}"{cell}"\n')
        return reading(path, key="k", schema_version="v1", defined=[schema], **options)

    return typed


@pytest.mark.parametrize(
    ("declared", "cell", "options", "value"),
    [
        (NUMBER, "1.5", {}, 1.5),
        (NUMBER, "1,5", {}, 1.5),
        (NUMBER, "0,125", {}, 0.125),
        (NUMBER, "1.234", {}, 1.234),
        (NUMBER, "1,234.5", {}, 1234.5),
        (NUMBER, "1.234,5", {}, 1234.5),
        (NUMBER, "1\u00a0234,5", {}, 1234.5),
        (NUMBER, "1,234,567", {}, 1234567),
        (NUMBER, "1,234", {"decimal": ","}, 1.234),
        (NUMBER, "1.234", {"decimal": ","}, 1234),
        (NUMBER, "−2E-3", {}, -0.002),
        (NUMBER, "7,1 %", {}, 0.071),
        (INTEGER, "14,100", {}, 14100),
        (INTEGER, "12.0", {}, 12),
        (INTEGER, "9007199254740993", {}, 9007199254740993),
        ({"type": "boolean"}, "TRUE", {}, True),
        ({"type": ["boolean", "null"]}, "no", {}, False),
        ({"type": "array"}, "[1, 2]", {}, [1, 2]),
        ({"type": "string"}, "007", {}, "007"),
        ({}, "1.50", {}, 1.5),
        (DATE, "2024/05/01", {}, "2024-05-01"),
        (DATE, "2024-05-01 00:00:00", {}, "2024-05-01"),
        (DATE, "01.05.2024", {}, "2024-05-01"),
        (DATE, "25/03/2024", {}, "2024-03-25"),
        (DATE, "3/25/2024", {}, "2024-03-25"),
        (DATE, "May 1, 2024", {}, "2024-05-01"),
        (DATE, "1-May-2024", {}, "2024-05-01"),
        (DATE, "01/05/24", {"date_format": "%d/%m/%y"}, "2024-05-01"),
        (TIME, "2024-05-01 11:30+02:00", {}, "2024-05-01T09:30:00Z"),
        (TIME, "3/25/2024 2:05 PM", {}, "2024-03-25T14:05:00Z"),
    ],
)
def test_a_schema_types_a_cell_however_it_is_spelled(declared, cell, options, value, typed):
    assert repr(typed(declared, cell, **options).triples) == repr([("a", "Value", value)])


@pytest.mark.parametrize(
    ("declared", "cell", "options", "advice"),
    [
        (NUMBER, "1,234", {}, "--decimal"),
        (NUMBER, "1.234", {"delimiter": ";"}, "--decimal"),
        (NUMBER, "1,5", {"decimal": "."}, "not a number"),
        (NUMBER, "1,2,3", {}, "not a number"),
        (NUMBER, "NaN", {}, "not a number"),
        (NUMBER, "1e999", {}, "not a number"),
        (DATE, "01/02/2024", {}, "could be 2024-01-02 or 2024-02-01"),
        (DATE, "01/02/24", {}, "--date-format"),
        (DATE, "May 2024", {}, "not a whole date"),
        (DATE, "2024-02-30", {}, "not a time"),
        (DATE, "45291", {}, "not a whole date"),
        (TIME, "1 May 2024 9:30 CST", {}, "--date-format"),
        ({"type": "boolean"}, "maybe", {}, "not true or false"),
    ],
)
def test_an_ambiguous_or_wrong_cell_is_rejected_not_guessed(declared, cell, options, advice, typed):
    [rejected] = typed(declared, cell, **options).rejected
    assert (rejected.where, rejected.subject, rejected.predicate) == ("t.csv:2", "a", "Value")
    assert advice in rejected.message


def test_json_values_keep_their_types_and_empty_ones_make_no_claim(write, reading):
    row = {"k": 7, "zero": 0, "no": False, "text": " 1 ", "map": {"a": None}}
    found = reading(write("t.jsonl", [row | {"e1": None, "e2": " ", "e3": [], "e4": {}}]), key="k")
    assert repr(found.triples) == repr(
        [("7", "zero", 0), ("7", "no", False), ("7", "text", "1"), ("7", "map", {"a": None})]
    )


def test_a_key_may_have_several_columns(write, reading):
    path = write("t.csv", "land,year,people\nPeru,2020,33\nPeru,2021,34\n")
    found = reading(path, key=["land", "year"], entities="land")
    assert found.triples == [("Peru / 2020", "people", 33), ("Peru / 2021", "people", 34)]
    assert [said.object for said in found.keys] == ["Peru", 2020, "Peru", 2021]


def test_columns_can_be_renamed_and_left_out(write, reading):
    path = write("t.csv", "k,Security,notes\na,3M,x\n")
    found = reading(path, key="k", columns={"Name": "security"}, ignore="Notes")
    assert found.triples == [("a", "Name", "3M")]


def test_a_key_that_occurs_twice_is_refused_with_both_lines(repo, write):
    with pytest.raises(RowsRejected, match=r't\.csv:4: The key "a" is also at t\.csv:2'):
        load(repo, write("t.csv", "k,v\na,1\nb,2\na,1\n"), key="k")
    assert repo.now().commit == 0


def test_a_new_version_supersedes_what_changed_and_retracts_what_vanished(repo, write):
    [first] = load(repo, write("t.csv", "k,x,y\na,1,2\nb,3,4\nc,5,6\n"), key="k")
    [second] = load(repo, write("t.csv", "k,x,y\na,1,9\nb,3,\nd,7,\n"), key="k")
    counts = (second.created, second.superseded, second.retracted, second.unchanged)
    assert counts == (2, 1, 4, 4)
    assert cells(repo.now()) == {("a", "x"): 1, ("a", "y"): 9, ("b", "x"): 3, ("d", "x"): 7}
    assert cells(repo.as_of(first.commit))["c", "y"] == 6
    assert {claim.provenance.source for claim in repo.now().claims()} == {"t.csv"}


def test_a_partial_load_retracts_nothing(repo, write):
    load(repo, write("t.csv", "k,x\na,1\n"), key="k")
    load(repo, write("t.csv", "k,x\nb,2\n"), key="k", complete=False)
    assert cells(repo.now()) == {("a", "x"): 1, ("b", "x"): 2}


def test_the_inferred_schema_outlasts_added_and_renamed_columns(repo, write):
    [first] = load(repo, write("t.csv", "k,x,y\na,1,2\n"), key="k")
    [second] = load(repo, write("t.csv", "k,x,why,z\na,1,2,3\n"), key="k")
    assert ([schema.version for schema in first.schemas], second.schemas) == (
        ["inferred/table"],
        (),
    )
    assert (second.unchanged, second.created, second.retracted, second.outdated) == (2, 2, 1, 0)


def test_entity_columns_link_entities_and_can_be_dropped_again(repo, write, cypher):
    path = write("t.csv", "k,Sector,staff\nMMM,Industrials,9\n")
    load(repo, path, key="k", entities="sector")
    linked = cypher("MATCH (c:Claim {graph: $graph})-[:OBJECT]->() RETURN c.object AS name")
    assert linked == [{"name": "Industrials"}]
    [plain] = load(repo, path, key="k")
    assert (plain.superseded, plain.outdated) == (3, 0)


def test_a_skipped_row_keeps_its_claims(repo, write):
    load(repo, write("t.csv", "k,x\na,1\nb,2\nc,3\n"), key="k")
    [loaded] = load(repo, write("t.csv", "k,x\na,1,surplus\nb,5\n"), key="k", skip_bad=True)
    assert [row.where for row in loaded.rejections] == ["t.csv:2"]
    assert cells(repo.now()) == {("a", "x"): 1, ("b", "x"): 5}


def test_a_cell_corrected_by_name_survives_until_the_source_changes_it(repo, write):
    load(repo, write("t.csv", "k,x,y\na,typo,1\n"), key="k")
    [wrong] = repo.now().claims(predicate="x")
    fix = Provenance(source="t.csv", run="by-hand", schema_version="inferred/table")
    repo.supersede(wrong.id, Statement(subject="a", predicate="x", object="right"), fix)
    [loaded] = load(repo, write("t.csv", "k,x,y\na,typo,2\n"), key="k")
    assert (loaded.suppressed, cells(repo.now())["a", "x"]) == (1, "right")
    load(repo, write("t.csv", "k,x,y\na,newer,2\n"), key="k")
    assert cells(repo.now())["a", "x"] == "newer"


def test_several_tables_are_versions_or_separate_as_the_user_says(new_graph, write):
    paths = [write("may.csv", "k,x\na,1\n"), write("june.csv", "k,x\na,2\n")]
    versions, separate = new_graph(), new_graph()
    with pytest.raises(InvalidInput, match=r"--source.*--separate"):
        load(versions, paths, key="k")
    load(versions, paths, key="k", source="prices")
    load(separate, paths, key="k", separate=True)
    assert [claim.object for claim in versions.now().claims(predicate="x")] == [2]
    assert [claim.object for claim in separate.now().claims(predicate="x")] == [1, 2]
