"""`quoth demo`."""

import re
import shlex

from quoth.graphs import open_graph
from quoth_cli.demo_data import demo_graph, fill
from story import OPEN


def test_the_demo_tells_the_story_and_its_suggestions_work(cli, repo):
    printed = cli("demo", "--graph", repo.graph).stdout
    causes = repo.now().claims(subject="checkout-api", predicate="caused-by", status=None)
    assert [(c.provenance.schema_version, c.fields, c.status) for c in causes] == [
        ("v1", {}, "superseded"),
        ("v2", {"confidence": 0.9}, "superseded"),
        ("v1", {}, "active"),
    ]
    suggested = re.findall(r"^  quoth ((?:entity|paths|conflicts|log).*)$", printed, re.M)
    assert len(suggested) == 4
    assert all(cli(*shlex.split(line)).stdout for line in suggested)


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
