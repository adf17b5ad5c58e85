"""`quoth load`, and the pipeline behind it."""

import os
import pty
import re
import shlex
import subprocess
import sys

import pyarrow.parquet
import pytest

from manual import DOCS, follow
from quoth import InvalidInput
from quoth_loaders import formats, load

CLAIMS = [{"subject": "a", "predicate": "p", "object": name} for name in "bc"]


def test_the_report_tells_the_counts_and_the_inferred_schema(cli, write):
    said = cli("load", write("c.jsonl", CLAIMS)).stdout
    assert "c.jsonl: 2 created." in said
    assert "Schema inferred/claims was inferred" in said


def test_json_gives_one_report_a_file(cli, write, repo):
    paths = write("a.jsonl", CLAIMS), write("b.jsonl", [*CLAIMS, {}])
    first, second = cli("load", *paths, "--json", "--skip-bad", "--run", "r1").rows
    expected = {"file": "b.jsonl", "run": "r1", "read": 3, "created": 2, "rejected": 1}
    assert {name: second[name] for name in expected} == expected
    assert first["commit"] < second["first_commit"] <= second["commit"] == repo.now().commit


def test_bad_rows_are_listed_by_line_and_nothing_is_written(cli, write, repo):
    said = cli("load", write("c.jsonl", [*CLAIMS, *[{"subject": "x"}] * 30]), status=1).stderr
    assert re.findall(r"c\.jsonl:(\d+): The claim has no predicate", said) == [
        str(line) for line in range(3, 33)
    ]
    assert "Nothing was written" in said
    assert repo.now().commit == 0


def test_a_dry_run_shows_the_changes_as_text_and_writes_nothing(cli, write, repo):
    path = write("c.jsonl", [CLAIMS[0] | {"object": "[red]\x1b[2J"}])
    assert r"+  a  p  [red]\x1b[2J" in cli("load", path, "--dry-run").stdout
    assert repo.now().commit == 0


def test_standard_input_is_read_and_a_table_on_it_needs_a_name(cli, repo):
    cli("load", "-", input="subject,predicate,object\na,p,b\n")
    assert "--source" in cli("load", "-", "--key", "k", input="k,x\nm,1\n", status=1).stderr
    cli("load", "-", "--key", "k", "--source", "feed", input='[{"k": "m", "x": 1}]')
    assert [(c.object, c.provenance.source) for c in repo.now().claims()] == [
        ("b", "stdin"),
        ("m", "feed"),
        (1, "feed"),
    ]


def test_a_load_dated_in_the_past_is_not_repeated(cli, write):
    path = write("t.csv", "k,x\na,1\n")
    reports = [cli("load", path, "--key", "k", "--at", "2020-05-01", "--json").rows for _ in "12"]
    assert [(row["created"], row["skipped"]) for [row] in reports] == [(2, False), (0, True)]


def test_a_complete_load_of_nothing_retracts_its_source(repo, write):
    load(repo, write("c.jsonl", CLAIMS), source="PM-1")
    [loaded] = load(repo, write("c.jsonl", ""), source="PM-1", complete=True)
    assert loaded.retracted == 2


def test_a_folder_is_loaded_file_by_file_and_what_is_left_is_named(repo, write, tmp_path):
    write("in/b/c.jsonl", CLAIMS)
    write("in/.hidden/c.jsonl", CLAIMS)
    write("in/a.png", b"\x89PNG")
    reports = load(repo, tmp_path / "in")
    assert [(r.file, r.format, r.created) for r in reports] == [
        ("a.png", None, 0),
        ("b/c.jsonl", "claims", 2),
    ]


def test_a_mistyped_path_is_noticed_before_any_file_is_loaded(repo, write, tmp_path):
    with pytest.raises(InvalidInput, match=r"Cannot read .*typo\.csv"):
        load(repo, [write("c.jsonl", CLAIMS), tmp_path / "typo.csv"])
    assert repo.now().commit == 0


def test_a_blank_flag_is_not_taken_for_no_flag(cli, write):
    assert (
        "--source is blank"
        in cli("load", write("c.jsonl", CLAIMS), "--source", "", status=1).stderr
    )


