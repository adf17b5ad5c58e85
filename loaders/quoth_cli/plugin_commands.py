"""`quoth db guard` and `quoth db procedures`, which concern any server that has APOC."""

from enum import StrEnum
from typing import Annotated

import typer

import quoth
from quoth_cli.options import Json
from quoth_cli.output import emit, remark

_LATER = "Neo4j has yet to load the change. It looks once a minute, unless {} says otherwise."


class Switch(StrEnum):
    on = "on"
    off = "off"


def guard(
    switch: Annotated[Switch | None, typer.Argument(help="Leave out to see which it is.")] = None,
    json: Json = False,
) -> None:
    """Refuse edits to quoth's data from outside quoth, such as a SET in Browser.

    It covers every graph in the database. It is on by default on quoth's own servers.

    Example: `quoth db guard off`
    """
    from quoth.browser import installed, set_guard

    with quoth.connect() as repo:
        if switch and not set_guard(repo, switch is Switch.on):
            remark(_LATER.format("apoc.trigger.refresh"))
        on = installed(repo).guard
    if json:
        emit({"guard": on})
    elif on:
        print("The guard is on: edits to quoth's data from outside quoth are refused.")
    else:
        print("The guard is off: only `quoth audit` will find an edit from outside quoth.")


def procedures(json: Json = False) -> None:
    """Install or update the stored procedures on your own server. quoth's own come with them.

    Example: `NEO4J_URI=bolt://localhost:7687 quoth db procedures`
    """
    from quoth.browser import install_procedures

    with quoth.connect() as repo:
        ready = install_procedures(repo)
    if not ready:
        remark(_LATER.format("apoc.custom.procedures.refresh"))
    if json:
        emit({"procedures": ready})
    else:
        print("The procedures are installed. In Browser, try: CALL custom.quoth.claims()")


def add_to(app: typer.Typer) -> None:
    app.command()(guard)
    app.command()(procedures)
