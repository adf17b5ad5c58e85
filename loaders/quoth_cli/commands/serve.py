"""`quoth serve`"""

import os
import sys
from threading import Thread
from typing import Annotated
from urllib.parse import quote

import typer

import quoth
from quoth_cli import options
from quoth_cli.output import emit, remark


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
) -> None:
    """Serve Studio and the REST API on this machine, until you press Ctrl-C.

    Requests need a token: QUOTH_TOKEN, or else one that is made and printed at the start.

    Example: `quoth serve --read-only`
    """
    import secrets
    import webbrowser

    from quoth_server.rest import create_app, listening

    token = os.environ.get("QUOTH_TOKEN") or secrets.token_urlsafe(32)
    with listening.listen(port) as listener, quoth.connect(graph=graph) as repo:
        app = create_app(repo, token=token, read_only=read_only)
        root = "http://{}:{}".format(*listener.getsockname())
        # A browser never sends the fragment, so the token stays out of requests' addresses.
        studio = f"{root}/#token={quote(token, safe='')}"
        if json:
            emit({"url": studio, "api": f"{root}/api", "token": token, "graph": repo.graph})
        else:
            print(f"Studio:   {studio}\nREST API: {root}/api")
        sys.stdout.flush()
        mode = ", read-only" if read_only else ""
        remark(f"Serving graph {repo.graph}{mode}. Press Ctrl-C to stop.")
        if open_:
            # A browser that runs in the terminal would not return until it had the page.
            Thread(target=webbrowser.open, args=[studio], daemon=True).start()
        listening.serve(app, listener)
