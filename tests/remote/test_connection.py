"""What a client sends, to whom, and what a server takes from it."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

import quoth
import quoth.graphs
import quoth.search
import quoth.usage
from quoth.api.remote import messages
from quoth.api.remote.dispatch import server_of
from quoth.ledger import writer_of
from story import OPEN, by, say
from team_server import TOKEN

HEADERS = {"Authorization": f"Bearer {TOKEN}", "Quoth-Version": messages.own_version()}


@contextmanager
def answering(*answers):
    """A server that gives these statuses, headers and bodies in turn, and its requests."""
    requests, left = [], list(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            status, headers, body = left.pop(0) if len(left) > 1 else left[0]
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


GREETING = (200, {"Quoth-Version": messages.own_version()}, b'{"result": "team"}\n')


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("http://quoth.invalid", "unencrypted"),
        ("http://localhost.invalid:7480", "unencrypted"),
        ("https://ada:secret@quoth.invalid", "no login"),
        ("https://quoth.invalid/under/a/path", "no path"),
    ],
)
def test_an_unsafe_address_is_refused_before_any_connection(url, said, monkeypatch):
    monkeypatch.delattr(httpx2, "Client")
    with pytest.raises(quoth.InvalidInput, match=said) as refusal:
        quoth.connect(url, token=TOKEN)
    assert "secret" not in str(refusal.value)


def test_a_redirect_is_not_followed():
    with (
        answering(GREETING) as (other, requests),
        answering((307, {"Location": other}, b"")) as (url, _),
        pytest.raises(quoth.Unavailable, match="redirects"),
    ):
        quoth.connect(url, token=TOKEN)
    assert requests == []


def test_a_rate_limit_is_waited_out_beyond_the_timeout():
    with answering(*[(429, {"Retry-After": "0"}, b"")] * 3, GREETING) as (url, requests):
        assert quoth.connect(url, token=TOKEN, timeout=0.01).graph == "team"
    assert len(requests) == 4


def test_a_write_with_no_reply_has_an_unknown_outcome():
    with answering(GREETING, (502, {}, b"")) as (url, _), pytest.raises(quoth.OutcomeUnknown):
        quoth.connect(url, token=TOKEN, timeout=0.1).define(OPEN)


def test_another_version_and_an_unknown_token_are_told_apart(team_url, monkeypatch):
    with pytest.raises(quoth.Unavailable, match="does not know this token"):
        quoth.connect(team_url, token="quoth_mistyped")
    with answering((404, {}, b"")) as (url, _), pytest.raises(quoth.Unavailable, match="too old"):
        quoth.connect(url, token=TOKEN)
    monkeypatch.setattr(messages, "are_compatible", lambda *_: False)
    with pytest.raises(quoth.Unavailable, match="Install the server's version"):
        quoth.connect(team_url, token=TOKEN)


def test_an_upload_that_breaks_writes_nothing_and_a_large_one_is_refused(
    repo, remotely, team_url, monkeypatch
):
    repo.define(OPEN)
    client, sent = remotely(repo), []
    rows = [say(f"s{n}", "is", "x") for n in range(50)]
    transport = server_of(writer_of(client))._transport
    with monkeypatch.context() as changed, pytest.raises(ZeroDivisionError):
        changed.setattr(transport, "send", lambda _, body, **__: sent.extend(body()) or 1 / 0)
        client.record_many(rows, by())

    body, port = b"".join(sent), httpx2.URL(team_url).port
    headers = HEADERS | {"Host": "127.0.0.1", "Idempotency-Key": "1", "Content-Length": len(body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(f"POST /remote/load_rows?graph={repo.graph} HTTP/1.1\r\n".encode())
        connection.sendall(f"{head}\r\n".encode() + body[: body.rindex(b"\n", 0, -1) + 1])
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""
    monkeypatch.setattr(messages, "LARGEST_REQUEST", 1_000)
    with pytest.raises(quoth.LimitExceeded, match="1,000 bytes"):
        client.record_many(rows, by())
    assert repo.now().commit == 1
