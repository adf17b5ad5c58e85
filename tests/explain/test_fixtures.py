"""Fixture files, their replay, and the pytest plugin."""

import os
import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import InvalidInput, Source
from quoth.explain import Fixture, Pattern, promote, verify_bundle, verify_fixture
from quoth.graphs import list_graphs
from quoth.review import review
from story import by, say

FIXTURE = Fixture(
    sources=[Source(name="../in/notes.txt", text="hello\r\n")],
    must=[Pattern(subject="notes", predicate="value", object="hello")],
    must_not=[Pattern(predicate="value", object=1)],
)
SCRIPT = """
import json, os, pathlib, sys, quoth
(source,) = map(json.loads, sys.stdin)
(file,) = pathlib.Path(os.environ["QUOTH_SOURCES"]).glob("*/notes.txt")
assert file.read_bytes().decode() == source["text"]
said = quoth.Statement(subject="notes", predicate="value", object=source["text"].strip())
quoth.connect().record(said, quoth.Provenance(source=quoth.Source(**source), schema_version="open"))
"""


def saying(*objects):
    return lambda repo, sources: repo.record_many([say("notes", "value", o) for o in objects], by())


TEXT = (
    st.text() | st.text("ab #:-|'\"\n\r\t\x85\u2028") | st.sampled_from(["no", "1e3", "2024-01-01"])
)
VALUES = TEXT | st.integers() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False)


@given(TEXT, VALUES | st.lists(VALUES, max_size=2))
def test_a_file_keeps_any_text_and_value_exactly(tmp_path, text, value):
    fixture = Fixture(sources=[Source(name="doc", text=text)], must=[Pattern(object=value)])
    (tmp_path / "f.yaml").write_text(fixture.to_yaml(), encoding="utf-8")
    assert Fixture.read(tmp_path / "f.yaml").model_dump_json() == fixture.model_dump_json()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("must:\n- a: b\n  c", "f.yaml:3"),
        ("must:\n- subjekt: x", "subjekt"),
        ("sources: []", "checks nothing"),
        ("", "f.yaml"),
    ],
)
def test_a_bad_file_says_what_is_wrong(tmp_path, text, message):
    (tmp_path / "f.yaml").write_text(text)
    with pytest.raises(InvalidInput, match=message):
        Fixture.read(tmp_path / "f.yaml")


def test_reviews_become_expectations_as_of_a_commit(repo, make):
    make("atom", "good", source=Source(name="doc", text="words"))
    make("atom", "bad", source="doc")
    commit = make("fact", "f", "good", "bad").commit
    review(repo, "good", verdict="right", reviewer="tester")
    review(repo, "bad", verdict="wrong", reviewer="tester")
    fixture = promote(repo.now(), "f")
    assert [each.subject for each in fixture.must] == ["good"]
    assert [each.subject for each in fixture.must_not] == ["f", "bad"]
    assert fixture.sources == (Source(name="doc", text="words"),)
    assert [schema.version for schema in fixture.schemas] == ["open"]
    earlier = promote(repo.as_of(commit), "f", right=True)
    assert ([each.subject for each in earlier.must], earlier.must_not) == (["f"], ())


def test_a_wrong_claim_is_caught_though_its_fields_differ_on_each_run(repo, make):
    first = make("fact", "f", fields={"read_at": "09:00"})
    again = first.model_copy(update={"fields": {"read_at": "09:05"}})
    assert promote(repo.now(), "f").must_not[0].matches(again)

    mended = Pattern(subject="f", predicate="p", fields=again.fields)
    [wrong] = promote(repo.now(), "f", must=[mended]).must_not
    assert wrong.matches(first) and not wrong.matches(again)


def test_promoting_does_not_overwrite_a_file(make, cli, tmp_path):
    make("atom", "a")
    (file := tmp_path / "f.yaml").write_text("mine")
    assert "--force" in cli("fixture", "promote", "a", "-o", file, status=1).stderr
    assert file.read_text() == "mine"


def test_a_replay_shows_the_nearest_miss_and_leaves_nothing_behind(repo):
    result = verify_fixture(repo, FIXTURE, saying("helo", True))
    missing, absent = result.expectations
    assert (result.passed, missing.passed, absent.passed) == (False, False, True)
    assert "helo" in [claim.object for claim in missing.instead]
    assert list(repo.now().claims(kind=None, status=None)) == []
    assert not [graph for graph in list_graphs(repo) if f"scratch.{repo.graph}" in graph.name]


def test_a_pipeline_that_fails_or_does_nothing_does_not_pass(repo):
    only_negative = Fixture(must_not=FIXTURE.must_not)
    idle = verify_fixture(repo, only_negative, lambda repo, sources: None)
    assert not idle.passed
    assert "recorded nothing" in idle.error
    broken = verify_fixture(repo, only_negative, lambda repo, sources: 1 / 0)
    assert not broken.passed
    assert "ZeroDivisionError" in broken.error
    assert "test_fixtures.py" in broken.output
    failing = verify_fixture(repo, only_negative, "echo oops; exit 4")
    assert (failing.error, failing.output) == ("The pipeline exited with status 4.", "oops\n")
    assert "stopped" in verify_fixture(repo, only_negative, "sleep 60; :", timeout=0.1).error


def test_an_async_pipeline_is_awaited(repo):
    async def pipeline(repo, sources):
        saying("hello")(repo, sources)

    assert verify_fixture(repo, FIXTURE, pipeline).passed


def test_a_command_is_pointed_at_the_graph_and_its_results_can_be_bundled(cli, tmp_path):
    (tmp_path / "f.yaml").write_text(FIXTURE.to_yaml())
    command, file = shlex.join([sys.executable, "-c", SCRIPT]), tmp_path / "results.jsonl"
    (row,) = cli(
        "fixture", "verify", tmp_path, "--command", command, "--bundle", file, "--json"
    ).rows
    found, verdict = verify_bundle(file, expect=row["head"]).claims
    assert (found.statement.object, verdict.statement.object) == ("hello", "passed")


def test_the_plugin_gives_each_test_a_fresh_graph_and_drops_it(repo, environment, tmp_path):
    (tmp_path / "test_user.py").write_text(
        """
import sys, pytest

def test_quoth_is_not_imported_until_it_is_used():
    assert "quoth" not in sys.modules

@pytest.mark.parametrize("round", [1, 2])
def test_fresh(quoth_repo, round):
    import quoth
    assert quoth_repo.now().commit == 0
    with quoth.connect() as mine:
        mine.define(quoth.Schema(version="v1", predicates={}))
    assert quoth_repo.now().commit == 1
    print("graph", quoth_repo.graph)
"""
    )
    command = [sys.executable, "-m", "pytest", "-qs", "-p", "quoth_pytest"]
    alone = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    ran = subprocess.run(command, cwd=tmp_path, env=alone, capture_output=True, text=True)
    assert "3 passed" in ran.stdout, ran.stdout
    used = {line.split()[-1] for line in ran.stdout.splitlines() if "graph pytest-" in line}
    assert len(used) == 2
    assert used.isdisjoint(graph.name for graph in list_graphs(repo))
