import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from quoth.local.distribution import EMBEDDED
from quoth.local.jars import read_pins

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
DOCKERFILE = (Path(__file__).parents[2] / "Dockerfile").read_text()
SERVICE = COMPOSE["services"]["neo4j"]


def test_compose_and_the_embedded_server_run_the_same_neo4j():
    (pinned,) = [jar.version for jar in read_pins(EMBEDDED.pins) if jar.artifact == "neo4j"]
    assert f"FROM neo4j:{pinned}-community AS {SERVICE['build']['target']}\n" in DOCKERFILE
    assert EMBEDDED.version == pinned


def test_compose_and_the_embedded_server_have_the_same_settings():
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in SERVICE["environment"].items()
        if not name.isupper() and "${" not in value
    }
    assert settings == {**EMBEDDED.settings, **EMBEDDED.apoc_settings}


def test_the_image_gets_the_plugins_of_the_embedded_server(tmp_path):
    assert "RUN python -m quoth.local.plugins /plugins\n" in DOCKERFILE
    assert "NEO4J_PLUGINS" not in SERVICE["environment"]
    subprocess.run([sys.executable, "-m", "quoth.local.plugins", tmp_path / "plugins"], check=True)
    copied = {hashlib.sha256(jar.read_bytes()).hexdigest() for jar in tmp_path.glob("plugins/*")}
    assert copied == {jar.sha256 for jar in read_pins(EMBEDDED.pins) if jar.folder == "plugins"}


@pytest.mark.parametrize(
    ("listing", "status", "said"),
    [
        ("echo 'The password is wrong.' >&2; exit 3", 3, "The password is wrong.\nIf NEO4J_PASS"),
        ("""echo '{"status": "active"}'""", 0, "serve --host"),
    ],
)
def test_the_service_waits_only_for_a_token(listing, status, said, tmp_path):
    stand_in = tmp_path / "quoth"
    stand_in.write_text(f'#!/bin/sh\nif [ "$1" = token ]; then {listing}; else echo "$@" >&2; fi')
    stand_in.chmod(0o700)
    command = [part.replace("$$", "$") for part in COMPOSE["services"]["quoth"]["command"]]
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
    done = subprocess.run(command, env=path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith(said)


def test_compose_listens_on_loopback_and_has_no_default_password():
    assert [port.partition(":")[0] for port in SERVICE["ports"]] == ["127.0.0.1"] * 2
    assert SERVICE["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
