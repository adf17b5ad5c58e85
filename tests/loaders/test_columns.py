"""Which column a name means: twins, respellings, missing headings and nested JSON."""

import json
from datetime import timedelta

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import InvalidInput, Schema
from quoth_loaders import load, read
from quoth_loaders.records.names import at, flattened, lifted
from story import triples

TWINS = [{"id": "1", "ID": "X9", "mW": "5", "MW": "6"}, {"ID": "X7", "MW": "7"}]


@pytest.fixture
def parquet(tmp_path):
    def parquet(columns):
        table = (
            pyarrow.Table.from_pylist(columns) if type(columns) is list else pyarrow.table(columns)
        )
        pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
        return tmp_path / "t.parquet"

    return parquet


@pytest.mark.parametrize("container", ["csv", "jsonl", "parquet"])
def test_columns_that_differ_only_in_case_are_kept_apart(container, write, parquet, reading):
    content = "id,ID,mW,MW\n1,X9,5,6\n,X7,,7\n" if container == "csv" else TWINS
    path = parquet(TWINS) if container == "parquet" else write(f"t.{container}", content)
    found = reading(path, key="id", ignore="MW", columns={"code": "ID"})
    power = 5 if container == "csv" else "5"
    assert (found.triples, len(found.rejected)) == ([("1", "code", "X9"), ("1", "mW", power)], 1)
    with pytest.raises(InvalidInput, match='"Id" could be the column "id" or "ID"'):
        reading(path, key="Id")


def test_twin_fields_and_parts_of_a_claim_are_kept_apart(write, reading):
    path = write("c.csv", "subject,Subject,predicate,object,n,N\na,Maths,p,b,1,2\n,Art,p,b,,3\n")
    schema = Schema(version="v1", predicates={"p": {"fields": {"n": {"type": "integer"}}}})
    found = reading(path, schema_version="v1", defined=[schema])
    assert [said.fields for said in found.statements] == [{"Subject": "Maths", "n": 1, "N": 2}]
    assert found.bad == {"c.csv:3": "The claim has no subject."}


def test_a_key_may_change_its_case_from_record_to_record(write, reading):
    found = reading(write("t.jsonl", [{"id": 1, "v": 2}, {"ID": 3, "v": 4}]), key="id")
    assert found.triples == [("1", "v", 2), ("3", "v", 4)]
    assert [said.predicate for said in found.keys] == ["id", "id"]


def test_a_key_column_with_no_heading_is_named_by_its_number(write, reading):
    path = write("t.csv", "Cars,,\n,mpg,cyl\nMazda,21,1\n,mpg,cyl\n")
    for key in ("1", ""):
        assert reading(path, key=key).triples == [("Mazda", "mpg", 21), ("Mazda", "cyl", 1)]
    with pytest.raises(InvalidInput, match="no heading by its number, here 1"):
        reading(path, key="car")


def test_a_respelled_header_keeps_its_history_until_the_user_renames_it(repo, write):
    rows = "".join(f"{n},x,\n" for n in range(600))
    load(repo, write("t.csv", f"k,unit price,Maker\n{rows}a,1,3M\n"), key="k", entities="maker")
    path = write("t.csv", f"K,Unit_Price,MAKER\n{rows}a,2,3M\n")
    [loaded] = load(repo, path, key="k", entities="maker")
    assert (loaded.unchanged, loaded.superseded, loaded.created) == (1202, 1, 0)
    assert loaded.remarks == {
        'columns keep the spelling that they had before ("Maker", "k", "unit price")': 3
    }
    [renamed] = load(
        repo, path, key="k", entities="maker", columns={"Maker ": "maker"}, dry_run=True
    )
    assert renamed.created == 1


def test_whole_numbers_are_equal_however_they_are_spelled_and_others_are_not(repo, write):
    claim = {"subject": "a", "predicate": "p"}
    load(repo, write("c.jsonl", [claim | {"object": 2.0, "n": 1, "m": [0.0, 1]}]))
    for row, outcome in [
        ({"object": 2, "n": 1.0, "m": [0, 1]}, "unchanged"),
        ({"object": 2.0, "n": True, "m": [0.0, 1]}, "superseded"),
        ({"object": "2", "n": True, "m": [0.0, 1]}, "created"),
    ]:
        [loaded] = load(repo, write("c.jsonl", [claim | row, claim | {"object": 7}]))
        assert getattr(loaded, outcome) >= 1
    assert sorted(repr(claim.object) for claim in repo.now().claims()) == ["'2'", "2.0", "7"]


