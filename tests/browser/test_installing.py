import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import quoth
from quoth.browser import Installed, installed
from quoth.ledger import writer_of
from quoth.store import apoc, statements
from story import tell


@pytest.mark.clears_plans
def test_racing_connections_bring_quoths_own_server_up_to_date(
    environment, repo, cypher, driver, guarded, procedures
):
    if not apoc.is_managed(writer_of(repo).database):
        pytest.skip("needs a server that quoth configured")
    tell(repo)
    old = "CALL apoc.custom.installProcedure('quoth.trace() :: (old :: INT)', 'RETURN 1 AS old')"
    for _ in range(20):
        driver.execute_query(old, database_="system")
        driver.execute_query("CALL apoc.trigger.drop('neo4j', 'quoth')", database_="system")
        time.sleep(0.6)
        if installed(repo) == Installed(procedures=False, guard=False):
            break
    else:
        pytest.fail("the server never went out of date")
    cypher("MATCH (store:QuothStore) SET store.plugins = 'a digest'")

    def connect(_):
        with quoth.connect() as opened:
            return installed(opened)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(connect, range(4))) == [Installed(procedures=True, guard=True)] * 4
    assert cypher("CALL custom.quoth.trace('none', $graph)") == []
    triggers = driver.execute_query("CALL apoc.trigger.show('neo4j')", database_="system").records
    assert [trigger["name"] for trigger in triggers].count("quoth") == 1


@pytest.fixture
def turns(connection, environment, monkeypatch, cypher):
    """Connects twice, and says how often the store was locked. Nothing is really installed."""
    if not apoc.is_managed(writer_of(connection).database):
        pytest.skip("needs a server that quoth configured")
    (store,) = cypher("MATCH (store:QuothStore) RETURN store {.plugins}")
    monkeypatch.setattr(apoc, "_until", lambda done, change: True)
    taken, turn = [], apoc._turn
    monkeypatch.setattr(apoc, "_turn", lambda database: taken.append(1) or turn(database))

    def count():
        taken.clear()
        for _ in range(2):
            quoth.connect().close()
        return len(taken)

    yield count
    cypher("MATCH (store:QuothStore) SET store += $store", **store)


def test_a_missing_plugin_is_noted_once_and_noticed_when_it_comes(turns, cypher, monkeypatch):
    cypher("MATCH (store:QuothStore) SET store.plugins = 'an older release'")
    with monkeypatch.context() as patch:
        patch.setattr(apoc, "_FOR_PROCEDURES", {"apoc.absent"})
        assert turns() == 1
    assert turns() == 1


def test_an_ordinary_connect_sends_one_statement(environment, monkeypatch):
    quoth.connect().close()
    sent, text = [], statements.sent
    monkeypatch.setattr(statements, "sent", lambda name: sent.append(name) or text(name))
    quoth.connect().close()
    assert sent == ["store/version"]


def test_a_server_without_apoc_says_what_is_missing_and_offers_plain_queries(
    cli, cypher, world, ask
):
    if cypher("SHOW PROCEDURES YIELD name WHERE name STARTS WITH 'apoc.' RETURN name"):
        pytest.skip("needs a server without APOC: see scripts/plain_neo4j.py")
    assert "APOC Extended" in cli("db", "procedures", status=1).stderr
    assert "`quoth audit` finds" in cli("db", "guard", "on", status=1).stderr
    assert cli("db", "guard", "--json").rows == [{"guard": False}]

    offered = cli("browser", world.v1.id, "--queries", "--json", "--graph", world.repo.graph)
    assert "lacks quoth's stored procedures" in offered.stderr
    (history,) = [row["cypher"] for row in offered.rows if row["name"] == "history"]
    assert [row["status"] for row in ask(history)] == ["superseded", "superseded", "active"]
