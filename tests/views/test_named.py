"""Named views, and how all views get along with the ledger and with other people's data."""

import pytest
from neo4j import GraphDatabase

import quoth
from manual import follow, python_of
from model_server import serving
from plain_graphs import private, said, stored, unable_to_write
from quoth.archive import export_graph
from quoth.audit import audit
from quoth.erase import erase
from quoth.graphs import drop_graph
from quoth.store import apoc
from quoth.views import create_view, drop_view, filling, list_views, sync_view
from story import OPEN, by, say


@pytest.fixture
def films(repo):
    """A graph whose views are dropped afterwards, since bare labels are for all to see."""
    repo.define(OPEN)
    repo.record_many([say("Alien", "is-a", "Film"), say("Alien", "director", "Scott")], by())
    yield repo
    for view in list_views(repo):
        drop_view(repo, view.name, forget=True)


@pytest.fixture
def beside(films, connection):
    if not apoc.is_managed(quoth.ledger.writer_of(connection).database):
        pytest.skip("needs a server that is set up as quoth's own")
    return films


def links(driver, view):
    return [each[:3] for each in stored(driver, view.label)[1]]


def left(cypher, text):
    """How many nodes of any view hold this text."""
    found = "MATCH (n:QuothPlain) WHERE n.quoth_entity = $entity RETURN count(n) AS nodes"
    return cypher(found, entity=text)[0]["nodes"]


def test_one_view_follows_the_head_and_another_stays_pinned(beside, driver):
    pinned, following = create_view(beside, "then", as_of=2), create_view(beside, "now")
    claim = beside.record(say("Alien", "writer", "O'Bannon"), by())
    assert [(view.name, view.commit) for view in list_views(beside)] == [("now", 2), ("then", 2)]
    assert [sync_view(beside, name).commit for name in ("now", "then")] == [claim.commit, 2]
    assert links(driver, pinned) == [("Alien", "director", "Scott")]
    assert links(driver, following) == [*links(driver, pinned), ("Alien", "writer", "O'Bannon")]
    assert stored(driver, following.label)[0]["Alien"][0] == ["Film"]
    assert said(stored(driver, following.label)) == said(private(driver, beside.now()))


