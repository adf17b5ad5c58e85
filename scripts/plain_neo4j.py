"""Run a recent Neo4j with no plugins and Cypher 25 as its default, for tests and benchmarks.

    eval "$(python scripts/plain_neo4j.py start /tmp/plain)" && pytest
    python scripts/plain_neo4j.py stop /tmp/plain

It needs Java 21 or later: set JAVA_HOME if the default Java is older.
"""

import argparse
import shlex
import sys
from pathlib import Path

from quoth.local import Server
from quoth.local.distribution import Distribution
from quoth.model.errors import QuothError


class PlainServer(Server):
    _distribution = Distribution(
        version="2026.08.1",
        pins=Path(__file__).with_suffix(".pins"),
        main_class="org.neo4j.server.Neo4jCommunity",
        oldest_java=21,
        settings={
            "db.query.default_language": "CYPHER_25",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "dbms.fleet_manager.enabled": "false",
            "server.fleet_discovery.enabled": "false",
            "db.tx_log.rotation.retention_policy": "256M size",
            "db.tx_log.preallocate": "false",
        },
        apoc_settings={},
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("home", type=Path, help="a folder for this server alone")
    arguments = parser.parse_args()
    server = PlainServer(arguments.home)
    if arguments.action == "stop":
        server.stop()
        return
    address = server.start()
    for name in ("uri", "username", "password"):
        print(f"export QUOTH_TEST_{name.upper()}={shlex.quote(getattr(address, name))}")
    print("unset QUOTH_TEST_BROWSER")


if __name__ == "__main__":
    try:
        main()
    except QuothError as error:
        # The caller evaluates this output, and must not go on to test some other server.
        print("false")
        sys.exit(str(error))
