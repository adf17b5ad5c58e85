"""A graph that the first release loaded takes its types once, and then sees its files as unchanged.

`loaded-1/export.jsonl` is what that release stored, given the files and options in `loads.json`.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from quoth import Correction, Provenance
from quoth.archive import import_graph
from quoth_loaders import load
from story import triples

SAVED = Path(__file__).with_name("loaded-1")
LOADS = json.loads((SAVED / "loads.json").read_text())


@pytest.fixture
def again(repo, tmp_path):
    """Loads one of the files again, perhaps with some of its text replaced."""
    import_graph(repo, SAVED / "export.jsonl")
    files = shutil.copytree(SAVED, tmp_path / "files")

    def again(name, *replacements):
        for old, new in replacements:
            (files / name).write_text((files / name).read_text().replace(old, new))
        [report] = load(repo, files / name, **LOADS[name])
        return report

    return again


def test_the_same_files_and_their_respellings_change_nothing(repo, again):
    first = [again(name) for name in LOADS]
    before = repo.now()
    assert sum(report.retracted for report in first if report.format != "markdown") == 0
    assert {c.object for c in before.claims(source="prices", predicate="price")} == {10, 20}
    reports = [again(name) for name in LOADS]
    reports += [
        again("header-1.csv", ("price", "Price")),
        again("number-1.json", ("97.0", "97")),
        again("named.jsonl", (".0", "")),
        again("fields.csv", ("Note", "NOTE")),
    ]
    assert [report.unchanged for report in reports] == [report.read for report in reports]
    assert sum(report.read for report in reports[: len(LOADS)]) == len(list(before.claims()))
    assert list(repo.now().diff(before)) == []


def test_a_correction_outlasts_the_new_reading(repo, again):
    [claim] = repo.now().claims(subject="s1", predicate="ratio")
    repo.supersede(claim.id, Correction(object="checked"), Provenance(run="by-hand"))
    assert again("singles.parquet").suppressed == 1
    assert len(list(repo.now().claims(object="checked"))) == 1


def test_the_next_version_of_a_document_gets_its_spellings_back(repo, again):
    again("front-matter.md", ("Text", "More text"))
    assert {claim.object for claim in repo.now().claims(subject="n1")} == {
        "1.10",
        "01234",
        "1234e56",
    }


def test_a_git_history_goes_on_from_where_the_first_release_left_it(repo, tmp_path):
    """That release loaded the first three of the four commits in `git-1/history.txt`."""
    saved = SAVED.with_name("git-1")
    import_graph(repo, saved / "export.jsonl")

    def git(*arguments, **options):
        subprocess.run(["git", "-C", tmp_path, *arguments], check=True, **options)

    git("init", "--quiet", "--initial-branch=main")
    git("fast-import", "--quiet", input=(saved / "history.txt").read_bytes())
    git("reset", "--quiet", "--hard")
    [report] = load(repo, tmp_path / "stock.csv", key="sku", git=True)
    assert (report.superseded, report.unchanged, report.created, report.retracted) == (2, 0, 2, 0)
    assert triples(repo.now(), predicate="count") == [("A", "count", 7), ("C", "count", 9)]
