"""Every test gets a graph of its own, on one real Neo4j."""

import gc
import json
import os
import secrets
from collections import defaultdict
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from neo4j import GraphDatabase, Query
from typer.testing import CliRunner

import quoth
from quoth.graphs import drop_graph, list_graphs, open_graph
from quoth.ledger.write.committer import Committer
from quoth.local import Address
from quoth_cli.main import app
from servers import embedded_server, short_lived, suite_server

settings.register_profile(
    "quoth",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    # Shrinking an example that writes to a database takes minutes.
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("quoth")

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


_SHARED = pytest.StashKey()


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """With -n, the workers share one server: warming up a second would cost more than it saves."""
    config = node.config
    if _SHARED not in config.stash:
        stack = ExitStack()
        config.add_cleanup(stack.close)
        config.stash[_SHARED] = stack.enter_context(suite_server())
    node.workerinput["server"] = asdict(config.stash[_SHARED])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Deal the tests out in groups, the long ones first, so that the workers end together."""
    if not hasattr(config, "workerinput"):
        return
    groups = defaultdict(list)
    for item in items:
        groups[_group(item)].append(item)
        item.add_marker(pytest.mark.xdist_group(_group(item)))

    def urgency(tests):
        return any(map(_clears_plans, tests)), any(map(_is_slow, tests)), len(tests)

    ordered = sorted(groups.values(), key=urgency, reverse=True)
    items[:] = sorted(chain(*ordered), key=_clears_plans, reverse=True)


def pytest_collection_finish():
    """As the command line does. The heavy frameworks would be walked by each full collection."""
    gc.freeze()
    gc.set_threshold(50_000)


def _group(item):
    """A file's tests stay on one worker. So do all that change the server, or need a second."""
    if item.path.parent.name == "browser" or _clears_plans(item):
        return "server"
    if "second_server" in item.fixturenames:
        return "second-server"
    return f"{item.path.parent.name}.{item.path.stem}"


def _clears_plans(item):
    return bool(item.get_closest_marker("clears_plans"))


def _is_slow(item):
    return bool(item.get_closest_marker("slow"))


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in ("QUOTH_GRAPH", "QUOTH_RUN", "QUOTH_AGENT", "QUOTH_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def server(request):
    """The address of the suite's Neo4j."""
    shared = getattr(request.config, "workerinput", {}).get("server")
    with nullcontext(Address(**shared)) if shared else suite_server() as address:
        yield address


@pytest.fixture(scope="session")
def _spare_server():
    with ExitStack() as running:
        with short_lived():
            address = running.enter_context(embedded_server())
        yield address


@pytest.fixture
def second_server(_spare_server):
    """The address of a second Neo4j, which is small and has no nodes."""
    auth = (_spare_server.username, _spare_server.password)
    with GraphDatabase.driver(_spare_server.uri, auth=auth) as opened:
        opened.execute_query("MATCH (n) DETACH DELETE n")
    return _spare_server


@pytest.fixture(scope="session")
def connection(server):
    """A repository that is only used to open others."""
    with quoth.connect(server.uri, auth=(server.username, server.password)) as repo:
        yield repo


@pytest.fixture(scope="session")
def new_graph(connection):
    """Opens a fresh graph on each call. Those on a server that outlives the suite are dropped."""
    prefix = f"test-{secrets.token_hex(4)}-"
    yield lambda: open_graph(connection, prefix + secrets.token_hex(4))
    if os.environ.get("QUOTH_TEST_URI"):
        for graph in list_graphs(connection):
            if prefix in graph.name:
                drop_graph(connection, graph.name)


@pytest.fixture
def repo(new_graph):
    return new_graph()


@pytest.fixture(scope="session")
def team_url(new_graph):
    """The address of a quoth server, which takes named tokens and `team_server.TOKEN`."""
    from quoth_server.rest import create_app
    from team_server import TOKEN, serving

    with serving(create_app(new_graph(), token=TOKEN, rate=10_000)) as url:
        yield url


@pytest.fixture(scope="session")
def remotely(team_url):
    """Gives a repository's graph as a client of that server sees it."""
    from team_server import TOKEN

    with quoth.connect(team_url, token=TOKEN) as client:
        yield lambda repo: open_graph(client, repo.graph)


@pytest.fixture
def as_a_client(team_url, monkeypatch):
    """In a block of this, `quoth.connect()` and commands have only that server and its token."""
    from team_server import TOKEN

    @contextmanager
    def block(token=TOKEN, url=team_url):
        with monkeypatch.context() as changed:
            changed.setenv("QUOTH_URL", url)
            changed.setenv("QUOTH_TOKEN", token)
            changed.setenv("NEO4J_PASSWORD", "not for clients")
            yield

    return block


@pytest.fixture(params=["one statement", "under the lock"])
def either_way(request, monkeypatch):
    """Runs a test for each way of committing. The second is what a writer falls back to."""
    if request.param == "under the lock":
        monkeypatch.setattr(Committer, "is_wary", lambda _: True)
    return request.param


@pytest.fixture
def environment(server, repo, monkeypatch):
    """Points `quoth.connect()`, the command line and child processes at this test's graph."""
    monkeypatch.setenv("NEO4J_URI", server.uri)
    monkeypatch.setenv("NEO4J_USERNAME", server.username)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    monkeypatch.setenv("QUOTH_GRAPH", repo.graph)


@pytest.fixture(scope="session")
def driver(server):
    """Neo4j's own driver, to go behind quoth's back."""
    auth = (server.username, server.password)
    with GraphDatabase.driver(server.uri, auth=auth, notifications_min_severity="OFF") as opened:
        yield opened


@pytest.fixture
def cypher(driver, repo):
    """Runs raw Cypher, with `$graph` set. It poses as quoth, so the guard lets it through."""

    def run(text, **parameters):
        with driver.session() as session:
            query = Query(text, metadata={"app": "quoth"})
            return session.run(query, {"graph": repo.graph, **parameters}).data()

    return run


@pytest.fixture(scope="session")
def data():
    """The folder of real files that sits beside the checkout."""
    if not DATA.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return DATA


@pytest.fixture
def cli(environment):
    """Runs a command in this process, on this test's graph, and checks its exit status.

    The result has `stdout`, `stderr` and, for `--json`, the parsed `rows`.
    """

    def run(*arguments, status=0, input=None):
        arguments = [str(argument) for argument in arguments]
        result = CliRunner().invoke(
            app, arguments, input=input, catch_exceptions=False, env={"COLUMNS": "160"}
        )
        assert result.exit_code == status, result.output
        if "--json" in arguments:
            result.rows = [json.loads(line) for line in result.stdout.split("\n") if line]
        return result

    return run
