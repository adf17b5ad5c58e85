"""What extractors and models write keeps its links."""

import json

import pytest

from quoth import InvalidInput, Provenance, Row, Schema, Source
from quoth_loaders import load, read
from story import triples

LINK = ("Ada", "knows", "Bo")
CLAIM = dict(zip(("subject", "predicate", "object"), LINK, strict=True))
FENCED = f"Here is what I found:\n\n```json\n{json.dumps([CLAIM], indent=1)}\n```\nAnything else?\n"

SHAPES = {
    "heads.csv": "Head,Relation,Tail\nAda,knows,Bo\n",
    "edges.csv": "Source,Target,Type\nAda,Bo,knows\n",
    "short.jsonl": [{"sub": "Ada", "rel": "knows", "obj": "Bo"}],
    "relationship.jsonl": [{"subject": "Ada", "relationship": "knows", "object": "Bo"}],
    "links.json": json.dumps(
        {"nodes": [{"id": "Ada"}], "links": [{"source": "Ada", "target": "Bo", "label": "knows"}]}
    ),
    "lists.json": json.dumps({"entities": ["Ada", "Bo"], "relations": [LINK]}),
    "triplets.jsonl": [
        {"text": "...", "triplets": [{"head": "Ada", "type": "knows", "tail": "Bo"}]}
    ],
    "own-first.json": json.dumps(
        {"claims": [CLAIM], "edges": [{"source": "x", "target": "y", "type": "z"}]}
    ),
    "blank.jsonl": [CLAIM, dict.fromkeys(CLAIM, "")],
    "reply.json": FENCED,
    "reply.txt": FENCED.replace("\n", "\r\n"),
    "reply": f"```\n{json.dumps(CLAIM)}\n```",
    "reply.csv": "```csv\nsubject,predicate,object,confidence\nAda,knows,Bo,NaN\n```\n",
    "replies.jsonl": [{"triples": FENCED}],
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_usual_shape_gives_the_link(name, write, reading):
    found = reading(write(name, SHAPES[name]))
    assert (found.triples, found.bad) == ([LINK], {})
    assert (found.statements[0].fields, found.rows[0].provenance) == ({}, None)


def test_a_fenced_record_is_placed_by_its_line_in_the_file(write, reading):
    assert reading(write("reply.json", FENCED)).rows[0].where == "reply.json:5"


def test_the_report_says_which_columns_were_taken(write, reading):
    found = reading(write("c.csv", SHAPES["heads.csv"]), columns={"subject": "head"})
    assert (found.triples, found.remarks) == ([LINK], {'columns were read as object ("Tail")': 1})


def test_a_source_is_a_subject_only_beside_a_target(write, reading):
    with pytest.raises(InvalidInput, match='no column "subject"'):
        reading(write("c.csv", "source,type,size\nweb,page,3\n"))
    [row] = reading(write("c.jsonl", [CLAIM | {"source": "PM-1", "target": "prod"}])).rows
    assert (row.provenance.source, row.statement.fields) == ("PM-1", {"target": "prod"})


def test_types_are_claimed_once_a_source_under_the_rows_receipt(repo, write):
    ends = {"subject": {"name": "Ada", "type": "Person"}, "object": {"name": "Bo"}}
    rows = [CLAIM | ends | {"predicate": p, "source": s} for p, s in ["px", "qx", "py"]]
    load(repo, write("c.jsonl", rows))
    types = [
        (c.subject, c.object, c.provenance.source) for c in repo.now().claims(predicate="is-a")
    ]
    assert types == [("Ada", "Person", "x"), ("Ada", "Person", "y")]
    assert triples(repo.now(), predicate="q") == [("Ada", "q", "Bo")]


def test_a_list_of_names_is_split_unless_the_schema_holds_values(write, reading):
    path = write("c.jsonl", [CLAIM | {"id": "c", "object": ["Bo", "Cy"]}, CLAIM | {"object": []}])
    assert [(s.name, s.object) for s in reading(path).statements] == [
        ("c/Bo", "Bo"),
        ("c/Cy", "Cy"),
    ]
    schema = Schema(version="v1", predicates={"knows": {"object": {"type": "array"}}})
    whole = reading(path, schema_version="v1", defined=[schema])
    assert [said.object for said in whole.statements] == [["Bo", "Cy"], []]


def test_the_report_says_what_makes_a_predicate_hold_values(repo, write):
    years = [CLAIM | {"object": year} for year in (1984, 1985)]
    [loaded] = load(repo, write("c.jsonl", [CLAIM, *years]))
    assert loaded.remarks == {
        'predicates were taken to hold values, so they link nothing ("knows" at c.jsonl:2)': 1
    }


def test_a_list_with_no_object_names_the_flag(repo, write):
    [loaded] = load(repo, write("c.csv", "subject,predicate,value\nAda,knows,Bo\n"))
    assert ["--column object=NAME" in warning for warning in loaded.warnings] == [True]


def test_a_graph_document_keeps_its_text_and_properties(write):
    ada, bo = (
        {"id": "Ada", "type": "Person", "properties": {"born": 1815}},
        {"id": "Bo", "type": "Node"},
    )
    links = [{"source": ada, "target": bo, "type": "KNOWS", "properties": {"since": 1833}}]
    links.append({"source": "Ada", "target": "", "type": "KNOWS"})
    text = {"page_content": "Ada knows Bo.", "metadata": {"source": "a.txt", "id": "c1"}}
    reader = read(write("g.jsonl", [{"nodes": [ada, bo], "relationships": links, "source": text}]))
    source, *rows = reader.items()
    assert source == Source(name="a.txt#c1", text="Ada knows Bo.")
    assert all(isinstance(row, Row) and row.provenance == Provenance(source=source) for row in rows)
    assert [(r.statement.predicate, r.statement.object, r.statement.fields) for r in rows] == [
        ("KNOWS", "Bo", {"since": 1833}),
        ("is-a", "Person", {"born": 1815}),
    ]
    assert sum(reader.remarks.values()) == 1


def test_a_graph_document_loses_no_property_wherever_it_is_written(write, reading):
    ada = {"id": "Ada", "type": "Person"}
    nodes = [ada, ada | {"properties": {"born": 1815}}, ada | {"properties": {"born": 1816}}]
    link = {"source": ada | {"city": "London"}, "target": "Bo", "type": "KNOWS", "weight": 3}
    found = reading(write("g.jsonl", [{"nodes": nodes, "relationships": [link]}]))
    assert [s.fields for s in found.statements] == [{"weight": 3}, {"born": 1815, "city": "London"}]
    assert found.remarks == {"properties of a node were given again, and the first was kept": 1}


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("t.json", '{"hits": [{"span_id": "1", "trace_id": "2"}]}', "OpenTelemetry"),
        ("t.json", '{"eventType": "START", "eventTime": "2024', "OpenLineage"),
        ("t.jsonl", '{"text": "x", "extractions": []}', "LangExtract"),
        ("t.json", '{"doc": {"wasGeneratedBy": {}}}', "PROV-JSON"),
        ("t.ttl", "@prefix prov: <http://www.w3.org/ns/prov#> .", "PROV"),
        ("relationships.parquet", "", "a table of GraphRAG"),
        ("t.xls", "", "a workbook"),
    ],
)
def test_a_refusal_speaks_of_the_format_that_the_file_resembles(
    name, content, format, write, reading
):
    with pytest.raises(InvalidInput, match=f"^{name} looks like {format}"):
        reading(write(name, content))


