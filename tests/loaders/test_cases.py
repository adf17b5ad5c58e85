"""Small files that are easy to misread, each with its right result."""

import shlex
from pathlib import Path

import pytest

from quoth.trace import get_run
from story import triples

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def load(cli, monkeypatch):
    """Runs `quoth load` among the cases, and gives its reports, or else what it printed."""
    monkeypatch.chdir(CASES)

    def load(arguments, status=0):
        if status:
            return cli("load", *shlex.split(arguments), status=status).output
        return cli("load", *shlex.split(arguments), "--json").rows

    return load


def counts(report):
    names = ("created", "superseded", "retracted", "unchanged", "rejected")
    return {name: report[name] for name in names if report[name]}


TYPES = [("Ada", "is-a", "Person"), ("Acme", "is-a", "Company")]
SAID = {
    "merged.xlsx --key sku": [
        *[("A", "region", "EU"), ("A", "price", 1), ("B", "region", "EU"), ("B", "price", 2)]
    ],
    "twin-columns.csv --key id --skip-bad": [("1", "ID", "X9"), ("1", "name", "Alpha")],
    "front-matter.md": [
        ("n1", "version", "1.10"),
        ("n1", "zip", "01234"),
        ("n1", "sha", "1234e56"),
    ],
    "head-tail.json": [
        *[("Ada", "WORKS_AT", "Acme"), ("Ada", "KNOWS", "Bo"), ("Bo", "is-a", "Person"), *TYPES]
    ],
    "graph-document.json": [("Ada", "WORKS_AT", "Acme"), *TYPES],
    "nan.json --key id": [("1", "points", 2)],
    "nan.jsonl --key id": [("1", "points", 2), ("2", "comments", 3), ("2", "points", 1)],
    "empty-key-part.csv --key country --key region --key year": [
        *[("Peru /  / 2020", "cases", 5), ("Peru / Lima / 2020", "cases", 3)]
    ],
    "geo.json --key properties.code": [
        *[("F1", "type", "Feature"), ("F1", "properties", {"acres": 10})],
        *[("F2", "type", "Feature"), ("F2", "properties", {"acres": 5})],
    ],
    "geo.json --key properties.code --flatten --ignore type": [
        *[("F1", "properties.acres", 10), ("F2", "properties.acres", 5)]
    ],
    "keyed-by-id.json --key name": [
        *[("Storage", "id", "s3"), ("Storage", "tier", 1)],
        *[("Compute", "id", "ec2"), ("Compute", "tier", 2)],
    ],
    "nanos.parquet --key id": [("a", "t", "2024-05-01T10:00:01.123456789")],
}


@pytest.mark.parametrize("arguments", SAID)
def test_the_graph_holds_what_the_file_says(arguments, load, repo):
    load(arguments)
    cells = [said for said in triples(repo.now()) if f"--key {said[1]} " not in f"{arguments} "]
    assert sorted(cells, key=repr) == sorted(SAID[arguments], key=repr)


def test_formulas_with_no_saved_value_leave_their_facts(load, repo):
    load("values.xlsx --key sku --source s")
    assert "spreadsheet program, and save it" in load("formulas.xlsx --key sku --source s", 1)
    [report] = load("formulas.xlsx --key sku --source s --skip-bad")
    assert counts(report) == {"unchanged": 4, "rejected": 2}
    assert [claim.object for claim in repo.now().claims(predicate="total")] == [4, 6]


def test_short_rows_are_counted_with_their_lines(load):
    [report] = load("split-row.csv --key id")
    assert report["remarks"] == {
        "rows are short, and their last cells count as empty (lines 2, 3)": 2
    }


@pytest.mark.parametrize(
    ("arguments", "unchanged"),
    [
        ("header-1.csv header-2.csv --key sku", 4),
        ("header-2.csv header-1.csv --key sku", 4),
        ("number-1.json number-2.json --key id", 2),
        ("number-2.json number-1.json --key id", 2),
    ],
)
def test_a_respelling_is_no_change(arguments, unchanged, load):
    assert counts(load(f"{arguments} --source s")[1]) == {"unchanged": unchanged}


def test_a_list_of_objects_gives_a_link_each(load, cli, repo):
    load("list-object.jsonl")
    assert [claim.object for claim in repo.now().claims(subject="Di")] == ["Ed", "Flo"]
    assert "Bo" in cli("paths", "Ada", "Cy").stdout


def test_an_older_graphrag_document_has_its_text(load, cypher):
    load("graphrag-old")
    query = "MATCH (s:Source {graph: $graph, name: 'graphrag-old/note.txt'}) RETURN s.text AS text"
    assert cypher(query) == [{"text": "Ada works at Acme. Bo does not."}]


def test_a_run_in_three_files_lasts_from_its_first_start(load, repo):
    load("lineage-a.json lineage-b.json lineage-c.json")
    assert get_run(repo.now(), "r1").seconds == 8


def test_a_run_that_failed_stays_failed(load, repo):
    load("lineage-fail-then-complete.jsonl")
    run = get_run(repo.now(), "r1")
    assert (run.status, run.error) == ("failed", "disk full")


def test_a_blank_extraction_is_counted(load):
    [report] = load("langextract-blank.jsonl")
    assert counts(report) == {"created": 1}
    assert report["remarks"] == {"extractions are blank, and were passed over": 1}


def test_prov_with_no_prefix_loads_with_a_remark(load, repo):
    [report] = load("prov-unprefixed.json")
    assert "no prefix" in " ".join(report["remarks"])
    assert [claim.fields for claim in repo.now().claims(subject="ex:f1")] == [{"name": "mean"}]


@pytest.mark.parametrize(
    ("name", "others"),
    [("otlp-unwrapped.jsonl", 0), ("otlp-with-logs.jsonl", 2), ("otlp-console.json", 0)],
)
def test_each_shape_of_a_span_is_one_run(name, others, load, repo):
    [report] = load(name)
    assert (report["runs"], sum(report["remarks"].values())) == (1, others)
    run = get_run(repo.now(), "5b8efff798038103d269b633813fc60c-051581bf3cb55c13")
    assert (run.name, run.status, run.seconds) == ("answer", "completed", 4)
