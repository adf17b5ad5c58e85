"""`quoth view`."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

import quoth
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, remark, when
from quoth_cli.render import print_table, say

if TYPE_CHECKING:
    from quoth.views import View

app = typer.Typer(help="Keep the plain graph in Neo4j under a name, for other tools to read.")

_POLL_SECONDS = 0.5


@app.command()
@command_for("create_view", without=["auth"])
def create(call: Invocation) -> None:
    """Build a view. With --as-of it is pinned there; otherwise each sync brings it up to date.

    With no --uri or --database, it goes beside the ledger, on quoth's own server.

    Example: `quoth view create march --as-of 2025-03-31 --uri bolt://localhost:7688`
    """
    name = call.given["name"]
    view = call.watched(f"Building view {name}")
    if call.as_json:
        emit(view)
        return
    say(f"Created view {name} of commit {view.commit}, {_place(view)}.")
    if not view.elsewhere:
        say(f"To match only its nodes in this database, add the label {view.label} to a pattern.")
    if view.as_of is None:
        say(f"`quoth view sync {name}` brings it up to date, and --follow keeps it so.")


@app.command()
@command_for("sync_view", without=["auth"])
def sync(
    call: Invocation,
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="The view. Default: all of the graph's.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep them up to date, until you press Ctrl-C.")
    ] = False,
) -> None:
    """Bring views up to date, by the difference. After an erasure, they are built again.

    Example: `quoth view sync bloom --follow`
    """
    repo = call.repo
    with suppress(*[KeyboardInterrupt] * follow):
        names = [name] if name else [view.name for view in repo.list_views()]
        if not names:
            remark(_none(repo))
        while names:
            seen, synced = repo.now().commit, []
            for each in names:
                view = call.watched(f"Syncing view {each}", name=each)
                synced.append(view)
                call.tell(view, f"View {each} is at commit {view.commit}.")
                sys.stdout.flush()
            if not follow:
                return
            while repo.now().commit == seen and not any(view.expired for view in synced):
                time.sleep(_POLL_SECONDS)


@app.command("list")
@command_for("list_views")
def list_(call: Invocation) -> None:
    """List the graph's named views, with the commit that each shows.

    Example: `quoth view list`
    """
    call.show(call(), lambda views: _print(views, call.snapshot.commit), none=_none(call.repo))


def _print(views: "list[View]", head: int) -> None:
    rows = (
        (
            view.name,
            "" if view.commit is None else str(view.commit),
            _state(view, head),
            "" if view.kinds == ("fact",) else ", ".join(view.kinds),
            view.valid_at if isinstance(view.valid_at, str) else when(view.valid_at),
            _place(view),
            view.label or "",
        )
        for view in views
    )
    print_table(["View", "Commit", "State", "Kinds", "Valid at", "Where", "Label"], rows)


@app.command()
@command_for("drop_view", without=["auth"])
def drop(call: Invocation) -> None:
    """Delete a view's nodes. The ledger and all other nodes stay as they are.

    Example: `quoth view drop march`
    """
    call()
    name, verb = call.given["name"], "Forgot" if call.given["forget"] else "Dropped"
    call.tell({"name": name, "dropped": True}, f"{verb} view {name}.")


def _none(repo: quoth.Repository) -> str:
    return f"Graph {repo.graph} has no named views. `quoth view create NAME` makes one."


def _place(view: "View") -> str:
    parts = [view.database and f"in database {view.database}", view.uri and f"at {view.uri}"]
    return " ".join(filter(None, parts)) or "beside the ledger"


def _state(view: "View", head: int) -> str:
    if view.commit is None or view.expired:
        return "needs a sync"
    if view.as_of is not None:
        return "pinned"
    return "up to date" if view.commit >= head else f"behind commit {head}"
