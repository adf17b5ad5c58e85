"""Chooses a server's ports and memory, and writes its configuration."""

import os
import re
import socket
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import psutil

from quoth.local.distribution import Distribution
from quoth.local.home import HOST, Home, Ports, write_private
from quoth.local.jars import Jar
from quoth.local.plugins import copy_plugins
from quoth.model.errors import Unavailable

# A container sees the host's memory, and its own limit here (cgroups 2, then 1).
MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


def heap_size() -> str:
    return _size("QUOTH_HEAP", share=4, least=512, most=4096)


def page_cache_size() -> str:
    return _size("QUOTH_PAGE_CACHE", share=8, least=128, most=8192)


def _size(variable: str, *, share: int, least: int, most: int) -> str:
    """The variable's value, else that share of the memory, between two bounds in megabytes."""
    if size := os.environ.get(variable):
        if not re.fullmatch(r"[1-9][0-9]*[mMgG]", size):
            raise Unavailable(f"{variable} is {size!r}. Set it to a size such as 512m or 4g.")
        return size.lower()
    limits = [path.read_text().strip() for path in MEMORY_LIMITS if path.exists()]
    memory = min([psutil.virtual_memory().total, *map(int, filter(str.isdigit, limits))])
    return f"{min(max(memory // share // 2**20, least), most)}m"


def free_ports(last: Ports | None) -> Ports:
    """The ports of the last run where they are still free, so that bookmarks keep working."""
    with ExitStack() as held:

        def hold(port: int) -> int:
            try:
                listener = held.enter_context(socket.create_server((HOST, port)))
            except OSError:
                if port == 0:
                    raise
                return hold(0)
            return int(listener.getsockname()[1])

        return Ports(*map(hold, last or (0, 0)))


def configure(home: Home, distribution: Distribution, jars: list[Jar]) -> None:
    """Bring the home's ports, settings and plugins up to date. The server must be down."""
    for folder in (home.conf, home.plugins, home.log.parent, home.root / "web"):
        folder.mkdir(exist_ok=True)
    ports = free_ports(home.read_ports())
    home.write_ports(ports)
    settings = {
        **distribution.settings,
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f":{ports.bolt}",
        "server.bolt.advertised_address": f":{ports.bolt}",
        "server.http.enabled": "true",
        "server.http.listen_address": f":{ports.http}",
        "server.http.advertised_address": f":{ports.http}",
        "server.memory.pagecache.size": page_cache_size(),
        # Without it, LOAD CSV may read any file on the machine.
        "server.directories.import": "import",
    }
    _write_settings(home.conf / "neo4j.conf", settings)
    _write_settings(home.conf / "apoc.conf", distribution.apoc_settings)
    copy_plugins(jars, home.plugins)


def _write_settings(path: Path, settings: Mapping[str, str]) -> None:
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    write_private(path, "# quoth writes this file anew at every start.\n" + "".join(lines))
