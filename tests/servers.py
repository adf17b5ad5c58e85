"""Finds a Neo4j for the test suite."""

import os
import secrets
import tempfile
from contextlib import contextmanager

import psutil
import pytest

from quoth.local import Address, Server
from quoth.local.distribution import EMBEDDED


def suite_server():
    """A context manager that yields the `Address` of a server to test on.

    It is the one at QUOTH_TEST_URI if that is set, else the embedded server in a temporary home,
    or with QUOTH_TEST_SERVER=container a Docker container. The last two are removed afterwards.
    NEO4J_URI is never used, since it may name a database that matters. Only the embedded server
    has a `pid`, and `browser` is empty where it is not known.
    """
    if os.environ.get("QUOTH_TEST_URI"):
        return _named_server()
    choice = os.environ.get("QUOTH_TEST_SERVER") or "embedded"
    if choice not in ("embedded", "container"):
        raise pytest.UsageError(f"QUOTH_TEST_SERVER is {choice!r}. Give embedded or container.")
    return _container() if choice == "container" else embedded_server()


def container_environment():
    """The embedded server's settings, as Neo4j's Docker image takes them."""
    settings = {**EMBEDDED.settings, **EMBEDDED.apoc_settings}
    return {
        "NEO4J_" + name.replace("_", "__").replace(".", "_"): value
        for name, value in settings.items()
    } | {"NEO4J_PLUGINS": '["apoc", "apoc-extended"]'}


@contextmanager
def _named_server():
    yield Address(
        uri=os.environ["QUOTH_TEST_URI"],
        username=os.environ.get("QUOTH_TEST_USERNAME", "neo4j"),
        password=os.environ.get("QUOTH_TEST_PASSWORD", ""),
        browser=os.environ.get("QUOTH_TEST_BROWSER", ""),
        pid=0,
    )


@contextmanager
def _container():
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(24)
    container = Neo4jContainer(f"neo4j:{EMBEDDED.version}-community", password=password)
    container.with_envs(**container_environment())
    # `with_bind_ports` takes no address, and would listen on every interface. The Docker client,
    # which is handed this map, does take one.
    container.ports = dict.fromkeys(("7687", "7474"), ("127.0.0.1", None))
    with container:
        host, http = container.get_container_host_ip(), container.get_exposed_port(7474)
        browser = f"http://{host}:{http}/browser/"
        yield Address(container.get_connection_url(), "neo4j", password, browser, pid=0)


class _KeepingPlans(Server):
    """Planning is most of a young server's work, and the suite's data grows all the time.

    So this one keeps its first plans, which must suit a database of any size in any case.
    """

    _distribution = EMBEDDED._replace(
        settings={
            **EMBEDDED.settings,
            "dbms.cypher.min_replan_interval": "1h",
            "server.memory.query_cache.per_db_cache_num_entries": "2000",
        }
    )


@contextmanager
def short_lived():
    """A server that starts in this block is small, and spends no time on optimising its code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUOTH_HEAP", "512m")
        patch.setenv("QUOTH_PAGE_CACHE", "64m")
        # Without its optimiser, Java would leave only 48 MB for compiled code.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m")
        yield


@contextmanager
def embedded_server():
    with tempfile.TemporaryDirectory(prefix="quoth-tests-") as home:
        server = _KeepingPlans(home)
        try:
            yield server.start()
        finally:
            discard(server)


def discard(server):
    """Stop a server whose data is of no further use. A clean stop takes ten seconds."""
    if running := server.status():
        psutil.Process(running.pid).kill()
    server.stop()
