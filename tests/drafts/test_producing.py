"""Extractions and loads into a draft are planned against the graph plus the draft."""

import os
import re
import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random

import pytest

import quoth
from quoth import Correction, Provenance, Schema, Statement
from quoth.drafts import NotApprovable
from quoth_loaders import documents
from story import triples

SEEDS = range(int(os.environ.get("QUOTH_TEST_SEEDS", "1")))
V1 = Schema(version="v1", predicates={"needs": {}})
COUNTS = {"sources", "up_to_date", "gone", "moved", "calls", "created", "superseded", "retracted"}

KILLED = """
import os, signal, time
import quoth

def read(text, schema):
    name, _, object = text.split()
    with open("calls", "a") as calls:
        calls.write(name)
    if name == "c" and os.environ.get("DIE"):
        with quoth.connect() as repo:
            while not any(draft.created for draft in repo.list_drafts()):
                time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGKILL)
    return [quoth.Statement(subject=name, predicate="needs", object=object, quote=text)]
"""


@pytest.fixture(autouse=True)
def _own_folder(server, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    repo.define(V1)


def read(text, schema):
    for found in re.finditer(r"(\w+) needs (\w+)\.", text):
        yield Statement(subject=found[1], predicate="needs", object=found[2], quote=found[0])


def reads_little(text, schema):
    return list(read(text, schema))[:1]


def write(**texts):
    for name, text in texts.items():
        Path("docs", f"{name}.md").write_text(text)


def extract(repo, *, stored=False, **how):
    how = {"schema_version": "v1", "function": read, **how}
    return repo.extract(None if stored else documents("docs"), **how)


def seen(now, subjects):
    """The beliefs with their sources' paths, and the context of a question about each subject."""
    claims = (now.get(id) for belief in now.beliefs() for id in belief.claims)
    found = [sorted((c.subject, c.object, c.provenance.source, c.quote) for c in claims)]
    for subject in subjects:
        context = now.context(f"What does {subject} need?", budget=20_000)
        cited = {
            each.number: (each.source, each.quote, each.corrected) for each in context.citations
        }
        facts = [(it.subject, it.object, *map(cited.get, it.citations)) for it in context.facts]
        passages = [(each.source, each.text, each.corrections) for each in context.passages]
        found += [sorted(facts), sorted(passages)]
    return found


class Folder:
    def __init__(self, random):
        self.random, self.numbers, self.earlier = random, count(), {}

    def some(self):
        return self.random.choice(sorted(Path("docs").iterdir()))

    def add(self):
        n = next(self.numbers)
        said = [f"s{n} needs w{next(self.numbers)}." for _ in range(2)]
        write(**{f"f{n}": "\n".join([*said, *(f"Line {i} about s{n}." for i in range(6))])})

    def edit(self):
        path = self.some()
        self.earlier[path] = text = path.read_text()
        path.write_text(re.sub(r"w\d+", f"w{next(self.numbers)}", text, count=1))

    def change_back(self):
        for path, text in self.earlier.items():
            if path.exists():
                path.write_text(text)

    def rename(self):
        self.some().rename(f"docs/f{next(self.numbers)}.md")

    def delete(self):
        self.some().unlink()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_folder_in_a_draft_is_read_and_gives_context_as_if_read_directly(repo, new_graph, seed):
    direct, draft, folder = new_graph(), repo.draft("next"), Folder(Random(seed))
    direct.define(V1)

    def both(one, **how):
        reports = [extract(each, **how).model_dump(include=COUNTS) for each in (one, direct)]
        assert reports[0] == reports[1]

    for step in ("add", "add", "add", "add", "rename"):
        getattr(folder, step)()
        both(repo) if step == "rename" else None
    subjects = ["s0", "s12"]
    before = seen(repo.now(), subjects)
    for steps in (["add", "edit", "edit", "rename"], ["change_back", "delete", "rename", "edit"]):
        for step in steps:
            getattr(folder, step)()
        both(draft)
        place = folder.random.randrange(6)
        for each in (draft, direct):
            old = list(each.now().beliefs())[place].claims[0]
            each.supersede(old, Correction(object=f"mended{place}"), Provenance(run="desk"))
        assert seen(draft.now(), subjects) == (expected := seen(direct.now(), subjects))
    assert extract(draft).run is None
    both(draft, stored=True, again=True)
    assert seen(repo.now(), subjects) == before
    repo.approve_draft("next")
    assert seen(repo.now(), subjects) == expected and extract(repo).run is None


def test_a_killed_extraction_into_a_draft_resumes(repo, cli, monkeypatch):
    write(**{name: f"{name} needs x" for name in "abcd"})
    Path("killed.py").write_text(KILLED)
    command = ["extract", "docs", "--schema=v1", "--with=killed:read", "--parallel=1", "--draft=n"]
    head = repo.now().commit
    died = subprocess.run(
        [sys.executable, "-m", "quoth_cli", *command], env=os.environ | {"DIE": "1"}, check=False
    )
    assert died.returncode == -9 and (kept := repo.get_draft("n").created)

    monkeypatch.setattr(sys, "path", [*sys.path])
    assert cli(*command, "--json").rows[0]["up_to_date"] == kept
    assert Path("calls").read_text() == "abccd" and repo.now().commit == head
    repo.approve_draft("n")
    assert triples(repo.now()) == [(name, "needs", "x") for name in "abcd"]
    runs = [run.status for run in repo.now().list_runs() if run.name == "extract"]
    assert sorted(runs) == ["completed", "interrupted"]


@pytest.mark.parametrize("through", ["database", "server"])
def test_running_it_again_reads_only_what_the_graph_has_changed_under(repo, remotely, through):
    draft = (remotely(repo) if through == "server" else repo).draft("next")
    write(a="a needs x.", b="b needs x.", c="c needs x.", d="d needs x.")
    extract(repo)
    write(a="a needs y.", b="b needs y.", c="c needs y.")
    Path("docs/d.md").unlink()
    assert (extract(draft).calls, extract(draft).calls) == (3, 0)
    for subject in "ad":
        repo.retract(next(repo.now().claims(subject=subject)).id, Provenance(run="desk"))
    repo.extract([quoth.Source(name="b.md", text="b needs z.")], schema_version="v1", function=read)
    with pytest.raises(NotApprovable):
        repo.approve_draft("next")

    again = extract(draft)

    due = [(each.source, *each.reasons) for each in again.due]
    assert due == [("d.md", "gone"), ("a.md", "stale"), ("b.md", "stale")]
    assert extract(draft).run is None
    repo.approve_draft("next")
    assert triples(repo.now()) == [(name, "needs", "y") for name in "abc"]
    assert extract(repo).run is None


def test_a_refusal_to_lose_much_suggests_a_draft_which_only_warns(repo):
    write(a=" ".join(f"a needs w{n}." for n in range(6)), b="b", c="c", d="d")
    extract(repo)
    (failure,) = extract(repo, function=reads_little).failures
    assert "--draft NAME" in failure.message
    for name in "bcd":
        Path(f"docs/{name}.md").unlink()
    with pytest.raises(quoth.LimitExceeded, match="--draft NAME"):
        extract(repo)

    report = extract(repo.draft("next"), function=reads_little)

    assert (report.failed, report.gone, report.retracted) == (0, 3, 5)
    assert "3 of the 4 documents" in report.warnings[0] and "1 in place of 6" in report.warnings[1]
    with pytest.raises(quoth.InvalidInput, match="Leave out --at"):
        extract(repo.draft("next"), function=reads_little, at=repo.now().moment)
    repo.reject_draft("next")
    due = extract(repo.draft("next"), function=reads_little, dry_run=True)
    assert (due.sources, due.gone) == (1, 3)


def test_a_table_that_only_the_draft_has_is_remembered_like_any_other(repo):
    draft, staff, rooms = repo.draft("next"), Path("staff.csv"), Path("rooms.csv")
    staff.write_text("id,Age\n1,30\n2,40\n")
    rooms.write_text("id,seats\n1,4\n")
    draft.load(staff, key="id")
    with pytest.raises(quoth.InvalidInput, match=r"staff\.csv"):
        draft.load(rooms, key="id")
    draft.load(rooms, key="id", type="Room")
    rooms.write_text("id,Seats\n1,5\n")
    (report,) = draft.load(rooms, key="id")
    assert (report.created, report.superseded, report.retracted) == (0, 1, 0)
    (other := Path("docs/staff.csv")).write_text("id,Age\n1,31\n2,41\n")
    with pytest.raises(quoth.InvalidInput, match="same name but other content"):
        draft.load(other, key="id")
