"""A pipeline and a reviewer work through nginx with TLS, over connections that keep breaking."""

import os
import random
import secrets
import select
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
import trustme

import quoth
from quoth import tokens
from quoth_server.rest import create_app
from story import OPEN, by, say
from team_server import serving

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate server.pem; ssl_certificate_key server.pem;
    location / {{ proxy_pass {upstream}; proxy_http_version 1.1; }}
  }}
}}
"""
READER = """
from story import say

def read(text, schema):
    subject, predicate, object = text.split()
    yield say(subject, predicate, object, quote=text)
"""


@pytest.fixture(scope="module")
def proxy(new_graph, tmp_path_factory):
    """The port of nginx, and the file of the authority that signed its certificate."""
    nginx = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    if not (nginx or os.environ.get("CI")):
        pytest.skip("needs nginx")
    folder, authority = tmp_path_factory.mktemp("nginx"), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        folder / "server.pem"
    )
    authority.cert_pem.write_to_path(folder / "authority.pem")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    app = create_app(new_graph(), token=None, proxy=f"https://127.0.0.1:{port}")
    with serving(app) as upstream:
        (folder / "nginx.conf").write_text(NGINX.format(port=port, upstream=upstream))
        with subprocess.Popen([nginx, "-p", folder, "-e", "stderr", "-c", "nginx.conf"]) as process:
            try:
                while not (folder / "nginx.pid").exists():
                    with pytest.raises(subprocess.TimeoutExpired):
                        process.wait(0.02)
                yield port, folder / "authority.pem"
            finally:
                process.terminate()


@contextmanager
def breaking(port, seed):
    """The address of a relay that breaks connections at random bytes, and a list of its cuts."""
    chance, cuts = random.Random(seed), []

    def relay(client):
        with client, socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
            while True:
                (ready, *_), _, _ = select.select([client, server], [], [])
                if not (data := ready.recv(65_536)):
                    return None
                other = server if ready is client else client
                if chance.random() < 0.1:
                    cuts.append("request" if ready is client else "reply")
                    return other.sendall(data[: chance.randrange(len(data))])
                other.sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=relay, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield f"https://127.0.0.1:{listener.getsockname()[1]}", cuts
        finally:
            listener.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def token(repo, proxy, monkeypatch):
    """Makes a token with a role, for a client that trusts the proxy's authority."""
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy[1]))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    repo.define(OPEN)
    with ExitStack() as stack:

        def make(role):
            made = tokens.create_token(repo, f"{role}-{secrets.token_hex(4)}", role=role)
            stack.callback(tokens.revoke_token, repo, made.name)
            return made

        yield make


def test_a_pipeline_extracts_into_a_draft_that_only_a_reviewer_can_land(
    repo, proxy, token, cli, as_a_client, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    Path("three_words.py").write_text(READER)
    Path("docs").mkdir()
    for name in ("api", "db", "cache"):
        Path(f"docs/{name}.txt").write_text(f"web calls {name}")
    pipeline, reviewer, before = token("draft"), token("review"), repo.now().commit
    extract = ("extract", "docs", "--schema", "open", "--with", "three_words:read")

    with breaking(proxy[0], seed=1) as (url, _):
        with as_a_client(pipeline.token, url):
            assert "only into a draft" in cli(*extract, status=1).stderr
            cli(*extract, "--draft", "nightly", "--agent", reviewer.name)
            assert "role review" in cli("draft", "approve", "nightly", status=1).stderr
        assert repo.now().commit == before
        with as_a_client(reviewer.token, url):
            (draft,) = cli("draft", "list", "--json").rows
            assert draft["created"] == 3
            cli("draft", "approve", "nightly", "--revision", draft["revision"])

    now = repo.now()
    assert sorted((it.object, it.provenance.agent) for it in now.claims()) == [
        (name, pipeline.name) for name in ("api", "cache", "db")
    ]
    (approval,) = now.claims(kind="system", subject="nightly", predicate="approved")
    assert approval.provenance.agent == reviewer.name
    assert now.get_run(next(now.claims()).provenance.run).agent == pipeline.name
    assert now.audit().ok


def test_nothing_is_lost_or_doubled_wherever_the_connection_breaks(repo, proxy, token):
    with (
        breaking(proxy[0], seed=2) as (url, cuts),
        quoth.connect(url, token=token("write").token) as client,
    ):
        feed, updates = client.feed(), []
        with client.run("counting") as run:
            claim = client.record(say("count", "is", "0"), by(run="counting"))
            for number in range(1, 16):
                claim = client.supersede(claim.id, say("count", "is", str(number)), by())
                run.consulted(claim)
                rows = (say(f"row {number}.{n}", "is", "there") for n in range(20))
                assert client.record_many(rows, by()).created == 20
                updates += feed
        updates += feed

    now = repo.now()
    assert {"request", "reply"} <= set(cuts)
    assert [it.object for it in now.history(claim.id)] == [str(number) for number in range(16)]
    assert len(list(now.claims(object="there", status=None))) == 300
    assert len(list(now.claims(kind="system", predicate="consulted"))) == 15
    assert [update.commit for update in updates] == list(range(1, now.commit + 1))
    assert now.audit().ok


def test_the_certificate_is_checked_and_the_proxys_limit_is_named(proxy, token, monkeypatch):
    url, secret = f"https://127.0.0.1:{proxy[0]}", token("write").token
    with (
        quoth.connect(url, token=secret) as client,
        pytest.raises(quoth.LimitExceeded, match="client_max_body_size"),
    ):
        client.record_many((say(f"s{n}", "is", "x" * 1_000) for n in range(3_000)), by())
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(quoth.Unavailable, match=r"certificate .* is not trusted"):
        quoth.connect(url, token=secret)
