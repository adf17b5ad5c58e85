"""A graph with typed tables, places, checks and drafts means the same in every release.

`scripts/pin_drafts.py` saved `drafts-1`, with the files as they last were.
"""

import json
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from quoth import InvalidInput
from quoth.archive import import_graph
from quoth.audit import audit
from quoth_loaders import documents

FOLDER = Path(__file__).with_name("drafts-1")
SAVED = json.loads((FOLDER / "saved.json").read_text())


@pytest.fixture
def saved(repo, tmp_path, monkeypatch):
    """The graph, in another clone of its files."""
    import_graph(repo, FOLDER / "export.jsonl", expect=SAVED["head"])
    monkeypatch.chdir(shutil.copytree(FOLDER / "files", tmp_path / "clone"))
    monkeypatch.syspath_prepend(FOLDER)
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "remote", "add", "origin", SAVED["remote"]], check=True)
    return repo


def held(snapshot, **filters):
    found = (each.model_dump(mode="json") for each in snapshot.beliefs(**filters))
    return [[each["subject"], each["predicate"], each["object"]] for each in found]


def test_it_audits_and_gives_its_saved_beliefs_drafts_and_checks(saved):
    now = saved.now()
    assert audit(now, expect=SAVED["head"]).ok
    assert [held(saved.as_of(commit)) for commit in range(now.commit + 1)] == SAVED["beliefs"]
    assert held(now, predicate="reaches") == [["web", "reaches", "db"]]
    assert [subject for subject, _, _ in held(now, predicate="needs")] == ["api", "mail", "web"]
    assert [claim.provenance.source for claim in now.claims(subject="web", predicate="needs")] == [
        "site.md"
    ]

    closed = {draft.status: draft for draft in saved.list_drafts(closed=True)}
    assert closed.keys() == {"approved", "rejected"}
    assert saved.approve_draft("raise", revision=SAVED["revision"]) == closed["approved"]
    assert saved.now().commit == now.commit
    assert [(each.kind, len(each.rows)) for each in now.check()] == [("check", 0), ("watch", 1)]


def test_it_knows_its_documents_and_which_of_them_are_due(saved):
    read = import_module("drafts_reader").read
    report = saved.extract(documents("docs"), schema_version="services/1", function=read)
    assert (report.calls, report.failed, report.moved, report.gone) == (2, 1, 0, 0)
    assert (report.created, report.superseded, report.retracted) == (0, 0, 0)


def test_its_table_keeps_its_place_its_types_and_the_row_that_was_left_out(saved):
    text = Path("staff.csv").read_text().replace("25/11/2021", "05/11/2021")
    Path("other").mkdir()
    Path("other/staff.csv").write_text(text)
    with pytest.raises(InvalidInput, match=r"example\.org/team/files/staff\.csv"):
        saved.load("other/staff.csv", key="id")

    Path("staff.csv").write_text(text)
    [report] = saved.load("staff.csv", key="id")
    assert (report.superseded, report.suppressed, report.created, report.retracted) == (1, 1, 0, 0)
    assert saved.now().query(
        "MATCH (s:Staff) RETURN s.name, s.pay, s.hired.month ORDER BY s.id"
    ).rows == [
        ["Staff/1", 9000, 11],
        ["Staff/2", 9500, 2],
        ["Staff/3", None, 4],
    ]
