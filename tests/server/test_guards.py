"""Who gets an answer, and what a request may hold."""

import json
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from quoth import InvalidInput, MissingExtra, extras, usage
from quoth_server.rest import create_app, listening
from story import tell


def routes(client, method):
    paths = client.get("openapi.json").json()["paths"]
    return [path for path, methods in paths.items() if method in methods]


@pytest.mark.parametrize("given", ["Bearer", "Bearer a-token-for-the-test", b"Bearer \xe9"])
def test_a_request_without_the_token_gets_nothing(http, given):
    for method, path in [("get", "claims"), ("get", "openapi.json"), ("options", "log")]:
        response = http.request(method, path, headers={"Authorization": given})
        assert (response.status_code, response.json()["code"]) == (401, "unauthorized")
        assert set(response.json()) == {"code", "message"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example", "Origin": "http://127.0.0.1.rebound.example"},
        {"Origin": "https://foreign.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_page_gets_nothing_even_with_the_token(http, headers):
    for method, path in [("GET", "status"), ("OPTIONS", "record"), ("GET", "http://127.0.0.1/")]:
        response = http.request(method, path, headers=headers)
        assert response.status_code == 403
        assert not [name for name in response.headers if name.startswith("access-control")]


def test_a_page_of_the_server_itself_is_answered(http):
    headers = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    response = http.get("status", headers=headers)
    assert (response.status_code, response.headers["cache-control"]) == (200, "no-store")


@pytest.mark.parametrize("body", [b"{", b'{"id": NaN}', b'{"id": "\\ud800"}', b"[" * 50_000])
def test_a_body_that_is_not_json_is_refused(http, body):
    response = http.post("retract", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json()["code"]) == (400, "invalid_input")


def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(http):
    for content in (b" " * 200_001, iter([b" " * 50_000] * 5)):
        response = http.post("record", content=content)
        assert (response.status_code, response.json()["code"]) == (413, "limit_exceeded")


def test_a_read_only_server_writes_nothing_even_for_a_search(read_only, repo):
    _, v2 = tell(repo)
    for route in set(routes(read_only.client, "post")) - {"/query", "/check"}:
        assert read_only.post(route, 403)["code"] == "read_only"
    assert [hit["id"] for hit in read_only.get("search", text="cert")["result"]["hits"]] == [v2.id]
    usage.flush(repo)
    assert repo.now().commit == 4


def test_a_weak_token_is_refused(repo):
    with pytest.raises(InvalidInput, match="at least 16"):
        create_app(repo, token="secret")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(MissingExtra, match=r"pip install .*-e .*\[server\]"):
        extras.require("server", "The REST API")


def test_a_port_that_is_taken_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InvalidInput, match="port"):
        listening.listen(taken.getsockname()[1])


def test_serve_prints_an_address_whose_token_works_and_stops_cleanly(
    environment, monkeypatch, repo
):
    tell(repo)
    monkeypatch.delenv("QUOTH_TOKEN", raising=False)
    command = [sys.executable, "-m", "quoth_cli", "serve", "--port", "0", "--no-open", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            root, token = json.loads(process.stdout.readline())["url"].split("/#token=")
            assert root.startswith("http://127.0.0.1:")
            client = HTTPConnection(root.removeprefix("http://"), timeout=60)
            headers = {"Authorization": f"Bearer {token}"}
            client.request("GET", "/api/search?text=cert", headers=headers)
            assert len(json.load(client.getresponse())["result"]["hits"]) == 1

            # The body never ends, so only a limit on what has arrived can answer it.
            chunk = b"%x\r\n%s" % (20_000_000, b" " * 10_000_001)
            chunked = headers | {"Transfer-Encoding": "chunked"}
            client.request("POST", "/api/record", chunk, chunked)
            assert client.getresponse().status == 413

            client.close()
            client.request("GET", "/api/feed?follow=true", headers=headers)
            feed = client.getresponse()
            feed.readline()
        finally:
            process.send_signal(signal.SIGTERM)
        # A feed that was cut off at the end of the grace period would raise here.
        feed.read()
        assert process.stderr.read().decode().count("\n") == 1
    assert process.returncode == 0
    assert usage.summary(repo.now()).totals.retrievals == 1
