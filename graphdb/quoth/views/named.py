"""Named views: the plain graph under its own labels and types, for other tools to read."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from quoth.format.encoding import random_hex, shown
from quoth.ledger import Reader, Repository, commits, reader_of, writer_of
from quoth.model.base import Frozen
from quoth.model.errors import Conflict, InvalidInput, NotFound, QuothError, Unavailable
from quoth.model.names import view_name
from quoth.model.statement import Kind, Kinds
from quoth.model.times import ValidAt, parse_time, parse_valid_at, stamp
from quoth.store import apoc, migrations, statements
from quoth.store.database import Database
from quoth.views import layout
from quoth.views.home import Home
from quoth.views.lens import Lens
from quoth.views.manifests import Position
from quoth.views.moving import Mover, Progress
from quoth.views.surveys import distances, movable, survey

Auth = tuple[str, str]


_LEDGERS_NAMES = frozenset(
    (
        *("Claim", "SystemClaim", "Superseded", "Retracted", "Entity", "Provenance"),
        *("Source", "Run", "Schema", "Commit"),
        *commits.LINK_TYPES,
        "CACHES",
    )
)


class View(Frozen):
    """A named view. It is pinned to the commit `as_of`, or with none it follows the head.

    `commit` is the one that it shows, and is None if it must be synced before it is read. It lies
    beside the ledger unless it has a `uri` or a `database`. All its nodes have `label`.

    It shows what holds at `valid_at`. With none, that is the moment of its last sync, and it needs
    another at `expires`, when a period begins or ends.
    """

    name: str
    graph: str
    commit: int | None
    as_of: int | None
    kinds: tuple[Kind, ...]
    valid_at: ValidAt | None
    uri: str | None
    database: str | None
    label: str | None
    expires: datetime | None = None

    @property
    def elsewhere(self) -> bool:
        return bool(self.uri or self.database)

    @property
    def expired(self) -> bool:
        """Whether a period has begun or ended since its last sync."""
        return self.expires is not None and self.expires <= datetime.now(UTC)


class Definition(Frozen):
    """What the ledger's database keeps of a named view. It never holds a password.

    A `prefixed` view is stored as a private one is. `synced` is its position at its last sync.
    """

    key: str
    id: str
    name: str
    as_of: int | None = None
    kinds: tuple[Kind, ...] = ("fact",)
    valid_at: str | None = None
    uri: str | None = None
    database: str | None = None
    prefixed: bool = False
    label: str | None = None
    synced: str | None = None

    @property
    def elsewhere(self) -> bool:
        return bool(self.uri or self.database)

    def stored(self, name: str) -> str:
        """A label or type as this view stores it: bare, unless quoth uses the name there."""
        taken = name.startswith("Quoth") or (name in _LEDGERS_NAMES and not self.elsewhere)
        return layout.stored(name) if taken or self.prefixed else name


def create_view(
    repo: Repository,
    name: str,
    *,
    as_of: int | datetime | None = None,
    kind: Kinds = "fact",
    valid_at: ValidAt | None = None,
    uri: str | None = None,
    database: str | None = None,
    auth: Auth | None = None,
    progress: Progress | None = None,
) -> View:
    """Build a named view, pinned to `as_of` or else following the head at each sync.

    It shows what is valid at `valid_at`, which "any" makes every period. By default that is the
    moment of `as_of`, or else of each sync.

    It goes in the empty database that `uri` or `database` names, or on quoth's own server beside
    the ledger. The login for a `uri` is `auth`, else QUOTH_VIEW_USERNAME and QUOTH_VIEW_PASSWORD.
    It is not stored.
    """
    lens, pinned = Lens.of(kind, valid_at), None if as_of is None else repo.as_of(as_of)
    if pinned and isinstance(as_of, datetime):
        lens = lens.at(pinned)
    wanted = new_definition(repo, name).model_copy(
        update={
            "as_of": pinned and pinned.commit,
            "kinds": lens.kinds,
            "valid_at": stamp(lens.valid_at) if isinstance(lens.valid_at, datetime) else valid_at,
            "uri": uri or None,
            "database": database or None,
        }
    )
    if any(each.name == name for each in definitions(repo)):
        raise _taken(repo, name)
    with _home(repo, wanted, auth) as home:
        if wanted.elsewhere and (nodes := home.database.read("views/count_nodes", {})[0]["nodes"]):
            raise Conflict(
                f"A named view needs an empty database, and the one at {home.database.uri} has "
                f"{nodes:,} nodes. Nothing was changed."
            )
        if not wanted.elsewhere and not apoc.is_managed(home.database):
            raise InvalidInput(
                "On a server that is not quoth's own, a view's labels could mix with those of "
                "other data. Give it an empty database, with --uri or --database."
            )
    return establish(repo, wanted, auth, progress)


def sync_view(
    repo: Repository, name: str, *, auth: Auth | None = None, progress: Progress | None = None
) -> View:
    """Bring a view to its commit, by the difference. After an erasure, it is built again.

    Until this returns, the view may show part of a commit. If cut short, call it again.
    """
    with _home(repo, find_definition(repo, name), auth) as home:
        _index(repo, home)
        with home.turn():
            # It may have been dropped while this waited for its turn.
            return _sync(repo, find_definition(repo, name), home, progress)


def list_views(repo: Repository) -> list[View]:
    """The graph's named views, by name. Other databases are not visited."""
    reader, found = reader_of(repo.now()).without_held(), definitions(repo)
    here = {
        m.name: m.seals[-1].position
        for m in Home(reader.database, repo.graph).manifests()
        if m.seals
    }
    positions = [
        Position.parse(each.synced) if each.elsewhere and each.synced else here.get(each.name)
        for each in found
    ]
    valid = distances(survey(reader, Lens(valid_at="any")), filter(None, positions), 0)
    return [
        _view(reader, each, position if position in valid else None)
        for each, position in zip(found, positions, strict=True)
    ]


