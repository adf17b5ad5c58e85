"""`quoth serve`"""

import os
import sys
from pathlib import Path
from threading import Thread
from typing import Annotated, Any
from urllib.parse import quote

import typer

import quoth
from quoth import InvalidInput, Repository
from quoth.tokens import list_tokens
from quoth_cli import options
from quoth_cli.output import emit, remark


def _team(name: str, metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="For a team", **more)


def command(
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="Listen on this port. Default: 7480, or any if that is taken."
        ),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Refuse writes, and record no retrievals.")
    ] = False,
    open_: Annotated[
        bool, typer.Option("--open/--no-open", help="Open Studio in your web browser.")
    ] = True,
    graph: options.Graph = None,
    json: options.Json = False,
    host: Annotated[
        str, _team("--host", "ADDRESS", "Listen here. Beyond loopback it needs TLS or --proxy.")
    ] = "127.0.0.1",
    tls_cert: Annotated[
        Path | None, _team("--tls-cert", "FILE", "Serve HTTPS with this PEM certificate.")
    ] = None,
    tls_key: Annotated[
        Path | None, _team("--tls-key", "FILE", "The certificate's key, if it is in another file.")
    ] = None,
    proxy: Annotated[
        str | None, _team("--proxy", "URL", "The https address of a proxy that encrypts for it.")
    ] = None,
    rate: Annotated[
        int, _team("--rate", "N", "Requests a second for each named token.", min=1, max=10**9)
    ] = 100,
) -> None:
    """Serve Studio, the REST API and MCP, until you press Ctrl-C.

    Requests need a token: QUOTH_TOKEN, or else one that is made and printed at the start. With TLS
    or --proxy it serves a team, and accepts only the named tokens of `quoth token create`.

    Example: `quoth serve --read-only`
    """
    import secrets
    import webbrowser

    from quoth.extras import installed
    from quoth_server.rest import create_app, listening

    options.refuse_as_a_client("serve")
    exposure = listening.Exposure(host, tls_cert, tls_key, proxy)
    team = exposure.for_a_team
    token = None if team else os.environ.get("QUOTH_TOKEN") or secrets.token_urlsafe(32)
    if team:
        with quoth.connect(graph=graph) as repo:
            _require_named_tokens(repo)
    with listening.listen(port, exposure) as listener, quoth.connect(graph=graph) as repo:
        app = create_app(repo, token=token, read_only=read_only, rate=rate, proxy=proxy)
        root = exposure.address(listener)
        # A browser never sends the fragment, so the token stays out of requests' addresses.
        studio = f"{root}/#token={quote(token, safe='')}" if token else f"{root}/"
        mcp = f"{root}/mcp" if installed("mcp") else None
        if json:
            found = {"url": studio, "api": f"{root}/api", "token": token, "graph": repo.graph}
            emit(found | {"mcp": mcp, "port": listener.getsockname()[1]})
        else:
            print(f"Studio:   {studio}\nREST API: {root}/api")
            if team and mcp:
                print(f"MCP:      {mcp}")
        sys.stdout.flush()
        mode = ", read-only" if read_only else ""
        where = " to named tokens, on {} port {}".format(*listener.getsockname()) if team else ""
        remark(f"Serving graph {repo.graph}{where}{mode}. Press Ctrl-C to stop.")
        if open_ and not team:
            # A browser that runs in the terminal would not return until it had the page.
            Thread(target=webbrowser.open, args=[studio], daemon=True).start()
        listening.serve(app, listener, exposure)


def _require_named_tokens(repo: Repository) -> None:
    if not any(token.status == "active" for token in list_tokens(repo)):
        raise InvalidInput(
            "A server for a team accepts only named tokens, and there is no active one. "
            "Make one first, such as with `quoth token create alice --role write`."
        )
    if os.environ.get("QUOTH_TOKEN"):
        remark("QUOTH_TOKEN is ignored: a server for a team accepts only named tokens.")
