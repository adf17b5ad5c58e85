"""A name alone does not make a file the next version of a source."""

import shutil
import subprocess
from pathlib import Path

import pytest

from quoth import Correction, InvalidInput, LimitExceeded, Provenance
from quoth.places import Place
from quoth.undo import revert_run
from quoth_loaders import load


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def git(folder, *arguments):
    who = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run(["git", *who, "-C", folder, *arguments], check=True, capture_output=True)


def said(repo, predicate):
    return sorted((c.provenance.source, c.object) for c in repo.now().claims(predicate=predicate))


@pytest.mark.parametrize(
    ("name", "text", "how"),
    [
        ("prices.csv", "sku,price\nA,@\n", {"key": "sku"}),
        ("README.md", "---\nid: A\nprice: @\n---\n", {}),
        ("claims.jsonl", '{"subject": "A", "predicate": "price", "object": "@"}\n', {}),
    ],
)
def test_a_namesake_from_another_folder_is_refused_unless_it_is_named(repo, name, text, how):
    write(f"eu/{name}", text.replace("@", "low"))
    write(f"us/{name}", text.replace("@", "high"))
    (first,) = load(repo, f"eu/{name}", **how)
    with pytest.raises(InvalidInput, match=f"eu/{name}, and .*/us/{name} .*--source {name}"):
        load(repo, f"us/{name}", **how)
    assert repo.now().commit == first.commit

    Path("eu").rename("moved")
    load(repo, f"moved/{name}", **how)
    write(f"moved/{name}", text.replace("@", "lower"))
    load(repo, f"moved/{name}", **how)
    load(repo, f"us/{name}", source=name, **how)
    assert (name, "high") in said(repo, "price")


def test_a_file_of_rules_has_a_place_too(repo):
    write("t.csv", "id,size\na,large\n")
    load(repo, "t.csv", key="id")
    for folder in "ab":
        rule = f"// rule: {folder}\n// yields: fact in\nMATCH (n) RETURN n AS subject, 1 AS object;"
        write(f"{folder}/rules.cypher", rule)
    repo.derive("a/rules.cypher")
    with pytest.raises(InvalidInput, match="same name but other content"):
        repo.derive("b/rules.cypher")
    assert repo.derive("b/rules.cypher", source="b")[0].created == 1


def test_clones_of_a_repository_are_one_place(repo):
    remotes = ["https://me:secret@Example.com/org/data.git", "git@example.com:org/data"]
    for clone, remote in zip(["one", "two"], remotes, strict=True):
        write(f"{clone}/eu/prices.csv", f"sku,price\nA,{clone}\n")
        git(clone, "init")
        if clone == "one":
            load(repo, "one/eu/prices.csv", key="sku")
            write("one/eu/prices.csv", "sku,price\nA,edited\n")
        git(clone, "remote", "add", "origin", remote)
        assert str(Place.of(Path(clone, "eu"))) == "example.com/org/data/eu"
        load(repo, f"{clone}/eu/prices.csv", key="sku")
    assert said(repo, "price") == [("prices.csv", "two")]


def test_a_history_is_followed_to_another_folder(repo):
    write("data/eu/prices.csv", "sku,price\nA,low\n")
    git("data", "init")
    git("data", "add", ".")
    git("data", "commit", "-m", "Add")
    load(repo, "data/eu/prices.csv", key="sku", git=True)
    git("data", "mv", "eu", "europe")
    git("data", "commit", "-m", "Move")
    write("data/europe/prices.csv", "sku,price\nA,high\n")
    git("data", "commit", "-am", "Edit")
    load(repo, "data/europe/prices.csv", key="sku", git=True)
    assert said(repo, "price") == [("prices.csv", "high")]


def test_markdown_documents_keep_their_corrections_when_renamed_and_go_when_deleted(repo):
    for name in "abcde":
        write(f"notes/{name}.md", f"---\nid: {name}\nowner: {name}-team\n---\n{name * 300}\n")
    load(repo, "notes")
    (claim,) = repo.now().claims(subject="a", predicate="owner")
    repo.supersede(claim.id, Correction(object="core"), Provenance(run="desk"))
    write("notes/sub/z.md", Path("notes/a.md").read_text() + "An afterthought.\n")
    for name in "ab":
        Path(f"notes/{name}.md").unlink()
    load(repo, "notes")
    assert said(repo, "owner") == [*((f"{n}.md", f"{n}-team") for n in "cde"), ("sub/z.md", "core")]
    assert load(repo, "notes/sub/z.md")[0].suppressed == 1

    for name in "cde":
        Path(f"notes/{name}.md").unlink()
    with pytest.raises(LimitExceeded, match="3 of the 4 documents"):
        load(repo, "notes")
    load(repo, "notes", max_retract="100%")
    shutil.move("notes", "archive")
    load(repo, "archive")
    assert said(repo, "owner") == [("sub/z.md", "core")]


def test_a_revert_holds_for_each_markdown_document_until_that_one_changes(repo):
    def notes(**needs):
        for name, store in needs.items():
            write(f"notes/{name}.md", f"---\nid: {name}\nneeds: [{store}]\n---\n")
        return load(repo, "notes")[0]

    notes(a="Redis", b="disk")
    revert_run(repo, notes(a="Valkey").run)
    notes(b="tape")
    assert said(repo, "needs") == [("a.md", "Redis"), ("b.md", "tape")]
    notes(a="etcd")
    assert said(repo, "needs") == [("a.md", "etcd"), ("b.md", "tape")]
