"""Parts of words, and words in any field, are found whether or not they have been cached."""

import pytest

from quoth import Provenance, Source
from quoth.audit import audit
from quoth.erase import erase
from quoth.graphs import drop_graph
from quoth.search import cache_words, further, search
from story import OPEN, by, say

FOUND = {
    "NullPointerException": {"crash"},
    '"lang.NullPointerException"': {"crash"},
    '"NullPointerException.lang"': set(),
    "pizza.anchovy": {"lunch", "order"},
    "report": {"upload", "plain"},
    "reports": {"upload", "plain"},
    "port": set(),
    "soup|pizza": {"lunch"},
    "pizza": {"lunch"},
    '"cold pizza"': {"lunch"},
    '"pizza cold"': set(),
    "anchovy": {"order"},
    "寿司": {"order"},
    "OutOfMemoryError": {"server.log"},
    "draft": {"uncited"},
    "note": set(),
}


def fill(repo):
    repo.define(OPEN)
    log = Source(name="server.log", text="Died of java.lang.OutOfMemoryError at noon.")
    statements = [
        say("crash", "cell", "java.lang.NullPointerException"),
        say("upload", "cell", "report_final.pdf"),
        say("plain", "cell", "the report"),
        say("lunch", "cell", 1, fields={"note": "Cold pizza again"}),
        say("order", "cell", {"toppings": ["anchovies"]}, fields={"also": [{"dish": "寿司"}]}),
    ]
    repo.record_many(statements, by(log))
    repo.record_many([Source(name="uncited", text="See plan_draft.txt.")], Provenance(run="r"))


def named(results):
    return [hit.claim.subject if hit.claim else hit.source.name for hit in results.hits]


@pytest.fixture
def cached(cypher):
    return lambda: cypher("MATCH (cache:QuothWords {graph: $graph}) RETURN cache.words AS words")


def test_they_are_found_alike_with_and_without_the_cache(repo, cached, monkeypatch):
    def answers():
        return {text: set(named(search(now, text))) for text in FOUND}

    fill(repo)
    now = repo.now()
    assert (answers(), cached()) == (FOUND, [])
    assert named(search(now, "report")) == ["plain", "upload"]
    (before,) = search(now, "pizza tonight").hits

    monkeypatch.setattr(further, "WORTH_CACHING", 0)
    cache_words(repo)
    assert (answers(), len(cached())) == (FOUND, 6)
    assert search(now, "pizza tonight").hits == (before,)
    assert audit(repo.now()).ok and repo.now().commit == now.commit


def test_the_cache_obeys_time_erasure_and_dropping(repo, cached, cypher, monkeypatch):
    monkeypatch.setattr(further, "WORTH_CACHING", 0)
    fill(repo)
    before = repo.now()
    repo.record(say("lunch", "cell", 2, fields={"note": "Soup"}), by("server.log"))
    assert named(search(repo, "pizza", record=False)) == []
    assert named(search(before, "pizza")) == named(search(repo.now(), "soup")) == ["lunch"]
    assert named(search(before, "soup")) == []

    erase(repo, entity="lunch", agent="desk", reason="asked")
    assert len(cached()) == 5 and "pizza" not in str(cached())
    drop_graph(repo, repo.graph)
    assert cypher("MATCH (cache:QuothCache {graph: $graph}) RETURN cache") == []


def test_a_search_that_cannot_read_all_says_so_and_the_command_mends_it(repo, cli, monkeypatch):
    for name, value in {"PAGE": 2, "PAGES": 1, "WORTH_CACHING": 0}.items():
        monkeypatch.setattr(further, name, value)
    fill(repo)
    assert "only in some of this graph" in search(repo.now(), "anchovy").warnings[0]
    assert len(cli("search", "anchovy", "--no-record", "--json").rows) == 1
    results = search(repo.now(), "anchovy")
    assert (named(results), results.warnings) == (["order"], ())
