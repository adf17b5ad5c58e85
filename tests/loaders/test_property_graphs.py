"""Files of nodes and relationships give the graph that they describe."""

import json
from pathlib import Path

import pytest

from quoth import Correction, InvalidInput, Provenance, RowsRejected
from quoth.review import review
from quoth_loaders import load
from story import by

CASES = Path(__file__).with_name("cases")


def node(id, /, *labels, **properties):
    return {"type": "node", "id": str(id), "labels": labels, "properties": properties}


def link(start, type, end, **properties):
    ends = {"start": {"id": str(start)}, "end": {"id": str(end)}}
    return {"type": "relationship", "label": type, "properties": properties, **ends}


def rows(repo, cypher):
    return sorted(repo.now().query(cypher).rows, key=repr)


REVIEWED = "(a:Person {born: 1964})-[r:REVIEWED]->(b:Film {released: 2016})"


@pytest.mark.parametrize(
    ("name", "pattern", "row"),
    [
        ("apoc-export.jsonl", f"{REVIEWED} WHERE r.stars = 4", ["Ada", "Arrival"]),
        ("nodes-and-links.json", REVIEWED, ["Ada", "Arrival"]),
        (
            "memory.jsonl",
            "(a:Person {observations: ['Prefers tea']})-[:works_at]->(b)",
            ["Ada", "Acme"],
        ),
        (
            "graph.graphml",
            "(a:person)-[{keywords: 'employment'}]->(b:organization)",
            ["Ada", "Acme"],
        ),
    ],
)
def test_each_kind_of_file_loads_with_no_flag(repo, name, pattern, row):
    [loaded] = load(repo, CASES / name)
    assert loaded.format == "property-graph"
    assert rows(repo, f"MATCH {pattern} RETURN a.name, b.name, COUNT {{ () }}") == [[*row, 2]]


def test_apocs_layouts_and_ids_make_no_difference(write, reading):
    def graph(a, b):
        return [node(a, "P", name="Ada"), node(b, "P", name="Bo")], [link(a, "KNOWS", b, n=1)]

    nodes, links = graph(7, 3)
    by_id = {"nodes": {each["id"]: each for each in nodes}, "rels": {"0": links[0]}}
    layouts = [links + nodes, {"rels": links, "nodes": nodes}, by_id]
    files = [
        write(f"{n}.json", json.dumps(each, indent=n or None)) for n, each in enumerate(layouts)
    ]
    for file in (*files, write("g.json", [each for part in graph(0, 1) for each in part])):
        found = reading(file)
        said = [("Ada", "is-a", "P"), ("Bo", "is-a", "P"), ("Ada", "KNOWS", "Bo")]
        assert (found.triples, found.statements[-1].fields) == (said, {"n": 1})


@pytest.mark.parametrize(
    ("nodes", "advice"),
    [
        ([node(0, "P", name="Ann", mail="a"), node(1, "P", name="Ann", mail="b")], "--key P.mail"),
        ([node(0, "P", name="Ann"), node(1, "P", "Q", name="Ann")], "--key P.PROPERTY"),
        ([node(0, "P", id=1), node(1, "P", id="1")], "--key P."),
        ([node(0, "Reading", value=3)], "--key Reading.PROPERTY"),
        ([node(0, "P", id=1), node(1, "P", name="P/1")], "--key P."),
    ],
)
def test_nodes_that_cannot_be_told_apart_are_refused(repo, write, nodes, advice):
    with pytest.raises(InvalidInput, match=advice):
        load(repo, write("g.jsonl", nodes), skip_bad=True)
    assert repo.now().commit == 0


def test_serial_numbers_name_the_nodes_of_networkx_only_if_the_user_says_so(repo, write):
    graph = {"multigraph": False, "nodes": [{"id": 1, "club": "a"}, {"id": 2}]}
    file = write("g.json", json.dumps(graph | {"edges": [{"source": 1, "target": 2, "weight": 4}]}))
    with pytest.raises(InvalidInput, match=r"--key '\*.id'"):
        load(repo, file)
    load(repo, file, key="*.id")
    assert rows(repo, "MATCH (a)-[r]->(b) RETURN a.club, r.weight, b.id") == [["a", 4, "2"]]


def test_a_key_with_no_label_does_not_make_graphml_a_table(reading):
    found = reading(CASES / "graph.graphml", key="entity_type")
    assert ("person", "RELATED_TO", "organization") in found.triples


def test_a_source_remembers_its_key(repo, write):
    anns = [node(0, "P", name="Ann", mail="a"), node(1, "P", name="Ann", mail="b")]
    load(repo, write("g.jsonl", anns), key="P.mail")
    [again] = load(repo, write("g.jsonl", [*anns, node(2, "P", name="Bo", mail="c")]))
    assert (again.created, again.retracted) == (3, 0)
    assert rows(repo, "MATCH (p) RETURN p.quoth_entity, p.name") == [
        *(["a", "Ann"], ["b", "Ann"], ["c", "Bo"])
    ]
    with pytest.raises(InvalidInput, match='no "mail", which is its key'):
        load(repo, write("g.jsonl", [*anns, node(2, "P", name="Bo")]))


def test_a_node_keeps_its_entity_as_namesakes_and_labels_come_and_go(repo, write):
    person, city = node(0, "Person", name="Paris"), node(1, "City", name="Paris")
    order, rush = node(2, "Order", id=1), node(2, "Rush", "Order", id=1)
    for nodes, entities in (
        ([person, order], ["Order/1", "Paris"]),
        ([city, person, rush], ["City/Paris", "Order/1", "Paris"]),
        ([city, order], ["City/Paris", "Order/1"]),
    ):
        load(repo, write("g.jsonl", nodes))
        assert rows(repo, "MATCH (n) RETURN n.quoth_entity") == [[each] for each in entities]
    assert rows(repo, "MATCH (n:City) RETURN n.name") == [["Paris"]]


