"""Which entity a row is, and the rows that must change no claim."""

import openpyxl
import pytest

from quoth import InvalidInput, RowsRejected
from quoth_loaders import load
from story import triples

CUSTOMERS, PRODUCTS = "id,name,city\n1,Ann,Oslo\n", "id,name,price\n1,Hammer,5\n"


def test_row_1_of_one_table_is_not_row_1_of_another(repo, write):
    customers, products = write("customers.csv", CUSTOMERS), write("products.csv", PRODUCTS)
    load(repo, customers, key="id")
    head = repo.now().commit
    with pytest.raises(InvalidInput, match=r"products\.csv and customers\.csv.*--type.*--join"):
        load(repo, products, key="id")
    assert repo.now().commit == head
    load(repo, products, key="id", type="Product")
    load(repo, write("sales.csv", "no,item\n1,1\n"), key="no", type="Sale", entities="item=Product")
    [again] = load(repo, products, key="id")
    assert again.unchanged == again.read
    question = "MATCH (:Sale {no: 1})-[:item]->(p:Product {id: 1}) RETURN p.name, p.city"
    assert repo.now().query(question).rows == [["Hammer", None]]


def test_tables_join_when_told_to_or_by_keys_that_are_names(repo, write):
    load(repo, write("customers.csv", f"{CUSTOMERS}x,Xi,Rome\n"), key="id")
    load(repo, write("ages.csv", "id,age\n1,30\n"), key="id", join=True)
    load(repo, write("tiers.csv", "id,tier\nx,gold\n"), key="id")
    assert triples(repo.now(), predicate="age") == [("1", "age", 30)]


def test_one_pipe_does_not_take_the_type_of_another(cli, repo):
    cli("load", "-", "--key", "id", "--partial", "--type", "Customer", input=CUSTOMERS)
    cli("load", "-", "--key", "id", "--partial", input=PRODUCTS)
    assert triples(repo.now(), predicate="name") == [
        *[("1", "name", "Hammer"), ("Customer/1", "name", "Ann")]
    ]


def test_a_link_to_a_bare_number_from_a_typed_table_is_pointed_out(write, reading):
    found = reading(write("t.csv", "k,boss\n1,2\n"), key="k", type="Person", entities="boss")
    assert "--entity boss=TYPE" in found.warnings[0]


def test_keys_that_change_only_in_case_are_the_same_rows(repo, write):
    load(repo, write("t.csv", "k,v\nALPHA,Roads\nBETA,Parks\nSI,1x\n"), key="k")
    for _ in "12":
        rows = "k,v\nalpha,Roads\nbeta,Forests\nSi,2x\nSI,1x\n"
        [loaded] = load(repo, write("t.csv", rows), key="k")
        assert loaded.retracted == 0
    assert triples(repo.now(), predicate="v") == [
        *[("ALPHA", "v", "Roads"), ("BETA", "v", "Forests"), ("SI", "v", "1x"), ("Si", "v", "2x")]
    ]
    assert repo.now().query("MATCH (r {k: 'beta'}) RETURN r.v").rows == [["Forests"]]


@pytest.mark.parametrize(
    ("rows", "keys"),
    [
        ("North,10,1\nSouth,32,3\nTotal,42,4\n", ["North", "South"]),
        ('GRAND TOTAL:,"1,042",2\nNorth,"1,010",1\nSouth,32,3\n', ["North", "South"]),
        ("1,10,\n2,32,\n,42,Total\n", ["1", "2"]),
        ("a,1,\nb,2,\nSubtotal,3,\nc,4,\nSubtotal,4,\nTotal,7,\n", ["a", "b", "c"]),
        ("a,1,\nb,2,\nSource: the census,,\n", ["a", "b"]),
        ("Shell,10,\nBP,32,\nTotal,20,\n", ["Shell", "BP", "Total"]),
        ("Up,3,\nHer,4,\nTotal Recall,7,\n", ["Up", "Her", "Total Recall"]),
    ],
)
def test_a_row_of_totals_is_passed_over_only_if_it_adds_up(rows, keys, write, reading):
    found = reading(write("t.csv", f"k,sales,rate\n{rows}"), key="k")
    assert ([said.subject for said in found.keys], found.bad) == (keys, {})


