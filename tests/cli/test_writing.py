"""record, supersede, retract, schema and graph."""

import json

import pytest

from quoth import Schema
from story import CAUSE, FIRST, OPEN, V1, V2, by, say

RECEIPT = ("--source", "doc", "--run", "r", "--schema", "open")


def test_supersede_keeps_what_is_not_named(cli, repo):
    repo.define(V1)
    repo.define(V2)
    old = repo.record(CAUSE, FIRST)
    fix = ("supersede", old.id[:8], "--set", "confidence=0.9", "--schema", "v2")
    assert "--run" in cli(*fix, status=1).stderr
    (new,) = cli(*fix, "--run", "extraction-029", "--json").rows
    assert (new["object"], new["fields"]) == (CAUSE.object, {"confidence": 0.9})
    assert (new["provenance"]["source"], new["supersedes"]) == ("PM-2117", [old.id])
    assert new["id"] in cli(*fix, "--run", "late", status=1).stderr
    back = cli("supersede", new["id"], "--unset", "confidence", "--schema", "v1", "--run", "r")
    assert "- confidence: 0.9" in back.stdout


def test_a_corrected_cell_stays_text_and_survives_the_next_load(cli, repo, monkeypatch):
    repo.define(OPEN)
    load = [say("a", "cell", "007")], by(extractor="table")
    repo.record_many(*load, complete=True)
    monkeypatch.setenv("QUOTH_RUN", "by-hand")
    cli("supersede", next(repo.now().claims()).id, "--object", "8")
    repo.record_many(*load, complete=True)
    assert [(c.object, c.provenance.run) for c in repo.now().claims()] == [("8", "by-hand")]


def test_a_merge_of_two_sources_must_name_one(cli, repo):
    repo.define(OPEN)
    ids = [repo.record(say("a", "to", "b"), by(source)).id for source in "xy"]
    assert "--source" in cli("supersede", *ids, "--run", "r", status=1).stderr
    (merged,) = cli("supersede", *ids, "--run", "r", "--source", "x", "--json").rows
    assert merged["supersedes"] == sorted(ids)


@pytest.mark.parametrize(
    ("predicate", "text", "value"),
    [("link", "5", "5"), ("text", "5", "5"), ("any", "5", 5), ("any", "NaN", "NaN")],
)
def test_the_schema_decides_how_a_value_is_read(cli, repo, predicate, text, value):
    predicates = {"link": {}, "text": {"object": {"type": "string"}}, "any": {"object": {}}}
    repo.define(Schema(version="open", predicates=predicates))
    assert cli("record", "a", predicate, text, *RECEIPT, "--json").rows[0]["object"] == value
    assert "Unchanged" in cli("record", "a", predicate, text, *RECEIPT).stdout
    assert [row["object"] for row in cli("claims", "--object", text, "--json").rows] == [value]


def test_record_says_what_is_missing_or_malformed(cli, repo):
    assert "--run ID and --schema" in cli("record", "a", "b", "--source", "s", status=1).stderr
    cli("record", "a", "b", *RECEIPT, "--set", "oops", status=2)
    assert repo.now().commit == 0


def test_retract_ends_all_or_none(cli, repo):
    repo.define(OPEN)
    a, b, c = (repo.record(say(name, "to", "x"), by()).id for name in "abc")
    rows = cli("retract", a, b, "--run", "r", "--reason", "wrong", "--json").rows
    assert [(r["status"], r["retracted_by"]["reason"]) for r in rows] == [
        ("retracted", "wrong")
    ] * 2
    cli("retract", c, a, "--run", "r", status=1)
    assert [claim.id for claim in repo.now().claims()] == [c]


def test_schemas_make_the_round_trip_and_bad_files_are_located(cli, repo, tmp_path):
    path = tmp_path / "s.json"
    path.write_text(json.dumps([V1.model_dump(), V2.model_dump()]))
    cli("schema", "add", path)
    assert repo.now().schemas() == [V1, V2]
    path.write_text(cli("schema", "show", "v2", "--json").stdout)
    assert "already" in cli("schema", "add", path).stdout
    bad = tmp_path / "bad.yaml"
    bad.write_text("version: v3\npredicates: a: b\n")
    assert "bad.yaml:2" in cli("schema", "add", bad, status=1).stderr
    cli("schema", "show", "v3", status=1)


def test_a_graph_is_dropped_only_when_confirmed(cli, repo):
    def exists():
        return repo.graph in [row["name"] for row in cli("graph", "list", "--json").rows]

    cli("graph", "create", repo.graph)
    cli("graph", "drop", repo.graph, input="n\n", status=1)
    cli("graph", "drop", repo.graph, input="", status=1)
    assert exists()
    cli("graph", "drop", repo.graph, input="y\n")
    assert not exists()


def test_db_status_of_an_unused_home_starts_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_HOME", str(tmp_path / "home"))
    assert cli("db", "status", "--json", status=3).rows[0]["running"] is False
    assert "not running" in cli("db", "stop").stdout
    assert not (tmp_path / "home").exists()
