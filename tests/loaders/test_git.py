"""Loading every committed version of a file."""

from datetime import UTC, datetime

import pytest

from quoth import InvalidInput
from quoth_loaders import load


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


def values(snapshot):
    return [claim.object for claim in snapshot.claims()]


@pytest.fixture
def commit(git, write):
    def commit(value, on, name="t.csv", header="k,x"):
        write(name, f"{header}\na,{value}\n")
        git("add", ".")
        git("commit", "-m", "Change", at=day(on).isoformat())
        return git("rev-parse", "HEAD")

    return commit


@pytest.fixture
def load_history(repo, tmp_path):
    return lambda name="t.csv", **how: load(repo, tmp_path / name, key="k", git=True, **how)


def test_each_version_is_dated_by_its_commit_and_names_it(repo, commit, write, load_history):
    hashes = [commit("one", 1), commit("two", 3)]
    write("t.csv", "k,x\na,uncommitted\n")
    assert [(loaded.git_commit, loaded.at) for loaded in load_history()] == [
        (hashes[0], day(1)),
        (hashes[1], day(3)),
    ]
    assert (values(repo.as_of(day(2))), values(repo.now())) == (["one"], ["two"])
    assert hashes[1] in next(repo.now().claims()).provenance.reason


def test_run_again_it_loads_only_new_commits(repo, commit, load_history):
    commit("one", 1)
    load_history()
    head = repo.now().commit
    assert [loaded.skipped for loaded in load_history()] == [True]
    assert repo.now().commit == head
    new = commit("two", 2)
    assert [loaded.git_commit for loaded in load_history()] == [new]


def test_it_says_when_edits_are_not_committed(commit, write, load_history):
    def warned():
        return ["uncommitted" in " ".join(loaded.warnings) for loaded in load_history()]

    commit("one", 1)
    commit("two", 2)
    write("t.csv", "k,x\na,draft\n")
    assert warned() == [False, True]
    assert warned() == [True]
    commit("three", 3)
    assert warned() == [False]


def test_a_bare_repository_is_read(repo, git, commit, load_history):
    commit("one", 1)
    git("clone", "--bare", ".", "bare.git")
    assert [loaded.warnings for loaded in load_history("bare.git/t.csv")] == [()]
    assert values(repo.now()) == ["one"]


def test_dates_that_stand_still_or_go_backwards_keep_the_order(repo, commit, load_history):
    for value, on in [("one", 5), ("two", 2), ("one", 5)]:
        commit(value, on)
    load_history()
    commit("two", 1)
    load_history()
    chain = repo.now().history(next(repo.now().claims()).id)
    assert [claim.object for claim in chain] == ["one", "two", "one", "two"]


def test_a_branch_arrives_with_its_merge(git, commit, load_history):
    first = commit("one", 1)
    git("switch", "-c", "side")
    commit("draft", 2)
    commit("two", 3)
    git("switch", "main")
    git("merge", "--no-ff", "side", "-m", "Merge", at=day(4).isoformat())
    assert [loaded.git_commit for loaded in load_history()] == [first, git("rev-parse", "HEAD")]


def test_history_is_followed_across_a_rename(repo, git, commit, load_history):
    commit("one", 1)
    git("mv", "--", "t.csv", "-new [name].csv")
    git("commit", "-m", "Rename")
    commit("two", 3, "-new [name].csv")
    assert [loaded.superseded for loaded in load_history("-new [name].csv")] == [0, 1]
    assert values(repo.as_of(day(2))) == ["one"]


def test_the_histories_of_two_files_are_woven_by_date(repo, commit, tmp_path):
    for value, on, name in [("a1", 1, "a.csv"), ("b1", 2, "b.csv"), ("a2", 3, "a.csv")]:
        commit(value, on, name, header=f"k,{name}")
    load(repo, [tmp_path / "a.csv", tmp_path / "b.csv"], key="k", git=True, separate=True)
    assert values(repo.as_of(day(2))) == ["a1", "b1"]


def test_a_broken_version_stops_the_load_unless_bad_input_is_skipped(repo, commit, load_history):
    commit("one", 1)
    broken = commit("two", 2, header="oops,x")
    commit("three", 3)
    with pytest.raises(InvalidInput, match=broken[:10]):
        load_history()
    assert values(repo.now()) == ["one"]
    assert [loaded.skipped for loaded in load_history(skip_bad=True)] == [True, False]
    assert values(repo.now()) == ["three"]


def test_a_file_with_no_history_is_refused(commit, write, load_history):
    commit("one", 1)
    write("new.csv", "k,x\n")
    with pytest.raises(InvalidInput, match="no committed version"):
        load_history("new.csv")