@pytest.mark.parametrize(
    ("header", "whole", "short", "how"),
    [
        ("sku,price", "C,3", "C", {"key": "sku"}),
        ("subject,predicate,object", "c,p,d", "c,p", {"complete": True}),
        ("subject,predicate,object,note", "c,p,d,x", "c,p,d", {}),
    ],
)
def test_a_short_row_is_bad_only_if_it_would_end_a_claim(header, whole, short, how, repo, write):
    for _ in "12":
        load(repo, write("new.csv", f"{header}\n{short}\n"), **how)
    load(repo, write("t.csv", f"{header}\n{whole}\n"), **how)
    before = repo.now()
    with pytest.raises(RowsRejected, match=r"t\.csv:2: The row ends before"):
        load(repo, write("t.csv", f"{header}\n{short}"), **how)
    load(repo, write("t.csv", f"{header}\n{short}"), skip_bad=True, **how)
    assert list(repo.now().diff(before)) == []
    load(repo, write("t.csv", f"{header}\n{short},\n"), **how)
    assert list(repo.now().diff(before)) != []


@pytest.mark.parametrize(
    ("name", "text", "bad"),
    [
        ("t.json", '[{"id": "a", "price": 1, "price": 2}]', ["a"]),
        ("t.jsonl", '{"id": "a", "about": {"price": 1, "price": true}}', ["a"]),
        ("t.json", '{"a": {"price": 1, "price": 2}, "b": {"price": 1}}', ["a"]),
        ("t.jsonl", '{"id": "a", "id": "b"}', [None]),
        ("t.jsonl", '{"id": "a:b", "price": 1, "price": 1}', []),
    ],
)
def test_a_json_key_with_two_values_makes_a_bad_row(name, text, bad, write, reading):
    found = reading(write(name, text), key="id")
    assert [row.subject for row in found.rejected if "given twice" in row.message] == bad


def test_so_it_does_in_a_nested_claim(write, reading):
    claim = '{"subject": "a", "predicate": "p", "object": "b"'
    found = reading(write("c.jsonl", f'{{"triples": [{claim}}}, {claim}, "object": "c"}}]}}'))
    assert (found.triples, list(found.bad)) == ([("a", "p", "b")], ["c.jsonl:1 (triples 2)"])


def test_one_odd_object_leaves_a_predicates_links(repo, write):
    rows = [{"subject": s, "predicate": "needs", "object": o} for s, o in ["ab", "bc", ("c", 404)]]
    load(repo, write("c.jsonl", rows[:2]))
    [loaded] = load(repo, write("c.jsonl", rows))
    assert (loaded.unchanged, loaded.created) == (2, 1)
    assert repo.now().query("MATCH ()-[r:needs]->() RETURN count(r)").rows == [[3]]


def test_a_workbook_is_refused_in_its_own_terms(tmp_path, reading):
    def saved(*rows):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(list(row))
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    with pytest.raises(
        InvalidInput, match=r'two rows, 1 and 2.*"Estimate 2022" and "Estimate 2023'
    ):
        reading(saved(["Area", "Base", "Estimate"], [None, None, 2022, 2023]), key="Area")
    assert "Give each column a heading" in reading(saved("kv", "abc"), key="k").bad["t.xlsx:2"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("t.csv", {"date_format": "%d/%m/%Y"}, "no cell of t.csv is a date in that form"),
        ("t.csv", {"decimal": ","}, "--decimal would do nothing"),
        ("t.csv", {"ignore": "secert"}, 'no column "secert"'),
        ("t.csv", {"entities": "boss=Person"}, 'no column "boss"'),
        ("t.csv", {"sheet": "May"}, "--sheet would do nothing: t.csv is delimited text"),
        ("t.jsonl", {"text": "zip"}, 'no column "zip"'),
        ("t.jsonl", {"columns": {"a": "b"}}, 'no column "b"'),
        ("t.jsonl", {"header": 2}, "t.jsonl is JSON"),
        ("t.csv", {"key": (), "type": "T"}, "tables, which need --key"),
        ("t.md", {"key": (), "decimal": ","}, "in the format markdown"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(name, options, message, repo, write):
    row = {"subject": "a", "predicate": "secret"}
    path = write(name, [row] if name == "t.jsonl" else "subject,predicate\na,secret\n")
    with pytest.raises(InvalidInput, match=message):
        load(repo, path, **{"key": "subject"} | options)
    assert repo.now().commit == 0


def test_a_flag_need_act_on_only_one_version(repo, write):
    paths = [write("1.csv", "k,Name\na,x\n"), write("2.csv", "k,Security\na,x\n")]
    _, second = load(repo, paths, key="k", source="s", columns={"Name": "Security"})
    assert second.unchanged == second.read
