"""The life of a real server. Starts are slow, so these tests share one home."""

import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

import neo4j
import psutil
import pytest

from quoth.local import Server
from quoth.local.distribution import EMBEDDED
from quoth.local.process import has_ended
from quoth.model.errors import Unavailable
from servers import discard, short_lived
from waiting import wait_for

START = "import sys, quoth.local as q; print(q.Server(sys.argv[1]).start().pid)"


def command(server, script=START):
    arguments = [sys.executable, "-c", script, server.home]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True)


def query(address, text, database="neo4j", **parameters):
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as d:
        return [r[0] for r in d.execute_query(text, parameters, database_=database).records]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("local") / "Zoë's home #1")
    with short_lived():
        yield server
    discard(server)


def test_two_first_commands_at_once_get_one_server(server):
    commands = [command(server), command(server)]
    assert [int(c.communicate()[0]) for c in commands] == [server.status().pid] * 2
    assert query(server.status(), "RETURN 6 * 7") == [42]


def test_reuse_imports_nothing_heavy(server):
    server.start()
    script = f"import sys, quoth; had = set(sys.modules); {START}; print(*set(sys.modules) - had)"
    printed = command(server, script).communicate()[0].split()
    assert int(printed[0]) == server.status().pid
    assert not {"jgo", "rich", "filelock", "psutil", "neo4j"} & set(printed)


def test_the_server_is_private_and_marked_as_quoths_own(server):
    address = server.start()
    sockets = psutil.Process(address.pid).net_connections()
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} == {"127.0.0.1"}
    assert (server.home / "password").stat().st_mode & 0o777 == 0o600
    assert address.password not in repr(address)
    setting = "SHOW SETTINGS $name YIELD value"
    for name in ("dbms.usage_report.enabled", "client.allow_telemetry"):
        assert query(address, setting, name=name) == ["false"]
    (allowed,) = query(address, setting, name="dbms.security.procedures.allowlist")
    assert "quoth.managed" in allowed.split(",")


def test_browser_is_served(server):
    with urlopen(server.start().browser) as page:
        assert b"Neo4j Browser" in page.read()


def test_procedures_and_triggers_can_be_installed(server):
    address = server.start()
    install = "CALL apoc.custom.installProcedure('answer() :: (it :: INT)', 'RETURN 42 AS it')"
    query(address, install, "system")
    veto = "UNWIND $createdNodes AS n CALL apoc.util.validate(n:Banned, 'vetoed', []) RETURN 1"
    install = "CALL apoc.trigger.install('neo4j', 'veto', $veto, {phase: 'before'})"
    query(address, install, "system", veto=veto)
    wait_for(lambda: query(address, "CALL apoc.trigger.list()"))
    wait_for(lambda: "custom.answer" in query(address, "SHOW PROCEDURES YIELD name"))
    assert query(address, "CALL custom.answer()") == [42]
    with pytest.raises(neo4j.exceptions.Neo4jError, match="vetoed"):
        query(address, "CREATE (:Banned)")


@pytest.mark.slow
def test_a_killed_server_comes_back_with_its_data_and_its_free_ports(server):
    before = server.start()
    query(before, "CREATE (:Kept {n: 7})")
    killed = psutil.Process(before.pid)
    killed.kill()
    wait_for(lambda: has_ended(killed))
    assert server.status() is None

    with socket.create_server(("127.0.0.1", urlsplit(before.browser).port)):
        # The command that starts it again is itself killed halfway; the next one takes over.
        with command(server) as interrupted:
            children = psutil.Process(interrupted.pid).children
            java = []

            def spawned():
                java[:] = [c for c in children() if runs_neo4j(c)]
                return java

            wait_for(spawned)
            interrupted.kill()
        after = server.start()
    assert after.pid == java[0].pid
    assert (after.uri, after.password) == (before.uri, before.password)
    assert after.browser != before.browser
    assert query(after, "MATCH (k:Kept) RETURN k.n") == [7]


def runs_neo4j(process):
    try:
        return EMBEDDED.main_class in process.cmdline()
    except psutil.Error:
        return False


def test_stop_frees_the_port_and_says_whether_a_server_ran(server):
    port = urlsplit(server.start().uri).port
    assert [server.stop(), server.stop(), server.status()] == [True, False, None]
    socket.create_server(("127.0.0.1", port)).close()
    assert "Stopping..." in (server.home / "logs" / "console.log").read_text()


def test_a_process_that_inherited_the_servers_id_and_port_is_left_alone(tmp_path):
    waiting = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with waiting as stranger, socket.create_server(("127.0.0.1", 0)) as listener:
        (tmp_path / "server.pid").write_text(str(stranger.pid))
        (tmp_path / "ports").write_text(f"{listener.getsockname()[1]} " * 2)
        assert (Server(tmp_path).status(), Server(tmp_path).stop()) == (None, False)
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


def test_asking_about_a_home_does_not_create_it(tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_HOME", str(tmp_path / "new"))
    server = Server()
    assert (server.home, server.status(), server.stop()) == (tmp_path / "new", None, False)
    assert not server.home.exists()


def test_a_failed_start_shows_the_cause_from_the_log(tmp_path):
    class Misconfigured(Server):
        _distribution = EMBEDDED._replace(settings={**EMBEDDED.settings, "no.such.thing": "1"})

    (tmp_path / "data/databases/system").mkdir(parents=True)
    (tmp_path / "password").write_text("not used")
    cause = r"(?s)failed to start.*no\.such\.thing.*console\.log"
    with short_lived(), pytest.raises(Unavailable, match=cause):
        Misconfigured(tmp_path).start()


def test_a_malformed_memory_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_HEAP", "lots")
    with pytest.raises(Unavailable, match="QUOTH_HEAP is 'lots'"):
        Server(tmp_path).start()


def test_a_home_that_is_a_file_gets_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="QUOTH_HOME"):
        Server(tmp_path / "file").start()
