from pathlib import Path

import yaml

from quoth.local.distribution import EMBEDDED
from quoth.local.jars import read_pins

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
SERVICE = COMPOSE["services"]["neo4j"]


def test_compose_and_the_embedded_server_run_the_same_neo4j():
    (pinned,) = [jar.version for jar in read_pins(EMBEDDED.pins) if jar.artifact == "neo4j"]
    assert SERVICE["image"] == f"neo4j:{pinned}-community"
    assert EMBEDDED.version == pinned


def test_compose_and_the_embedded_server_have_the_same_settings():
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in SERVICE["environment"].items()
        if not name.isupper() and "${" not in value
    }
    assert settings == {**EMBEDDED.settings, **EMBEDDED.apoc_settings}


def test_compose_listens_on_loopback_and_has_no_default_password():
    assert [port.partition(":")[0] for port in SERVICE["ports"]] == ["127.0.0.1"] * 2
    assert SERVICE["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