def test_parallel_relationships_come_and_go_one_by_one(repo, write):
    ends = [node(0, "P", name="Ann"), node(1, "P", name="Bo")]
    for amounts, changes in (([5], 3), ([5, 7, 7], 2), ([7, 9, 5, 7], 1), ([5, 7, 9], 1)):
        paid = [link(0, "PAID", 1, amount=each) for each in amounts]
        [loaded] = load(repo, write("g.jsonl", ends + paid))
        assert loaded.created + loaded.superseded + loaded.retracted == changes
        found = rows(repo, "MATCH ()-[r]->() RETURN properties(r)")
        assert found == [[{"amount": each}] for each in sorted(amounts)]


def test_decisions_outlive_a_load_with_other_ids(repo, write):
    def graph(a, b, *more):
        people = node(a, "P", name="Ann", born=1900), node(b, "P", name="Bo")
        return write("g.jsonl", [*people, link(a, "KNOWS", b), *more])

    load(repo, graph(0, 1))
    (born,), (knows,) = (repo.now().claims(predicate=each) for each in ("born", "KNOWS"))
    fix = born.statement.model_copy(update={"object": 1990})
    repo.supersede(
        born.id, fix, by("desk").model_copy(update={"schema_version": "property-graph/values"})
    )
    review(repo, knows.id, verdict="wrong", reviewer="desk")
    load(repo, graph(1, 0, node(2, "P", name="Cy")))
    assert rows(repo, "MATCH (p {name: 'Ann'}) RETURN p.born, COUNT { (p)--() }") == [[1990, 0]]


def test_what_cannot_be_kept_is_counted(repo, write):
    odd = node(0, "P", title="T", owner="x", map={"a": 1}, day="2020-01-02", **{"": 1})
    [loaded] = load(repo, write("g.jsonl", [odd, node(1, name=7), link(0, "owner", 1)]))
    assert list(loaded.remarks.values()) == [1] * 6
    assert rows(repo, "MATCH (p)-[:owner]->(o) RETURN p.owner_, o.name") == [["x", "7"]]


def test_labels_are_chosen_and_quoths_own_nodes_never_are(write, reading):
    nodes = [node(0, "P", name="a"), node(1, "P", "Secret", name="b"), node(2, "Entity", name="c")]
    own = [node(3, "Entity", name="d", quoth_key="k"), node(4, "P", "QuothPlain", name="e")]
    file = write("g.jsonl", [*nodes, *own, *(link(0, "T", end) for end in range(5))])

    def reached(**choice):
        found = reading(file, **choice)
        assert not found.rejected
        return "".join(end for _, type, end in found.triples if type == "T")

    assert (reached(), reached(labels="P"), reached(without_labels="Secret")) == ("abc", "ab", "ac")
    with pytest.raises(InvalidInput, match="Did you mean Secret"):
        reached(without_labels="secret")


@pytest.mark.parametrize(
    "bad", [link(0, "T", 9), node(0, "P", name="Bo"), {"type": "nod"}, node(1) | {"labels": 3}]
)
def test_a_bad_record_is_refused_with_its_line(repo, write, bad):
    with pytest.raises(RowsRejected, match=r"g\.jsonl:2"):
        load(repo, write("g.jsonl", [node(0, "P", name="Ann"), bad]))


def test_graphml_has_types_defaults_and_apocs_labels(write, reading):
    text = """<graphml><key id="b" for="node" attr.name="born" attr.type="long"/>
        <key id="ok" for="node" attr.type="boolean"><default>True</default></key>
        <key id="r" for="edge" attr.name="roles" attr.type="string" attr.list="string"/>
        <graph edgedefault="directed"><edge source="n1" target="n1" label="IS">
        <data key="label">IS</data><data key="r">["Neo"]</data></edge>
        <node id="n1" labels=":A:B"><data key="labels">:A:B</data><data key="name">Zoë</data>
        <data key="b">1964</data></node><hyperedge/></graph></graphml>"""
    found = reading(write("g.graphml", text))
    said = [("is-a", "A"), ("is-a", "B"), ("ok", True), ("born", 1964), ("IS", "Zoë")]
    assert found.triples == [("Zoë", *each) for each in said]
    assert found.statements[-1].fields == {"roles": ["Neo"]}
    assert found.remarks == {"hyperedges were left out": 1}
    with pytest.raises(InvalidInput, match="not valid XML"):
        reading(write("g.graphml", text[:-20]))
    with pytest.raises(InvalidInput, match="--encoding"):
        reading(write("g.graphml", '<?xml version="1.0" encoding="Shift_JIS"?><graphml/>'))
    with pytest.raises(InvalidInput, match="entities"):
        reading(write("g.graphml", '<!DOCTYPE graphml [<!ENTITY a "b">]>' + text))


def test_a_node_that_is_missing_one_night_comes_back_corrected_through_a_draft(repo, write):
    ann, bo = node(0, "P", name="Ann", born=1900), node(1, "P", name="Bo")
    load(repo, write("g.jsonl", [ann, bo]))
    (born,) = repo.now().claims(predicate="born")
    repo.supersede(born.id, Correction(object=1990), Provenance(run="desk"))
    load(repo, write("g.jsonl", [bo]))
    load(repo.draft("tonight"), write("g.jsonl", [ann, bo]))
    question = "MATCH (p {name: 'Ann'}) RETURN p.born"
    assert rows(repo.draft("tonight"), question) == [[1990]]
    repo.approve_draft("tonight")
    assert rows(repo, question) == [[1990]]