def test_front_matter_that_gains_a_zero_has_changed(repo, write):
    for version in ("1.1", "1.10", "1.10"):
        load(repo, write("n.md", f"---\nversion: {version}\n---\n"))
    assert triples(repo.now()) == [("n.md", "version", "1.10")]


def test_a_schema_makes_a_number_of_front_matter(write):
    schema = Schema(version="v1", predicates={"price": {"object": {"type": "number"}}})
    path = write("n.md", "---\nprice: 1.50\n---\n")
    [_, row] = read(path, schema_version="v1", defined=[schema]).items()
    assert row.statement.object == 1.5


def test_parquet_numbers_and_times_are_as_they_were_written(parquet, reading):
    nanos, single = pyarrow.timestamp("ns", "Europe/Paris"), pyarrow.float32()
    pair = pyarrow.struct({"at": pyarrow.list_(nanos), "x": single})
    columns = {
        "k": ["a"],
        "x": pyarrow.array([[0.1, 16777216, 3.4028235e38, None]], pyarrow.list_(single)),
        "pair": pyarrow.array([{"at": [1, 1_000, -1], "x": 9.81}], pair),
        "clock": pyarrow.array([1_000_000_005], pyarrow.time64("ns")),
        "took": pyarrow.array([timedelta(seconds=2)], pyarrow.duration("ns")),
    }
    times = [
        "1970-01-01T00:00:00.000000001Z",
        "1970-01-01T00:00:00.000001Z",
        "1969-12-31T23:59:59.999999999Z",
    ]
    assert [said.object for said in reading(parquet(columns), key="k").statements] == [
        [0.1, 16777216, 3.4028235e38, None],
        {"at": times, "x": 9.81},
        "00:00:01.000000005",
        "0:00:02",
    ]


NESTED = [{"meta": {"id": "a", "etag": "x"}, "owner": {"name": "Ada", "tags": ["t"]}}]


@pytest.mark.parametrize("container", ["json", "jsonl", "parquet", "single", "keyed"])
def test_a_dotted_path_names_a_column_in_every_flag(container, write, parquet, reading):
    content = {"json": {"rows": NESTED}, "single": NESTED[0], "keyed": {"data": {"7": NESTED[0]}}}
    path = (
        parquet(NESTED)
        if container == "parquet"
        else write("t.json", json.dumps(content.get(container, NESTED[0]), indent=1))
        if container != "jsonl"
        else write("t.jsonl", NESTED)
    )
    flags = {"key": "meta.id", "ignore": ["meta.etag", "id"], "entities": "owner.name"}
    found = reading(path, columns={"tag": "owner.tags.0"}, **flags)
    assert sorted(found.triples, key=repr) == [
        ("a", "owner", {"tags": ["t"]}),
        ("a", "owner.name", "Ada"),
        ("a", "tag", "t"),
    ]
    assert found.schemas[0].predicates["owner.name"].object == "entity"
    assert reading(path, flatten=True, key="meta.id", ignore=["owner", "id"]).triples == [
        ("a", "meta.etag", "x")
    ]


def test_a_missing_key_is_told_the_paths_that_there_are(write, reading):
    with pytest.raises(InvalidInput, match=r'It has "meta\.id", "meta\.etag", "owner\.name"'):
        reading(write("t.jsonl", NESTED), key="code")


def test_claims_are_found_along_dotted_paths(write, reading):
    found = [{"who": {"name": "Ada"}, "predicate": "p", "object": {"x": 1}, "n": {"a": 1}}]
    path = write("c.jsonl", [{"doc": {"url": "u"}, "reply": {"found": found}}])
    columns = {"subject": "who.name", "source": "doc.url"}
    [row] = reading(path, records="reply.found", columns=columns, flatten=True).rows
    assert (row.statement.subject, row.provenance.source) == ("Ada", "u")
    assert (row.statement.object, row.statement.fields) == ({"x": 1}, {"n.a": 1})


def test_front_matter_takes_dotted_paths_and_flattens(repo, write):
    path = write("n.md", "---\nmeta: {slug: 007, draft: true, by: {name: Ada}}\n---\n")
    load(repo, path, format="markdown", key="meta.slug", ignore="meta.draft", flatten=True)
    assert triples(repo.now()) == [("007", "meta.by.name", "Ada")]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ({"a": {"v": 1}, "b": {"v": 2}}, {}),
        ({"meta": {"n": 2}, "data": {"a": {"v": 1}, "b": {"v": 2}}}, {}),
        (
            {"x": {"c": {"v": 0}, "d": {"v": 0}}, "y": {"a": {"v": 1}, "b": {"v": 2}}},
            {"records": "y"},
        ),
        ({"a": {"id": "a", "v": 1}, "b": {"id": "b", "v": 2}}, {"records": "."}),
    ],
)
def test_records_keyed_by_id_have_it_as_a_column(content, options, write, reading):
    found = reading(write("t.json", json.dumps(content)), key="id", **options)
    assert (found.triples, found.bad) == ([("a", "v", 1), ("b", "v", 2)], {})


