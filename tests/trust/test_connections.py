"""A connection survives a fork and an outage, and says truly why it cannot be made."""

import logging
import multiprocessing
import re
import socket
import ssl
import subprocess
import threading
from contextlib import closing, suppress
from datetime import UTC, datetime

import neo4j
import pytest

import quoth
from proxy import Proxy
from quoth.search import search
from quoth.store import migrations
from quoth.store.database import Database
from quoth.usage import flush
from story import OPEN, by, say


@pytest.fixture
def connect(server, repo):
    repo.define(OPEN)
    auth = (server.username, server.password)
    return lambda uri=server.uri, **more: quoth.connect(uri, auth=auth, graph=repo.graph, **more)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_each_get_their_own_answers(connect):
    def work(repo, before, name):
        for number in range(10):
            claim = repo.record(say(name, "cell", number), by())
            assert list(repo.now().claims(subject=name)) == [claim]
            assert [claim.subject for claim in before.claims()] == ["parent"]
        search(repo, name)
        assert flush(repo)
        repo.close()

    with connect() as repo:
        repo.record(say("parent", "cell", 1), by())
        before, fork = repo.now(), multiprocessing.get_context("fork")
        # Its retrieval is still being written, by a thread that the children do not have.
        search(repo, "parent")
        workers = [fork.Process(target=work, args=(repo, before, name)) for name in "abc"]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join(120)
            worker.kill()
        assert [worker.exitcode for worker in workers] == [0, 0, 0]
        assert flush(repo)
        assert len(list(repo.now().claims())) == 4
        assert len(list(repo.now().claims(kind="system", predicate="retrieved"))) == 4


def test_an_outage_is_waited_out_for_as_long_as_the_timeout_says(connect, server):
    with closing(Proxy(server.uri)) as proxy:
        patient, hasty = connect(proxy.uri, timeout=60), connect(proxy.uri, timeout=0.3)
        with patient, hasty:
            proxy.refusing = True
            proxy.cut()
            with pytest.raises(quoth.Unavailable, match="No Neo4j answers"):
                hasty.now()
            threading.Timer(2.5, setattr, (proxy, "refusing", False)).start()
            claim = patient.record(say("a", "cell", 1), by())
            assert list(hasty.now().claims()) == [claim]


@pytest.fixture(scope="module")
def self_signed(tmp_path_factory):
    """The port of a TLS listener whose certificate no authority has signed."""
    pem = tmp_path_factory.mktemp("tls") / "own.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost"
    subprocess.run([*request.split(), "-keyout", pem, "-out", f"{pem}.crt"], capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(f"{pem}.crt", pem)

    def serve():
        with suppress(OSError):
            while client := listener.accept()[0]:
                with client, suppress(OSError):
                    context.wrap_socket(client, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_a_bad_certificate_is_not_called_a_dead_server(scheme, self_signed):
    with pytest.raises(quoth.Unavailable, match=r"certificate .* not trusted \(self.signed.*\+ssc"):
        quoth.connect(f"{scheme}://127.0.0.1:{self_signed}")


def test_a_server_without_encryption_is_not_called_dead(connect, server):
    if "+s" in server.uri:
        pytest.skip("needs a server without TLS")
    with pytest.raises(quoth.Unavailable, match="not with encryption"):
        connect(server.uri.replace(":", "+s:", 1))


def test_after_a_rollback_one_read_goes_to_the_leader(connect, server, repo, caplog):
    claim = repo.record(say("a", "cell", 1), by())
    with connect(re.sub("^bolt", "neo4j", server.uri)) as routing:
        with quoth.ledger.writer_of(routing).database.transaction(30):
            pass
        with caplog.at_level(logging.DEBUG, logger="neo4j.pool"):
            assert [routing.now().commit for _ in range(2)] == [claim.commit] * 2
    modes = re.findall(r"acquire routing connection, access_mode='(\w+)'", caplog.text)
    assert modes == ["WRITE", "READ"]


@pytest.fixture
def may_only_read(monkeypatch):
    """Community has no roles, but it does refuse a write in a session that is for reading."""
    session = Database._session
    return lambda: monkeypatch.setattr(
        Database, "_session", lambda self, _, pin: session(self, neo4j.READ_ACCESS, pin)
    )


def test_a_user_who_may_only_read_is_told_what_needs_more(connect, repo, may_only_read):
    claim = repo.record(say("a", "cell", 1), by())
    may_only_read()
    with connect() as reading:
        assert list(reading.as_of(claim.recorded_at).claims()) == [claim]
        with pytest.raises(quoth.DatabaseError, match=f"right to write.* commit {claim.commit}"):
            reading.as_of(datetime.now(UTC))
        with pytest.raises(quoth.DatabaseError, match=r"database user lacks.*Nothing was written"):
            reading.record(say("a", "cell", 2), by())


def test_such_a_user_needs_only_the_migrations_that_statements_rely_on(connection, may_only_read):
    may_only_read()
    database, needed = quoth.ledger.writer_of(connection).database, migrations.OLDEST_CLIENT
    assert not migrations.migrate(database, {"migrated": needed, "oldest_client": needed})
    with pytest.raises(quoth.DatabaseError, match="once as a user who may"):
        migrations.migrate(database, {"migrated": needed - 1, "oldest_client": 22})


def test_the_drivers_log_holds_nothing_that_is_written(repo, caplog):
    repo.define(OPEN)
    with caplog.at_level(logging.DEBUG, "neo4j"):
        repo.record(say("a patient", "has", "a diagnosis"), by())
    assert "C: RUN" in caplog.text and "diagnosis" not in caplog.text