def test_another_package_can_add_a_format(repo, write, tmp_path, monkeypatch, request):
    """It runs the example in the manual."""
    code = re.findall(r"```python\n(.*?)```", (DOCS / "loading.md").read_text(), re.DOTALL)[-1]
    write("site/arrows.py", code)
    write("site/arrows-1.dist-info/METADATA", "Name: arrows\nVersion: 1\n")
    write("site/arrows-1.dist-info/entry_points.txt", "[quoth.formats]\narrows = arrows:Arrows\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    formats._entries.cache_clear()
    request.addfinalizer(formats._entries.cache_clear)
    [loaded] = load(repo, write("deps.arrows", "api -> db\n"))
    [claim] = repo.now().claims()
    assert (loaded.format, claim.subject, claim.object) == ("arrows", "api", "db")


def test_a_terminal_gets_a_progress_bar(environment, write):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "quoth_cli", "load", write("c.jsonl", CLAIMS)]
    settings = os.environ | {"TERM": "xterm"}
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=settings, check=True
    )
    assert b"Writing c.jsonl" in os.read(screen, 1 << 16)
    assert done.stdout.startswith(b"c.jsonl: 2 created.")
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    "page", ["loading.md#..markdown", "formats/claims.md", "formats/tables.md"]
)
def test_the_manuals_commands_print_what_it_says(page, cli, git, new_graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = new_graph().graph

    def in_own_graphs(*arguments, status):
        line = shlex.join(arguments).replace("--graph history", f"--graph {other}")
        return cli(*shlex.split(line), status=status)

    assert follow(page, in_own_graphs, git) >= 3


def test_the_manual_names_every_flag(cli):
    manual = "".join(path.read_text() for path in [DOCS / "loading.md", *DOCS.glob("formats/*.md")])
    flags = set(re.findall(r"--[a-z-]+", cli("load", "--help").stdout)) - {"--help"}
    assert {flag for flag in flags if flag not in manual} == set()


def test_a_list_that_was_loaded_for_one_source_is_new_to_another(cli, write, repo):
    path = write("c.jsonl", CLAIMS)
    for source in ("first", "second"):
        cli("load", path, "--source", source, "--at", "2024-01-01")
    assert [len(list(repo.now().claims(source=s))) for s in ("first", "second")] == [2, 2]
    assert cli("load", path, "--source", "first", "--at", "2024-01-01", "--json").rows[0]["skipped"]


def test_a_file_with_its_own_runs_leads_to_the_runs_to_revert(cli, write):
    path = write("c.jsonl", [{**claim, "source": "doc", "run": "theirs"} for claim in CLAIMS])
    [loaded] = cli("load", path, "--schema", "v1", "--run", "unused", "--json").rows
    assert "Nothing fell to run unused" in loaded["warnings"][0]
    assert "quoth revert --run theirs" in cli("revert", "--run", loaded["run"]).stderr


def test_a_name_that_is_not_a_claims_leads_to_the_right_command(cli, write):
    cli("load", write("c.jsonl", CLAIMS), "--run", "r1")
    assert "quoth entity a --history" in cli("history", "a", status=1).stderr
    assert "quoth revert --run r1" in cli("revert", "r1", status=1).stderr
    assert "--run" in cli("diff", "r1", "r2", status=1).stderr


def test_a_schema_may_use_aliases_but_not_to_grow_without_bound(cli, write, repo):
    shared = "version: v1\npredicates:\n  p0: &one {cardinality: one}\n"
    cli("schema", "add", write("s.yaml", shared + "".join(f"  p{n}: *one\n" for n in range(1, 99))))
    assert repo.now().schemas()[0].predicates["p98"].cardinality == "one"
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert (
        "aliases" in cli("schema", "add", write("b.yaml", f"a0: &a0 x\n{levels}"), status=1).stderr
    )
    assert "itself" in cli("schema", "add", write("r.yaml", "a: &a [*a]"), status=1).stderr


def test_a_dry_run_spells_out_what_it_would_retract(cli, write):
    cli("load", write("t.csv", "k,colour\na,red\nb,blue\n"), "--key", "k")
    said = cli("load", write("t.csv", "k,colour\na,red\n"), "--key", "k", "--dry-run").stdout
    assert "-  b  colour  blue  (ends " in said


def test_the_command_imports_pyarrow_only_for_a_file_that_needs_it(repo, environment, tmp_path):
    def imported(*arguments):
        command = [sys.executable, "-v", "-m", "quoth_cli", *arguments]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return set(re.findall(r"^import '(pandas|pyarrow)' ", said, re.MULTILINE))

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(CLAIMS), tmp_path / "c.parquet")
    assert "pyarrow" in imported("load", tmp_path / "c.parquet")
    assert imported("claims") == set()
    assert [claim.object for claim in repo.now().claims()] == ["b", "c"]
