"""What differs on Windows, each played by a stand-in."""

import json
import locale
import mimetypes
import os
import subprocess
import sys

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from quoth import Unavailable
from quoth.local import Server, launch, process
from quoth.local.home import Home
from quoth.local.jars import Jar
from quoth_server import studio
from story import OPEN, by, say

# It starts a child with the same arguments, and passes no signal on. The child plays Neo4j.
SHIM = """
import pathlib, socket, subprocess, sys, time
if "-version" in sys.argv:
    print('openjdk version "21"', file=sys.stderr)
elif "child" in sys.argv:
    ports = map(int, pathlib.Path("ports").read_text().split())
    listeners = [socket.create_server(("127.0.0.1", port)) for port in ports]
    print("INFO Started.", flush=True)
    time.sleep(60)
elif "--console-mode" in sys.argv:
    subprocess.run([sys.executable, *sys.argv, "child"])
"""


@pytest.fixture
def shim(tmp_path, monkeypatch):
    """Puts the shim in Java's place, with one jar in a cache of the given name."""

    def install(cache):
        java = tmp_path / "jdk" / "bin" / "java"
        java.parent.mkdir(parents=True)
        java.write_text(f"#!{sys.executable}{SHIM}")
        java.chmod(0o755)
        monkeypatch.setenv("JAVA_HOME", str(tmp_path / "jdk"))
        monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / cache))
        monkeypatch.setattr(launch, "fetch", lambda _: [Jar("lib", *"gav", "", 0, "")])
        monkeypatch.setattr(launch, "START_SECONDS", 30)
        return Server(tmp_path / "home")

    yield install
    Server(tmp_path / "home").stop()


def test_a_server_behind_a_java_shim_is_ready_and_stops_whole(shim):
    server = shim("cache")
    address = server.start()
    assert server.status() == address
    assert server.stop()
    assert process.find(Home(server.home)) is None
    assert not process.accepts(int(address.uri.rpartition(":")[2]))


@pytest.mark.skipif(sys.platform == "darwin", reason="Java reads UTF-8 there")
def test_the_class_path_is_written_in_the_code_page_that_java_reads(shim, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    server = shim("Zoë")
    server.start()
    assert b"/Zo\xeb/" in (server.home / "conf" / "classpath.args").read_bytes()


@pytest.mark.skipif(sys.platform == "darwin", reason="Java reads UTF-8 there")
def test_a_folder_that_java_cannot_name_is_refused(shim, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    with pytest.raises(Unavailable, match=r"(?s)李.*cp1252.*QUOTH_CACHE"):
        shim("李").start()


def test_json_and_other_documents_come_through_a_cp1252_pipe_whole(environment, repo):
    repo.define(OPEN)
    claim = repo.record(say("Zoë 李", "likes", "🍕"), by())

    def piped(*arguments):
        command = [sys.executable, "-m", "quoth_cli", *arguments]
        settings = {**os.environ, "PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, env=settings, capture_output=True, check=True).stdout

    row = json.loads(piped("claims", "--json").decode("utf-8"))
    assert (row["subject"], row["object"]) == ("Zoë 李", "🍕")
    assert "Zoë 李" in piped("why", claim.id, "--format", "dot").decode("utf-8")


def test_pages_have_their_types_whatever_the_registry_says(monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css", ".html", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    app = FastAPI()
    studio.mount(app)
    kinds = {
        "/": "text/html; charset=utf-8",
        "/studio/main.js": "text/javascript; charset=utf-8",
        "/studio/css/base.css": "text/css; charset=utf-8",
        "/studio/icon.svg": "image/svg+xml",
    }
    assert {path: TestClient(app).get(path).headers["content-type"] for path in kinds} == kinds
