"""Claim lists: their columns, receipts, schemas and history."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import InvalidInput, Provenance, RowsRejected, Schema, Statement
from quoth_loaders import load

CLAIM = {"subject": "api", "predicate": "caused-by", "object": "cert"}
RECEIPT = {"source": "PM-1", "run": "r1", "schema_version": "v1"}
FLAT = {"source_doc": "PM-1", "extraction_run_id": "r1", "schema_version": "v1"}

SPELLINGS = {
    "nested.jsonl": [CLAIM | {"confidence": 0.9, "provenance": RECEIPT}],
    "flat.jsonl": [CLAIM | {"confidence": 0.9} | FLAT],
    "fields.json": json.dumps([CLAIM | {"fields": {"confidence": 0.9}} | RECEIPT], indent=1),
    "one.json": json.dumps(CLAIM | {"confidence": "0.9"} | FLAT, indent=1),
    "shared.json": json.dumps({"claims": [CLAIM | {"confidence": 0.9}], "provenance": RECEIPT}),
    "flat.csv": "Subject;Relation;Object;Confidence;Source Doc;Extraction Run ID;Schema Version\n"
    "api;caused-by;cert;0,9;PM-1;r1;v1\n",
    "dotted.csv": "subject,predicate,object,confidence,provenance.source,provenance.run,"
    "provenance.schema_version\napi,caused-by,cert,0.9,PM-1,r1,v1\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_claim_and_its_receipt_reads_the_same(name, write, reading):
    [row] = reading(write(name, SPELLINGS[name])).rows
    assert row.statement == Statement(**CLAIM, fields={"confidence": 0.9})
    assert row.provenance == Provenance(**RECEIPT)


def test_an_end_given_as_a_year_or_a_day_includes_all_of_it(write, reading):
    rows = [CLAIM | {"valid_from": 2019, "valid_to": end} for end in (2020, "31 Dec 2020")]
    period = (datetime(2019, 1, 1, tzinfo=UTC), datetime(2021, 1, 1, tzinfo=UTC))
    found = reading(write("c.jsonl", rows)).statements
    assert [(said.valid_from, said.valid_to) for said in found] == [period, period]


def test_columns_under_other_names_can_be_mapped(write, reading):
    path = write("c.csv", "from,verb,to,doc,status,junk\na,p,b,PM-1,open,x\n")
    columns = {"subject": "from", "predicate": "verb", "object": "to", "source": "doc"}
    [row] = reading(path, columns=columns | {"fields.status": "status"}, ignore="junk").rows
    assert row.statement == Statement(
        subject="a", predicate="p", object="b", fields={"status": "open"}
    )
    assert row.provenance.source == "PM-1"
    with pytest.raises(InvalidInput, match='no column "typo"'):
        reading(path, columns=columns | {"quote": "typo"})
    with pytest.raises(InvalidInput, match='no column "typo"'):
        reading(write("c.jsonl", [CLAIM]), columns={"object": "typo"})


def test_a_column_counted_from_the_end_is_never_taken_for_the_object(write, reading):
    path = write("c.tsv", "a\tlikes\tb\t0.5\na\tsleeps\t0.25\n")
    found = reading(path, header=0, columns={"confidence": "-1"})
    assert found.triples == [("a", "likes", "b"), ("a", "sleeps", None)]
    assert [said.fields["confidence"] for said in found.statements] == [0.5, 0.25]


def test_nested_triples_take_their_source_from_the_record_around_them(write, reading):
    lines = [
        {"id": "s1", "text": "...", "triples": [["a", "p", "b"], ["a", "", "c"]]},
        {"id": "s2", "text": "...", "triples": []},
    ]
    found = reading(write("c.jsonl", lines), columns={"source": "id"})
    assert [(row.statement.name, row.provenance.source) for row in found.rows] == [(None, "s1")]
    assert found.bad == {"c.jsonl:1 (triples 2)": "The claim has no predicate."}
    assert found.remarks['records have no "triples"'] == 1


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"subject": ["a"]}, "The subject must be text"),
        ({"object": " "}, "use null"),
        ({"status": "open"}, "--column fields.status=status"),
        ({"kind": "rumour"}, "kind"),
        ({"valid_from": "soon"}, "valid_from"),
        ({"fields": {"x": 1}, "x": 2}, '"x" is given twice'),
        ({"supersedes": {"id": 1}}, "an id or a list of ids"),
    ],
)
def test_a_bad_claim_is_rejected_by_line(extra, message, write, reading):
    found = reading(write("c.jsonl", [CLAIM, CLAIM | extra]))
    assert len(found.rows) == 1
    assert message in found.bad["c.jsonl:2"]


@pytest.mark.parametrize(
    ("part", "flag"), [("source", "source"), ("run", "run"), ("schema_version", "schema")]
)
def test_a_receipt_with_a_gap_is_refused_unless_a_flag_fills_it(part, flag, repo, write):
    path = write("c.jsonl", [CLAIM | {"provenance": RECEIPT | {part: None}}])
    with pytest.raises(RowsRejected, match=f"--{flag}") as refusal:
        load(repo, path)
    assert refusal.value.rejections[0].code == "missing_receipt"
    load(repo, path, **{part: "given"})
    [claim] = repo.now().claims()
    assert claim.provenance.model_dump(include=set(RECEIPT)) == RECEIPT | {part: "given"}


def test_a_file_without_receipts_is_its_own_source_in_the_loads_run(repo, write):
    [loaded] = load(repo, write("c.jsonl", [CLAIM, CLAIM | {"predicate": "lasted", "object": 40}]))
    receipts = {(c.provenance.source, c.provenance.run) for c in repo.now().claims()}
    assert receipts == {("c.jsonl", loaded.run)}
    assert [claim.object for claim in repo.now().claims()] == ["cert", 40]
    assert repo.now().schemas() == list(loaded.schemas)


def test_a_growing_file_keeps_its_inferred_schema(repo, write):
    load(repo, write("c.jsonl", [CLAIM]))
    [loaded] = load(repo, write("c.jsonl", [CLAIM, CLAIM | {"predicate": "new", "note": "x"}]))
    assert (loaded.unchanged, loaded.created, loaded.schemas) == (1, 1, ())


def test_undefined_versions_are_inferred_in_the_order_of_their_numbers(write, reading):
    rows = [CLAIM | RECEIPT | {"schema_version": version} for version in ("v10", "v2", "other")]
    found = reading(write("c.jsonl", rows), defined=[Schema(version="v1", predicates={})])
    assert {s.version: s.follows for s in found.schemas} == {"v2": "v1", "v10": "v2", "other": None}


def test_a_defined_schema_types_the_cells_and_refuses_other_fields(repo, write):
    repo.define(
        Schema(version="v1", predicates={"p": {"fields": {"minutes": {"type": "integer"}}}})
    )
    path = write("c.csv", "subject,predicate,object,Minutes,note\na,p,b,40,\na,p,c,,x\n")
    [loaded] = load(repo, path, schema_version="v1", skip_bad=True)
    assert [claim.fields for claim in repo.now().claims()] == [{"minutes": 40}]
    assert [(row.where, row.code) for row in loaded.rejections] == [("c.csv:3", "schema_violation")]


def version(id, status=None, **links):
    return CLAIM | {"id": id, "n": id, **({"status": status} if status else {}), **links}


@given(data=st.data(), size=st.integers(2, 7))
def test_history_is_settled_by_status_whichever_way_each_link_points(
    data, size, tmp_path_factory, reading
):
    successors = {f"c{n}": f"c{data.draw(st.integers(n + 1, size - 1))}" for n in range(size - 1)}
    last = data.draw(st.sampled_from(["active", "retracted"]))
    rows = {old: version(old, "superseded", supersedes=[]) for old in successors}
    rows[f"c{size - 1}"] = version(f"c{size - 1}", last, supersedes=[])
    for old, new in successors.items():
        ways = data.draw(st.sets(st.sampled_from(["back", "forward", "by"]), min_size=1))
        rows[new]["supersedes"] += [old] * ("back" in ways)
        rows[old]["supersedes"] += [new] * ("forward" in ways)
        rows[old]["superseded_by"] = new if "by" in ways else None
    path = tmp_path_factory.getbasetemp() / "history.json"
    path.write_text(json.dumps(data.draw(st.permutations(list(rows.values())))))
    found = reading(path)
    assert found.bad == {}
    assert {old: row.statement.name for row in found.rows for old in row.supersedes} == successors


@pytest.mark.parametrize(
    "rows",
    [
        [version("old"), version("new", supersedes="old")],
        [version("old", "superseded"), version("new", supersedes="old")],
        [version("old", "superseded", supersedes="new"), version("new")],
        [version("old"), version("new", "active", supersedes="old")],
        [version("old", superseded_by="new"), version("new")],
        [version("new", "active", supersedes="old")],
    ],
)
def test_a_missing_status_does_not_hide_a_plain_direction(rows, write, reading):
    found = reading(write("c.jsonl", rows))
    assert (found.bad, found.rows[-1].supersedes) == ({}, ("old",))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([version("a", "active"), version("b", "active", supersedes="a")], "unclear which"),
        ([version("a", "superseded"), version("b", "superseded", supersedes="a")], "unclear which"),
        ([version("a", "superseded", supersedes="elsewhere")], "unclear which"),
        ([version("a", "superseded")], "by no claim in the file"),
        ([version("a", "superseded", superseded_by="gone")], "not in the file"),
        ([version("a", "active", superseded_by="b"), version("b")], "is active, yet superseded"),
        ([version("a", supersedes="a")], "itself"),
        (
            [version("a", "superseded"), *(version(id, "active", supersedes="a") for id in "bc")],
            "one successor",
        ),
    ],
)
def test_history_that_is_ambiguous_or_contradictory_is_refused(rows, message, write, reading):
    bad = reading(write("c.jsonl", rows)).bad
    assert bad
    assert all(message in found for found in bad.values())


def test_a_files_history_and_ids_are_kept_and_loading_it_again_changes_nothing(repo, write):
    rows = [
        version("c3", "active", supersedes="c2"),
        version("c1", "superseded", supersedes="c2"),
        version("c2", "superseded"),
        CLAIM | {"object": "dns", "status": "retracted"},
    ]
    load(repo, write("c.jsonl", rows))
    now = repo.now()
    assert [(claim.name, claim.status) for claim in now.history("c2")] == [
        ("c1", "superseded"),
        ("c2", "superseded"),
        ("c3", "active"),
    ]
    assert [claim.object for claim in now.claims(status="retracted")] == ["dns"]
    [again] = load(repo, write("c.jsonl", rows))
    assert (again.unchanged, list(repo.now().diff(now))) == (4, [])


def test_a_later_file_can_supersede_a_claim_by_its_id_but_not_edit_it(repo, write):
    load(repo, write("a.jsonl", [version("c1", "active")]), source="PM-1")
    with pytest.raises(RowsRejected) as refusal:
        load(repo, write("b.jsonl", [version("c1") | {"object": "dns"}]), source="PM-1")
    assert refusal.value.rejections[0].code == "edit_in_place"
    load(repo, write("b.jsonl", [version("c2", "active", supersedes="c1")]), source="PM-1")
    assert repo.now().get("c1").superseded_by == repo.now().get("c2").id


def test_claims_as_quoth_prints_them_load_into_another_graph(new_graph, write):
    first, second = new_graph(), new_graph()
    load(first, write("c.jsonl", [CLAIM | FLAT | {"confidence": 0.9, "quote": "the cert"}]))
    [original] = first.now().claims()
    load(second, write("out.jsonl", original.model_dump_json()))
    copy = second.now().get(original.id)
    assert copy.statement.model_copy(update={"name": None}) == original.statement
    assert copy.provenance.model_dump(include=set(RECEIPT)) == RECEIPT