def test_a_list_in_an_entity_column_gives_a_link_each(repo, write):
    rows = [{"k": "a", "knows": "b"}, {"k": "b", "knows": ["c", "d"]}]
    load(repo, write("t.jsonl", rows), key="k", entities="knows")
    rows[1]["knows"] = ["d", "e"]
    [loaded] = load(repo, write("t.jsonl", rows), key="k", entities="knows")
    assert (loaded.unchanged, loaded.created, loaded.retracted) == (4, 1, 1)


TREES = st.recursive(
    st.integers(),
    lambda inner: st.dictionaries(st.sampled_from("abc"), inner, min_size=1),
    max_leaves=8,
)


@given(record=st.dictionaries(st.sampled_from("abc"), TREES), data=st.data())
def test_lifting_paths_loses_and_invents_nothing(record, data):
    flat = flattened(record)
    paths = [path for path in flat if data.draw(st.booleans())]
    assert {path: at(record, path) for path in flat} == flat
    assert flattened(lifted(record, paths)) == flat
    assert set(paths) <= set(lifted(record, paths))


def test_respelled_front_matter_keeps_each_documents_own_spelling(repo, write):
    write("notes/b.md", "---\ntitle: B\n---\n")
    folder = write("notes/a.md", "---\nTitle: A\nDue Date: May\nTags: [x]\nmW: 1\n---\n").parent
    load(repo, folder)
    write("notes/a.md", "---\ntitle: A\ndue_date: June\ntags: [x]\nmW: 1\nMW: 2\n---\n")
    [loaded] = load(repo, folder)
    assert (loaded.unchanged, loaded.superseded, loaded.created, loaded.retracted) == (4, 1, 1, 0)
    assert loaded.remarks == {"keys keep the spelling that they had before": 3}
    assert triples(repo.now(), predicate="Due Date") == [("a.md", "Due Date", "June")]
    [alone] = load(repo, write("notes/b.md", "---\nTITLE: B\n---\n"))
    assert (alone.unchanged, alone.created) == (1, 0)


@pytest.mark.parametrize("shape", ["langextract", "graph", "graph with text"])
def test_a_respelled_attribute_or_property_changes_nothing(shape, repo, write):
    def version(fields):
        if shape == "langextract":
            found = {"extraction_class": "drug", "extraction_text": "x", "attributes": fields}
            return write("e.jsonl", [{"document_id": "d", "text": "x", "extractions": [found]}])
        link = {"source": "x", "target": "y", "type": "TREATS", "properties": fields}
        text = {"page_content": "x"} if "text" in shape else None
        nodes = [{"id": "x", "type": "Drug", "properties": fields}]
        return write("e.jsonl", [{"nodes": nodes, "relationships": [link], "source": text}])

    [first] = load(repo, version({"Daily Dose": 1}))
    [again] = load(repo, version({"daily_dose": 1}), complete=True)
    assert again.unchanged == again.read == first.created > 0
    load(repo, version({"daily_dose": 2}), complete=True)
    assert [claim.fields for claim in repo.now().claims()] == [{"Daily Dose": 2}] * first.created


def test_a_parquet_row_may_hold_its_claims(parquet, reading):
    path = parquet({"triples": [[{"subject": "a", "predicate": "p", "object": "b"}]]})
    assert reading(path).triples == [("a", "p", "b")]


REPEATED = '{"a": {"n": 1}, "b": {"n": 2}, "a": {"n": 3}}'


@pytest.mark.parametrize(
    ("name", "content", "records"),
    [
        ("t.json", REPEATED, None),
        ("t.json", '{"a": {"n": 1}, "a": {"n": 3}}', "."),
        ("t.json", f'[{{"rows": {REPEATED}}}]', "rows"),
        ("t.jsonl", f'{{"data": {{"rows": {REPEATED}}}}}', "data.rows"),
        ("t.jsonl", [{"reply": REPEATED}], "reply"),
        ("t.jsonl", '{"a": [{"id": 1, "n": 1}], "a": [{"id": 2, "n": 2}]}', "a"),
    ],
)
def test_a_repeated_json_key_that_would_lose_a_record_is_reported(
    name, content, records, write, reading
):
    [bad] = reading(write(name, content), key="id", records=records).rejected
    assert bad.message.startswith('The key "a" is')
