"""`quoth view`."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

import quoth
from quoth.model.times import parse_as_of, parse_valid_at
from quoth_cli import options
from quoth_cli.output import emit, remark, when
from quoth_cli.progress import progress_bar
from quoth_cli.render import print_table, say

if TYPE_CHECKING:
    from quoth.views import View

app = typer.Typer(help="Keep the plain graph in Neo4j under a name, for other tools to read.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The view.")]

_POLL_SECONDS = 0.5


@app.command()
def create(
    name: Name,
    uri: Annotated[
        str | None,
        typer.Option(
            "--uri",
            metavar="URI",
            help="Another Neo4j, which must be empty. Log in with QUOTH_VIEW_PASSWORD.",
        ),
    ] = None,
    database: Annotated[
        str | None,
        typer.Option("--database", metavar="NAME", help="Another database, which must be empty."),
    ] = None,
    as_of: options.AsOf = None,
    valid_at: options.Moment = None,
    kind: options.Kinds = None,
    graph: options.Graph = None,
    as_json: options.Json = False,
) -> None:
    """Build a view. With --as-of it is pinned there; otherwise each sync brings it up to date.

    With no --uri or --database, it goes beside the ledger, on quoth's own server.

    Example: `quoth view create march --as-of 2025-03-31 --uri bolt://localhost:7688`
    """
    from quoth.views import create_view

    with quoth.connect(graph=graph) as repo, progress_bar(f"Building view {name}") as progress:
        view = create_view(
            repo,
            name,
            as_of=None if as_of is None else parse_as_of(as_of),
            kind=options.choices(kind, "fact"),
            valid_at=parse_valid_at(valid_at),
            uri=uri,
            database=database,
            progress=progress,
        )
    if as_json:
        emit(view)
        return
    say(f"Created view {name} of commit {view.commit}, {_place(view)}.")
    if not view.elsewhere:
        say(f"To match only its nodes in this database, add the label {view.label} to a pattern.")
    if view.as_of is None:
        say(f"`quoth view sync {name}` brings it up to date, and --follow keeps it so.")


@app.command()
def sync(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="The view. Default: all of the graph's.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep them up to date, until you press Ctrl-C.")
    ] = False,
    graph: options.Graph = None,
    as_json: options.Json = False,
) -> None:
    """Bring views up to date, by the difference. After an erasure, they are built again.

    Example: `quoth view sync bloom --follow`
    """
    from quoth.views import list_views, sync_view

    with quoth.connect(graph=graph) as repo, suppress(*[KeyboardInterrupt] * follow):
        names = [name] if name else [view.name for view in list_views(repo)]
        if not names:
            _none(repo)
        while names:
            seen, synced = repo.now().commit, []
            for each in names:
                with progress_bar(f"Syncing view {each}") as progress:
                    view = sync_view(repo, each, progress=progress)
                synced.append(view)
                emit(view) if as_json else say(f"View {each} is at commit {view.commit}.")
                sys.stdout.flush()
            if not follow:
                return
            while repo.now().commit == seen and not any(view.expired for view in synced):
                time.sleep(_POLL_SECONDS)


@app.command("list")
def list_(graph: options.Graph = None, as_json: options.Json = False) -> None:
    """List the graph's named views, with the commit that each shows.

    Example: `quoth view list`
    """
    from quoth.views import list_views

    with quoth.connect(graph=graph) as repo:
        views, head = list_views(repo), repo.now().commit
    if not views:
        _none(repo)
    if as_json:
        for view in views:
            emit(view)
        return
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
def drop(
    name: Name,
    forget: Annotated[
        bool,
        typer.Option("--forget", help="If its database is gone: only take it off the list."),
    ] = False,
    graph: options.Graph = None,
    as_json: options.Json = False,
) -> None:
    """Delete a view's nodes. The ledger and all other nodes stay as they are.

    Example: `quoth view drop march`
    """
    from quoth.views import drop_view

    with quoth.connect(graph=graph) as repo:
        drop_view(repo, name, forget=forget)
    if as_json:
        emit({"name": name, "dropped": True})
    else:
        say(f"{'Forgot' if forget else 'Dropped'} view {name}.")


def _none(repo: quoth.Repository) -> None:
    remark(f"Graph {repo.graph} has no named views. `quoth view create NAME` makes one.")


def _place(view: "View") -> str:
    parts = [view.database and f"in database {view.database}", view.uri and f"at {view.uri}"]
    return " ".join(filter(None, parts)) or "beside the ledger"


def _state(view: "View", head: int) -> str:
    if view.commit is None or view.expired:
        return "needs a sync"
    if view.as_of is not None:
        return "pinned"
    return "up to date" if view.commit >= head else f"behind commit {head}"
