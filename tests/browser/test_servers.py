"""Reaching a server that the user names."""

import logging
import re
import socket

import pytest

import quoth
from story import tell


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def complaint(cli):
    (line,) = cli("db", "guard", status=3).stderr.splitlines()
    return line


def test_a_wrong_password_gets_one_line(cli, monkeypatch, server):
    # Neo4j locks a user out after a few failures, so this is not the suite's own.
    monkeypatch.setenv("NEO4J_USERNAME", "nobody")
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    assert complaint(cli) == (
        f"Error: Neo4j at {server.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
    )


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_wrong_address_gets_one_line(cli, monkeypatch, closed_port, scheme):
    monkeypatch.setenv("NEO4J_URI", uri := f"{scheme}://127.0.0.1:{closed_port}")
    assert complaint(cli).startswith(f"Error: No Neo4j answers at {uri}.")


def test_a_web_address_gets_one_line(cli, monkeypatch, closed_port):
    monkeypatch.setenv("NEO4J_URI", f"http://127.0.0.1:{closed_port}")
    assert "such as bolt://localhost:7687" in complaint(cli)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_missing_database_gets_one_line(cli, monkeypatch, server, scheme):
    monkeypatch.setenv("NEO4J_URI", re.sub(r"^(bolt|neo4j)", scheme, server.uri))
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "has no such database. Check NEO4J_DATABASE." in complaint(cli)


def test_through_a_routing_address_reads_go_to_readers_and_writes_to_the_writer(
    server, repo, caplog
):
    def routed(action):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, logger="neo4j.pool"):
            action()
        return set(re.findall(r"acquire routing connection, access_mode='(\w+)'", caplog.text))

    uri, auth = re.sub("^bolt", "neo4j", server.uri), (server.username, server.password)
    with quoth.connect(uri, auth=auth, graph=repo.graph) as routing:
        assert "WRITE" in routed(lambda: tell(routing))
        claims = []

        def read():
            (claim,) = routing.now().claims(subject="checkout-api")
            claims.extend(routing.as_of(claim.commit).history(claim.id))

        assert routed(read) == {"READ"}
    assert [claim.status for claim in claims] == ["superseded", "active"]
