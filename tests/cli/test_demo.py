"""`quoth demo`."""

import shlex
import subprocess
import sys

from manual import steps
from quoth.browser.guide import find_story
from quoth.graphs import open_graph
from quoth_cli.demo_data import demo_graph, fill
from story import OPEN, by, say


def test_the_demo_tells_its_story_in_under_40_rows_of_a_narrow_terminal(cli, repo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    demo = [sys.executable, "-m", "quoth_cli", "demo", "--graph", repo.graph]
    printed = subprocess.check_output(demo, stderr=subprocess.STDOUT, text=True)
    as_shown = printed.replace(repo.graph, "demo").splitlines()
    assert sum(max(1, -(-len(line) // 80)) for line in as_shown) < 40
    assert as_shown[-2] == "  quoth serve --graph demo"

    (march, then), (today, now) = steps(printed)
    assert then[0] == "cause: expired internal CA cert  owner: payments team"
    assert then[3] == '    "The root cause was an expired internal CA certificate" (page 2)'
    assert now[0] == "cause: expired internal CA cert  owner: checkout team"
    assert ("confidence=0.9" in then[2], "confidence=0.9" in now[2]) == (False, True)
    for command, shown in (march, then), (today, now):
        assert cli(*shlex.split(command)[1:]).stdout.splitlines() == shown[:4]
    assert find_story(repo)[0] == repo.graph


def test_help_leads_with_the_commands_that_a_newcomer_needs(cli):
    _, first, *_ = cli("--help").stdout.split("╰")
    names = [line.split()[1] for line in first.splitlines()[2:]]
    assert names == ["demo", "load", "extract", "query", "context", "supersede", "draft", "serve"]


def test_the_demo_replaces_only_a_graph_that_is_wholly_its_own(repo):
    def run():
        with demo_graph(repo, repo.graph) as made:
            fill(made)
        return made.graph, made.now().commit

    name, commits = run()
    assert name == repo.graph
    assert run() == (name, commits)
    open_graph(repo, name).define(OPEN)
    assert run() == (f"{name}-2", commits)
    assert repo.now().commit == commits + 1
    second = open_graph(repo, f"{name}-2")
    second.draft("mine").record(say("api", "depends-on", "db"), by(schema_version="services/1"))
    assert run() == (f"{name}-3", commits)
