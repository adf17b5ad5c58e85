"""`quoth db`."""

import os
from dataclasses import asdict

import typer

from quoth.local import Address, Server
from quoth_cli import plugin_commands
from quoth_cli.options import Json, refuse_as_a_client
from quoth_cli.output import emit, remark
from quoth_cli.render import print_pairs, say

app = typer.Typer(help="Run quoth's own Neo4j, whose data is in QUOTH_HOME.")


@app.command()
def start(as_json: Json = False) -> None:
    """Start the server, fetching it first if need be. Other commands do this by themselves.

    Example: `quoth db start`
    """
    server = _server()
    _describe(server, server.start(), as_json)


@app.command()
def stop(as_json: Json = False) -> None:
    """Stop the server. Its data stays.

    Example: `quoth db stop`
    """
    stopped = _server().stop()
    if as_json:
        emit({"running": False, "stopped": stopped})
    else:
        say("Stopped." if stopped else "It was not running.")


@app.command()
def status(as_json: Json = False) -> None:
    """Say where the server is. If it is not running, the exit status is 3.

    Example: `quoth db status --json`
    """
    server = _server()
    if address := server.status():
        _describe(server, address, as_json)
        return
    if as_json:
        emit({"running": False, "home": server.home})
    else:
        say(f"Not running in {server.home}. `quoth db start` starts it.")
    raise typer.Exit(3)


def _server() -> Server:
    refuse_as_a_client("db")
    if os.environ.get("NEO4J_URI"):
        remark("NEO4J_URI is set, so other commands use that server. This is about quoth's own.")
    return Server()


def _describe(server: Server, address: Address, as_json: bool) -> None:
    if as_json:
        emit({"running": True, **asdict(address), "home": server.home})
        return
    print_pairs(
        [
            ("Running", f"process {address.pid}"),
            ("URI", address.uri),
            ("Browser", address.browser),
            ("Username", address.username),
            ("Password", "`quoth db status --json` prints it"),
            ("Home", str(server.home)),
        ]
    )


plugin_commands.add_to(app)