NODES = [{"id": 0, "name": "Ada"}, {"id": 1, "label": "Person", "properties": {"name": "Bo"}}]
EDGE = {"source": 0, "target": "1", "type": "knows"}
NETWORK = {"edges": [EDGE], "nodes": NODES}


@pytest.mark.parametrize(
    ("name", "content", "records"),
    [
        ("g.json", json.dumps(NETWORK), None),
        ("g.json", json.dumps({"graph": NETWORK}), None),
        ("g.json", json.dumps({"entities": NODES, "triples": [[0, "knows", 1]]}), None),
        ("g.jsonl", [NETWORK], None),
        ("g.jsonl", [{"graph": NETWORK}], "graph.edges"),
        ("g.jsonl", [{"reply": json.dumps(NETWORK)}], "reply"),
        ("g.jsonl", [{"nodes": NODES, "relationships": [EDGE]}], None),
    ],
)
def test_edges_link_the_names_of_their_nodes(name, content, records, write, reading):
    found = reading(write(name, content), records=records)
    assert ([t for t in found.triples if t[1] != "is-a"], found.bad) == ([LINK], {})
    assert found.remarks["ids were replaced by the names of their nodes"] == 2


def test_an_id_means_a_node_of_its_own_record_and_namesakes_stay_apart(write, reading):
    namesakes = [{"id": 0, "name": "Cy"}, {"id": 1, "name": "Cy"}]
    typed = [{"id": 0, "label": "Person"}, {"id": 1, "label": "Di", "type": "Person"}]
    records = [NETWORK | {"nodes": nodes} for nodes in (NODES, namesakes, typed, [])]
    assert [(s, o) for s, _, o in reading(write("g.jsonl", records)).triples] == [
        ("Ada", "Bo"),
        ("Cy (0)", "Cy (1)"),
        ("0", "Di"),
        ("0", "1"),
    ]


def test_a_graph_that_has_edges_by_id_keeps_them_and_says_what_to_do(repo, write):
    load(repo, write("old.json", json.dumps({"edges": [EDGE]})))
    [old] = load(repo, write("old.json", json.dumps(NETWORK)), complete=True)
    assert (old.unchanged, ["new graph" in warning for warning in old.warnings]) == (1, [True])
    path = write("new.json", json.dumps(NETWORK))
    _, again = load(repo, [path, path])
    assert (again.unchanged, again.warnings) == (1, ())
    assert triples(repo.now(), source="new.json") == [LINK]


def test_null_and_blank_members_of_a_list_are_left_out(write, reading):
    found = reading(write("c.jsonl", [CLAIM | {"object": [None, "Bo", " "]}]))
    assert found.triples == [LINK]
    assert found.remarks == {"members of lists are null or blank, and were left out": 2}


def test_a_graph_that_has_lists_as_values_keeps_them_and_says_what_to_do(repo, write):
    row = CLAIM | {"object": ["Bo", None]}
    load(repo, write("c.jsonl", [row, CLAIM | {"object": 1}, CLAIM | {"object": 2}]))
    [again] = load(repo, write("c.jsonl", [row]))
    assert (again.unchanged, ["new graph" in warning for warning in again.warnings]) == (1, [True])
