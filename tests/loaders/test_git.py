"""Loading every committed version of a file."""

from datetime import UTC, datetime
from hashlib import sha256

import pytest

from quoth import InvalidInput, LimitExceeded
from quoth_loaders import load


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


def values(snapshot):
    return [claim.object for claim in snapshot.claims() if claim.predicate != "k"]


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
    assert hashes[1] in next(repo.now().claims(predicate="x")).provenance.reason


def test_a_committed_history_may_shrink_unless_a_limit_is_given(
    repo, commit, git, write, load_history
):
    commit("one\nb,two\nc,three\nd,four", 1)
    commit("one", 2)
    write("t.csv", "k,x\n")
    git("commit", "-am", "Empty", at=day(3).isoformat())
    with pytest.raises(LimitExceeded, match="retract 6 of its source's 8 claims"):
        load_history(max_retract=5)
    assert [loaded.retracted for loaded in load_history()] == [6, 2]
    assert [len(values(repo.as_of(day(number)))) for number in (1, 2, 3)] == [4, 1, 0]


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
    chain = repo.now().history(next(repo.now().claims(predicate="x")).id)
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


def test_a_file_renamed_between_two_loads_stays_one_source(repo, git, commit, load_history):
    commit("one", 1)
    load_history()
    git("mv", "t.csv", "new.csv")
    git("commit", "-m", "Rename")
    for value, on in ("two", 3), ("three", 4):
        commit(value, on, "new.csv")
        assert [loaded.superseded for loaded in load_history("new.csv")] == [1]
        assert values(repo.now()) == [value]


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


def test_a_shallow_clone_is_refused_until_it_is_whole(repo, git, commit, load_history):
    commit("one", 1)
    commit("two", 2)
    commit("other", 3, "other.csv")
    git("clone", "--depth=1", "--no-local", ".", "ci")
    with pytest.raises(InvalidInput, match="git fetch --unshallow"):
        load_history("ci/t.csv")
    assert repo.now().commit == 0
    git("-C", "ci", "fetch", "--unshallow")
    assert [loaded.at for loaded in load_history("ci/t.csv")] == [day(1), day(2)]


def test_a_graph_begun_from_a_shallow_clone_goes_on_with_the_true_history(
    repo, git, commit, load_history
):
    commit("one", 1)
    commit("other", 2, "other.csv")
    git("clone", "--depth=1", "--no-local", ".", "ci")
    load_history("ci/t.csv", start_at="HEAD")
    commit("two", 3)
    [loaded] = load_history()
    assert (values(repo.now()), "lacks the versions before" in loaded.warnings[0]) == (
        ["two"],
        True,
    )


def test_a_shallow_clone_that_reaches_the_last_load_is_enough(git, commit, load_history):
    commit("one", 1)
    commit("two", 2)
    load_history()
    new = commit("three", 3)
    git("clone", "--depth=2", "--no-local", ".", "ci")
    assert [(each.git_commit, each.warnings) for each in load_history("ci/t.csv")] == [(new, ())]


@pytest.mark.parametrize("amended", [True, False])
def test_rewritten_history_is_refused_until_told_where_to_go_on(
    amended, repo, git, commit, load_history
):
    commit("one", 1)
    commit("two", 2)
    load_history()
    git("reset", "--hard", "HEAD~")
    head = commit("amended", 2) if amended else git("rev-parse", "HEAD")
    with pytest.raises(InvalidInput, match=f"rewritten.*--start-at {head[:10]}"):
        load_history()
    assert "not in this history" in load_history(start_at=head[:10])[0].warnings[0]
    assert values(repo.now()) == ["amended" if amended else "one"]
    assert [(each.skipped, len(each.warnings)) for each in load_history()] == [(True, 1)]


def test_a_load_can_start_at_a_commit_and_skip_others(commit, load_history):
    hashes = [commit("one", 1), commit("two", 2), commit("other", 3, "other.csv")]
    hashes += [commit("broken", 4, header="oops"), commit("three", 5)]
    how = {"start_at": hashes[2], "skip_commits": hashes[3][:8]}
    assert [loaded.git_commit for loaded in load_history(**how)] == [hashes[1], hashes[4]]
    assert [loaded.skipped for loaded in load_history(**how)] == [True]
    with pytest.raises(InvalidInput, match='no commit "--all"'):
        load_history(start_at="--all")