def drop_view(
    repo: Repository, name: str, *, auth: Auth | None = None, forget: bool = False
) -> None:
    """Delete a named view's nodes, and no others. If cut short, call it again.

    With `forget`, a view in another database is only taken off the list, and its nodes stay.
    """
    found = find_definition(repo, name)
    undefine = partial(writer_of(repo).maintain, "views/undefine", key=found.key)
    if forget and found.elsewhere:
        undefine()
        return
    with _home(repo, found, auth) as home:
        _index(repo, home)
        with home.turn():
            _note(repo, found, None, None)
            for manifest in home.manifests():
                if manifest.name == name:
                    home.drop(manifest)
            undefine()


def new_definition(repo: Repository, name: str) -> Definition:
    """A new definition: of the facts, beside the ledger, and following the head."""
    return Definition(key=f"{repo.graph}/{view_name(name)}", id=random_hex(12), name=name)


def establish(
    repo: Repository, wanted: Definition, auth: Auth | None, progress: Progress | None
) -> View:
    """Store a definition and build its view. A view that is refused leaves nothing behind."""
    view = wanted.model_dump(mode="json")
    if not writer_of(repo).maintain("views/define", key=wanted.key, view=view)[0]["created"]:
        raise _taken(repo, wanted.name)
    try:
        return sync_view(repo, wanted.name, auth=auth, progress=progress)
    except (QuothError, KeyboardInterrupt):
        with suppress(QuothError):
            drop_view(repo, wanted.name, auth=auth)
        raise


def _sync(repo: Repository, found: Definition, home: Home, progress: Progress | None) -> View:
    snapshot = repo.now() if found.as_of is None else repo.as_of(found.as_of)
    reader = reader_of(snapshot).without_held()
    lens = Lens(found.kinds, parse_valid_at(found.valid_at)).at(snapshot)
    seen = survey(reader, lens)
    position = seen.position
    manifests = [manifest for manifest in home.manifests() if manifest.name == found.name]
    start = next(iter(movable(seen, manifests)), None)
    if not (start and start.seal(position)):
        _note(repo, found, found.label, None)
    for manifest in manifests:
        if manifest is not start:
            home.drop(manifest)
    mover = Mover(home, seen, lens, found.stored, progress)
    manifest = mover.move(start) if start else mover.build(found.name)
    if (found.label, found.synced) != (manifest.label, position.text) or manifest is not start:
        _note(repo, found, manifest.label, position.text)
    return _view(reader, found.model_copy(update={"label": manifest.label}), position)


@contextmanager
def _home(repo: Repository, found: Definition, auth: Auth | None) -> Iterator[Home]:
    ledger = writer_of(repo).database
    if not found.elsewhere:
        yield Home(ledger, repo.graph)
        return
    if auth is None and (password := os.environ.get("QUOTH_VIEW_PASSWORD")):
        auth = (os.environ.get("QUOTH_VIEW_USERNAME") or "neo4j", password)
    # The ledger's login is for the ledger's server alone.
    login = auth if found.uri else auth or ledger.auth
    with closing(Database(found.uri or ledger.uri, login, found.database)) as other:
        try:
            other.read("views/count_nodes", {})
        except Unavailable as error:
            advice = (
                str(error).replace("NEO4J_DATABASE", "--database").replace("NEO4J_", "QUOTH_VIEW_")
            )
            raise Unavailable(f"View {found.name} cannot be reached. {advice}") from error
        yield Home(other, repo.graph)


def _index(repo: Repository, home: Home) -> None:
    """Give another database the indexes that views need. It gets none of the ledger's."""
    if home.database is not writer_of(repo).database:
        names = [name for name in statements.names("migrations") if "_view_" in name]
        migrations.apply(home.database, names)


def definitions(repo: Repository) -> list[Definition]:
    """The definitions of the graph's named views, by name."""
    rows = writer_of(repo).database.read("views/definitions", {"graph": repo.graph})
    # One that is being made or deleted may come with only some of its properties.
    return [Definition(**row["view"]) for row in rows if {"key", "id", "name"} <= {*row["view"]}]


def find_definition(repo: Repository, name: str) -> Definition:
    for each in definitions(repo):
        if each.name == name:
            return each
    raise NotFound(f"Graph {repo.graph} has no view {shown(name)}. `quoth view list` shows them.")


def _note(repo: Repository, found: Definition, label: str | None, synced: str | None) -> None:
    writer_of(repo).maintain("views/note_sync", key=found.key, label=label, synced=synced)


def _view(reader: Reader, found: Definition, position: Position | None) -> View:
    expires = None
    if position and found.as_of is None and found.valid_at is None:
        shown = Lens(valid_at=parse_time(position.since))
        expires = survey(replace(reader, commit=position.commit), shown).until
    shared = found.model_dump(include=set(View.model_fields))
    return View(**shared, graph=reader.graph, commit=position and position.commit, expires=expires)


def _taken(repo: Repository, name: str) -> Conflict:
    return Conflict(f"Graph {repo.graph} has a view {name} already. Sync it, or drop it first.")