def test_views_leave_the_audit_the_export_and_a_users_nodes_alone(beside, driver, cypher, tmp_path):
    posing = [say("x", "is-a", label) for label in ("Claim", "Entity", "QuothGraph", "Commit")]
    posing += [say("x", "SUPERSEDES", "y", fields={"graph": beside.graph, "ends": "x"})]
    beside.record_many(posing, by())
    export_graph(beside.now(), tmp_path / "before")
    mine = "(:Film {name: 'Alien', owner: $graph})-[:director]->(:Mine {owner: $graph})"
    cypher(f"CREATE {mine}")

    view = create_view(beside, "all")
    private(driver, beside.now())
    labels = ["Quoth_Claim", "Quoth_Commit", "Quoth_Entity", "Quoth_QuothGraph"]
    assert stored(driver, view.label)[0]["x"][0] == labels
    assert ("x", "Quoth_SUPERSEDES", "y") in links(driver, view)
    assert audit(beside.now()).ok
    export_graph(beside.now(), tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()

    beside.record_many([say("Heat", "director", "Mann")], by(), complete=True, max_retract="100%")
    assert links(driver, sync_view(beside, "all")) == [("Heat", "director", "Mann")]
    drop_view(beside, "all")
    assert (
        cypher(f"MATCH path = {mine} FOREACH (n IN nodes(path) | DETACH DELETE n) RETURN 1") != []
    )


def test_an_erasure_drops_every_view_and_lists_the_names_that_stay(beside, driver, cypher, cli):
    secret = f"secret-{beside.graph}"
    beside.record_many([say(secret, "knows", "Scott"), say("Scott", "is-a", secret)], by("leak"))
    before = beside.now()
    create_view(beside, "then", as_of=before.commit)
    private(driver, before)
    assert left(cypher, secret) == 2

    told = cli("erase", "--entity", secret, "--agent", "desk", "--reason", "asked", "--yes").stdout
    assert f"Neo4j keeps {secret} for good" in told
    assert f"Neo4j keeps Quoth_{secret} for good" in told
    assert left(cypher, secret) == 0
    assert "needs a sync" in cli("view", "list").stdout
    assert links(driver, sync_view(beside, "then")) == [("Alien", "director", "Scott")]
    assert private(driver, before)[0].keys() == {"Alien", "Scott"}


def test_an_erasure_during_a_build_leaves_nothing_of_the_text(films, driver, cypher, monkeypatch):
    secret = f"secret-{films.graph}"
    films.record(say(secret, "knows", "Scott"), by())
    write = filling.Filler._write

    def erase_and_write(self, batch):
        monkeypatch.undo()
        erase(films, entity=secret, agent="desk", reason="asked")
        write(self, batch)

    monkeypatch.setattr(filling.Filler, "_write", erase_and_write)
    assert private(driver, films.now())[0].keys() == {"Alien", "Scott"}
    assert left(cypher, secret) == 0


def test_a_view_is_not_served_after_an_erasure_that_missed_it(films, driver, monkeypatch):
    before = films.now()
    private(driver, before)
    # An earlier release knows nothing of views.
    monkeypatch.setattr("quoth.erase.erasure.drop_views", lambda *_, **__: None)
    erase(films, entity="Scott", agent="desk", reason="asked")
    with unable_to_write(), pytest.raises(quoth.NoView):
        private(driver, before)
    assert private(driver, before)[0].keys() == {"Alien"}


def test_dropping_a_graph_drops_its_views_hubs_and_all(beside, driver, cypher, monkeypatch):
    monkeypatch.setattr("quoth.ledger.caches._BATCH", 4)
    beside.record_many([say(beside.graph, "knows", f"e{n}") for n in range(10)], by())
    create_view(beside, "all")
    private(driver, beside.now())
    drop_graph(beside, beside.graph)
    assert left(cypher, beside.graph) == 0
    found = "MATCH (n:QuothMark|QuothNamedView) WHERE n.key STARTS WITH $graph RETURN n"
    assert cypher(found) == []


def test_refusals_say_why_and_leave_nothing(films, server, cli, monkeypatch):
    def refused(*arguments, status=1):
        return cli("view", *arguments, status=status).stderr

    assert "cannot name a view" in refused("create", "a/b")
    assert "has no view" in refused("sync", "none")
    assert "no commit 99" in refused("create", "v", "--as-of", 99)
    assert "System claims" in refused("create", "v", "--kind", "system")
    # The ledger's own login is never sent to an address that was given for a view.
    assert "QUOTH_VIEW_PASSWORD" in refused("create", "v", "--uri", server.uri, status=3)
    monkeypatch.setenv("QUOTH_VIEW_USERNAME", server.username)
    monkeypatch.setenv("QUOTH_VIEW_PASSWORD", server.password)
    assert "needs an empty database" in refused("create", "v", "--uri", server.uri)
    monkeypatch.setattr(apoc, "is_managed", lambda _: False)
    assert "Give it an empty database" in refused("create", "v")
    monkeypatch.setattr(apoc, "is_managed", lambda _: True)
    monkeypatch.setattr(filling, "NAMES", 0)
    assert "never frees" in refused("create", "v")
    assert list_views(films) == []


def test_the_page_prints_what_it_says(beside, new_graph, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QUOTH_GRAPH", new_graph().graph)
    assert follow("views.md#named-views", cli) == 5
    exec(python_of("views.md#named-views"), {})


def retrieved(driver, cypher, expected_in_schema):
    """What neo4j-graphrag's retriever finds. It reads the schema itself, with `apoc.meta.data`."""
    from neo4j_graphrag.llm import OpenAILLM
    from neo4j_graphrag.retrievers import Text2CypherRetriever

    with serving() as model:
        model.answer = lambda prompt: cypher if expected_in_schema in prompt else "RETURN 1"
        llm = OpenAILLM("stand-in", base_url=model.url, api_key="none")
        return Text2CypherRetriever(driver, llm).search(query_text="Who?").items[0].content


@pytest.mark.slow
def test_a_view_in_another_database(films, second_server, cli, monkeypatch):
    other = second_server
    monkeypatch.setenv("QUOTH_VIEW_PASSWORD", other.password)
    films.record(say("Scott", "is-a", "Entity"), by())
    cli("view", "create", "far", "--uri", other.uri)
    with GraphDatabase.driver(other.uri, auth=(other.username, other.password)) as driver:

        def ask(question):
            return [tuple(record) for record in driver.execute_query(question).records]

        directors = "MATCH (f:Film)-[:director]->(d:Entity) RETURN f.name, d.name"
        assert ask(directors) == [("Alien", "Scott")]
        assert "Scott" in retrieved(driver, directors, "(:Film)-[:director]->(:Entity)")
        ask("CREATE (:Film {name: 'Mine'})")

        erasure = erase(films, entity="Scott", agent="desk", reason="asked")
        assert erasure.views == ("far",)
        assert [view.commit for view in list_views(films)] == [None]
        assert cli("view", "sync", "--json").rows[0]["commit"] == erasure.commit
        assert sorted(ask("MATCH (n:!QuothMark) RETURN n.name")) == [("Alien",), ("Mine",)]

        assert "quoth view drop far" in cli("graph", "drop", films.graph, "--yes").stdout
        cli("view", "drop", "far")
        assert ask("MATCH (n) RETURN n.name") == [("Mine",)]
    assert list_views(films) == []