def test_an_lfs_pointer_is_followed_or_refused(repo, git, write, load_history):
    content = b"k,x\na,large\n"
    id = sha256(content).hexdigest()
    pointer = write(
        "t.csv", f"version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 12\n"
    )
    git("add", ".")
    git("commit", "-m", "Add")
    for attempt in (load_history, lambda: load(repo, pointer, format="markdown")):
        with pytest.raises(InvalidInput, match=r"Git LFS pointer.*git lfs fetch --all"):
            attempt()
    write(f".git/lfs/objects/{id[:2]}/{id[2:4]}/{id}", content)
    load_history()
    assert values(repo.now()) == ["large"]


def test_a_folder_of_documents_is_one_version_a_commit(repo, git, write, tmp_path):
    changes = [{"a.md": "draft", "é b/c.md": "new"}, {"a.md": "final"}, {"é b/c.md": None}]
    for on, change in enumerate(changes, 1):
        for name, status in change.items():
            path = write(f"notes/{name}", f"---\nstatus: {status}\n---\n")
            if status is None:
                path.unlink()
        git("add", ".")
        git("commit", "-m", "Change", at=day(on).isoformat())
    assert len(load(repo, tmp_path / "notes", git=True)) == 3
    assert [sorted(values(repo.as_of(day(on)))) for on in (1, 2, 3)] == [
        ["draft", "new"],
        ["final", "new"],
        ["final"],
    ]
    assert [claim.provenance.source for claim in repo.now().claims()] == ["notes/a.md"]
    assert [loaded.skipped for loaded in load(repo, tmp_path / "notes", git=True)] == [True]


def test_the_tables_of_a_folder_each_have_their_history(repo, commit, load_history):
    for value, on, name in [("a1", 1, "a/t.csv"), ("b1", 2, "b/t.csv"), ("a2", 3, "a/t.csv")]:
        commit(value, on, name, header=f"k,{value[0] * 9}")
    assert [loaded.file for loaded in load_history(".", separate=True)] == [
        "a/t.csv",
        "b/t.csv",
        "a/t.csv",
    ]
    assert values(repo.as_of(day(2))) == ["a1", "b1"]


def test_the_users_settings_do_not_change_a_history(repo, git, commit, load_history, tmp_path):
    commit("one", 1, "old/t.csv")
    (tmp_path / "new").mkdir()
    git("mv", "old/t.csv", "new/t.csv")
    git("commit", "-m", "Move")
    commit("two", 3, "new/t.csv")
    for setting in ("diff.relative=true", "diff.renames=false", "i18n.logOutputEncoding=utf-16"):
        git("config", *setting.split("="))
    assert [loaded.at for loaded in load_history("new/t.csv")] == [day(1), day(3)]


def test_each_version_is_read_as_its_commit_would_be_checked_out(repo, git, write, load_history):
    for way in ("clean", "smudge"):
        git("config", f"filter.turn.{way}", "tr a-z n-za-m")
    versions = [("filter=turn", "utf-16-le"), ("working-tree-encoding=UTF-16LE", "utf-16-le")]
    for on, (attribute, encoding) in enumerate(versions, 1):
        write(".gitattributes", f"*.csv {attribute}\n")
        write("in/t.csv", f"k,x\na,café{on}\n".encode(encoding))
        git("add", ".")
        git("commit", "-m", "Change", at=day(on).isoformat())
    git("config", "filter.turn.smudge", "false")
    with pytest.raises(InvalidInput, match=r"git history of t\.csv.*external filter"):
        load_history("in/t.csv", encoding="utf-16-le")
    git("config", "filter.turn.smudge", "tr a-z n-za-m")
    load_history("in/t.csv", encoding="utf-16-le")
    assert [values(repo.as_of(day(on))) for on in (1, 2)] == [["café1"], ["café2"]]


def test_a_key_that_changes_case_late_in_a_history_is_the_same_row(repo, commit, load_history):
    versions = ("Bee,1", "Bee,2", "Bee,2\nCat,3", "BEE,2\ncat,4", "cat,4", "bee,5\nCAT,4")
    for number, rows in enumerate(versions, 1):
        commit(f"0\n{rows}", number)
    load_history()

    def rows(number):
        return {c.subject: c.object for c in repo.as_of(day(number)).claims(predicate="x")}

    assert rows(4) == {"a": 0, "Bee": 2, "Cat": 4}
    assert rows(6) == {"a": 0, "bee": 5, "Cat": 4}
