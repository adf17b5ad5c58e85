"""Every saved query, and every query in the guide, runs."""

import html
import re

import pytest
from neo4j.exceptions import Neo4jError

from quoth.browser import Installed, installed, saved_queries
from quoth.browser.guide import guide
from quoth.store import statements
from story import OPEN, by, say


def runnable(page):
    return [html.unescape(text) for text in re.findall(r"<pre[^>]*>(.*?)</pre>", page, re.DOTALL)]


def drawn(rows):
    return [
        (row[0]["id"], row.get("status"), {link.element_id for p in row["paths"] for link in p})
        for row in rows
    ]


def test_every_saved_query_finds_something_and_its_plain_form_finds_the_same(world, ask):
    now = world.repo.now()
    plain = saved_queries(now, world.v2.id, plain=True)
    calls = saved_queries(now, world.v2.id, plain=not installed(world.repo).procedures)
    assert len(plain) == len(statements.names("browser/queries"))
    for spelled, called in zip(plain, calls, strict=True):
        assert "apoc." not in spelled.cypher and "custom." not in spelled.cypher
        rows = ask(spelled.cypher)
        assert rows, spelled.title
        if spelled != called:
            assert drawn(ask(called.cypher)) == drawn(rows), spelled.title


def test_every_query_in_the_guide_runs_and_its_edit_is_refused(world, ask, procedures, guarded):
    queries = runnable(guide(world.repo, installed(world.repo)))
    (edit,) = [query for query in queries if "SET c.confidence = 0.9" in query]
    assert len(queries) == 7
    assert all(ask(query) for query in queries if query != edit)
    with pytest.raises(Neo4jError, match="quoth supersede"):
        ask(edit)


def test_the_guide_offers_no_edit_that_would_succeed(world):
    queries = runnable(guide(world.repo, Installed(procedures=False, guard=False)))
    assert len(queries) == 6
    assert not any("SET " in query or "custom." in query for query in queries)


def test_an_empty_graph_gets_only_queries_that_need_no_example(repo):
    assert [query.name for query in saved_queries(repo.now())] == ["graphs"]


def test_names_stay_text_in_a_saved_query(repo, ask):
    name = "a\"b'c \\u0022 \\ $graph //\n 名 😀"
    repo.define(OPEN)
    claim = repo.record(say(name, "is", "odd"), by())
    queries = saved_queries(repo.now(), plain=not installed(repo).procedures)
    (entity,) = [query.cypher for query in queries if query.name == "entity"]
    assert [row["claim"]["id"] for row in ask(entity)] == [claim.id]


def test_the_command_pins_its_queries_to_a_commit(world, cli, ask):
    flags = ("--graph", world.repo.graph, "--as-of", world.v1.commit)
    rows = cli("browser", world.v1.id[:8], "--queries", "--json", *flags).rows
    (history,) = [row["cypher"] for row in rows if row["name"] == "history"]
    assert [row["status"] for row in ask(history)] == ["active"]
