"""Checks and watches: run from a file, saved, and on every surface."""

import secrets
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from quoth import InvalidInput, InvalidQuestion, RefusedQuestion, Source, tokens
from quoth_server.rest import create_app
from story import OPEN, by, say

CHECKS = """// check: every service has an owner
MATCH (s:Service) WHERE NOT (s)-[:owner]->() RETURN s.name;

// watch: who owns web
MATCH ({name: 'web'})-[:owner]->(t) RETURN t.name;
"""


def file(text, name="checks.cypher"):
    return Source(name=name, text=text)


@pytest.fixture
def repo(repo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("checks.cypher").write_text(CHECKS)
    repo.define(OPEN)
    said = [say("web", "is-a", "Service", quote="web is"), say("web", "owner", "red", name="owned")]
    repo.record_many(said, by())
    return repo


def test_a_check_fails_with_its_rows_and_their_receipts_as_of_any_moment(repo, cli):
    assert "no saved checks" in cli("check", status=1).stderr
    assert cli("check", "checks.cypher", "--json").rows == []
    assert "Saved 1 check and 1 watch" in cli("check", "checks.cypher", "--save").stdout
    sound = repo.now().commit
    repo.retract("owned", by())
    (line,) = cli("check", "--json", status=1).rows
    assert (line["check"], line["row"]) == ("every service has an owner", {"s.name": "web"})
    assert [(each["source"], each["quote"]) for each in line["receipts"]] == [("doc", "web is")]
    assert 'web is-a Service (doc) "web is"' in cli("check", status=1).stdout
    cli("check", "--as-of", sound)
    cli("check", "checks.cypher", "--save", "--as-of", sound, status=2)


def test_checks_cannot_become_the_next_version_of_a_document(repo):
    before = repo.now().commit
    with pytest.raises(InvalidInput, match="no file of checks"):
        repo.save_checks("checks.cypher", source="doc")
    assert repo.now().commit == before


def test_saved_checks_are_a_source_with_versions_and_a_place(repo):
    first = repo.save_checks("checks.cypher", agent="ann")
    assert repo.save_checks("checks.cypher").commit == first.commit == repo.now().commit
    Path("other").mkdir()
    Path("other/checks.cypher").write_text("// check: none\nRETURN 1 LIMIT 0")
    with pytest.raises(InvalidInput, match="same name but other content"):
        repo.save_checks("other/checks.cypher")
    second = repo.save_checks("other/checks.cypher", source="checks.cypher")
    assert second.removed == ["every service has an owner", "who owns web"]
    assert [each.name for each in repo.now().check()] == ["none"]
    assert [each.kind for each in repo.as_of(first.commit).check()] == ["check", "watch"]
    assert next(repo.now().sources(name="checks.cypher")).total == 2
    repo.save_checks(file(CHECKS))
    assert len(repo.now().check()) == 2
    assert not repo.now().context("Who owns web?").passages
    repo.save_checks(file("// Nothing is left."))
    assert repo.now().check() == [] and repo.now().audit().ok


def test_erasing_their_source_erases_saved_checks(repo, cypher):
    repo.save_checks("checks.cypher")
    repo.erase(source="checks.cypher", reason="Asked to.", agent="ann")
    assert repo.now().check() == []
    assert not cypher("MATCH (c:Claim {graph: $graph}) WHERE c.text IS NOT NULL RETURN c")


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("// check: a\nRETURN 1;\n// watch: b\nMATCH (s) RETURN t", InvalidQuestion, "b: .*line 4"),
        ("// check: a\nMATCH (s) DELETE s", RefusedQuestion, "check a"),
        ("// check: a\nMATCH (s) RETURN 1 / (size(s.name) - 3)", InvalidQuestion, "zero"),
        ("// check: a\nRETURN 1;\n// chek: b\nRETURN 2;", InvalidQuestion, "check a"),
        ("// check: a\n// check: b\nRETURN 2;", InvalidQuestion, "check a"),
        ("// check: a\nRETURN 1;\n// watch: a\nRETURN 1", InvalidInput, ":3: There is a check"),
        ("MATCH (s) RETURN s", InvalidInput, ":1: A check starts"),
        ("", InvalidInput, "holds no check"),
    ],
)
def test_a_mistake_is_found_when_it_is_saved(repo, text, error, message):
    commit = repo.now().commit
    with pytest.raises(error, match=message):
        repo.save_checks(file(text))
    assert repo.now().commit == commit


def test_checks_cannot_be_saved_through_a_draft(repo):
    with pytest.raises(InvalidInput, match="without the draft"):
        repo.draft("sly").save_checks(file(CHECKS))
    assert repo.now().check() == []


def test_a_check_that_cannot_run_fails_and_the_others_still_run(repo, cli):
    repo.save_checks(file(f"// check: ratio\nMATCH (s) WHERE 1 / s.cell > 9 RETURN s;\n{CHECKS}"))
    repo.record(say("web", "cell", 0), by())
    assert [each.failed for each in repo.now().check()] == [True, False, False]
    (line,) = cli("check", "--json", status=1).rows
    assert line["check"] == "ratio" and "zero" in line["error"]


def test_tokens_stay_confined_and_need_the_role_review_to_save(repo):
    repo.save_checks(file("// check: ids\nMATCH (s:Service) RETURN elementId(s)", "ids"))
    repo.save_checks(file(CHECKS))
    since = repo.now().commit
    repo.retract("owned", by())
    names = {role: f"{role}-{secrets.token_hex(4)}" for role in ("read", "review")}
    made = {
        role: tokens.create_token(repo, name, role=role, graphs=[repo.graph]).token
        for role, name in names.items()
    }
    with TestClient(create_app(repo, token="unused-token-of-tests"), "http://127.0.0.1") as client:

        def post(role, path, **body):
            return client.post(path, json=body, headers={"Authorization": f"Bearer {made[role]}"})

        def tool(name, **arguments):
            called = {"name": name, "arguments": arguments}
            told = post("read", "/mcp", jsonrpc="2.0", id=1, method="tools/call", params=called)
            return told.json()["result"]["structuredContent"]

        owned, _, ids = post("read", "/api/check").json()["result"]
        assert owned["failed"] and owned["rows"][0]["row"] == {"s.name": "web"}
        assert ids["failed"] and not ids["rows"] and "cannot read Neo4j's ids" in ids["error"]
        told = tool("check")
        assert [each["error"] for each in told["failed"]] == [None, ids["error"]]
        assert [each["row"] for each in told["rows"]] == [{"s.name": "web"}]

        asked = {"cypher": "MATCH ()-[:owner]->(t) RETURN t.name", "since": since, "why": True}
        (row,) = post("read", "/api/query", **asked).json()["result"]["rows"]
        (same,) = tool("query", **asked)["rows"]
        assert row["change"] == same["change"] == "removed" and row["because"] == same["because"]

        source = {"name": "more", "text": CHECKS}
        assert post("read", "/api/check/save", source=source).status_code == 403
        assert post("review", "/api/check/save", source=source).status_code == 200
        source["text"] = "// check: ids\nMATCH (s) RETURN id(s)"
        assert "Neo4j's ids" in post("review", "/api/check/save", source=source).text
    for name in names.values():
        tokens.revoke_token(repo, name)
