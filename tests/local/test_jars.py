"""Downloads, from a Maven repository on loopback that can be told to misbehave."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from quoth.local.distribution import EMBEDDED
from quoth.local.jars import fetch
from quoth.model.errors import Unavailable

CONTENT = b"jar!" * 10_000


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/org/example/thing/1.0/thing-1.0-linux.jar":
            self.send_error(404)
            return
        self.server.downloads += 1
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.faults.pop() if self.server.faults else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.downloads, server.faults = 0, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(
            "QUOTH_MAVEN_MIRROR", f"http://me:secret@127.0.0.1:{server.server_port}/"
        )
        monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "the cache"))
        yield server
        server.shutdown()


@pytest.fixture
def distribution(tmp_path):
    pins = tmp_path / "test.pins"
    digest = hashlib.sha256(CONTENT).hexdigest()
    pins.write_text(f"lib org.example:thing:1.0:linux {len(CONTENT)} {digest}\n")
    return EMBEDDED._replace(pins=pins)


def test_a_jar_is_fetched_once_however_many_ask(mirror, distribution, capsys):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(fetch, [distribution] * 4))
    assert [jar.path.read_bytes() for (jar,) in results] == [CONTENT] * 4
    assert mirror.downloads == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("Fetching Neo4j")) == ("", 1)


def test_a_download_that_breaks_off_is_tried_again(mirror, distribution):
    mirror.faults = [CONTENT[:20_000]]
    assert fetch(distribution)[0].path.read_bytes() == CONTENT
    assert mirror.downloads == 2


def test_a_jar_damaged_in_the_cache_is_replaced(mirror, distribution):
    fetch(distribution)[0].path.write_bytes(CONTENT[::-1])
    assert fetch(distribution)[0].path.read_bytes() == CONTENT


def test_a_jar_that_differs_from_its_pin_is_refused_and_not_kept(mirror, distribution, tmp_path):
    mirror.faults = [CONTENT[::-1]] * 10
    with pytest.raises(Unavailable, match=r"thing-1\.0-linux\.jar.*SHA-256") as refusal:
        fetch(distribution)
    assert not list(tmp_path.rglob("*.jar"))
    assert "secret" not in str(refusal.value)


def test_a_mirror_that_is_down_gets_a_clear_error(mirror, distribution):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(Unavailable, match=r"(?s)refused.*QUOTH_MAVEN_MIRROR"):
        fetch(distribution)
