"""Installs the stored procedures and the guard, which APOC keeps in the system database.

APOC loads what is installed on a timer, so each change is followed by a wait until it is in force.
Its own bookkeeping is not safe to race, so installers take turns, by a lock on the store's node.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from quoth.format.encoding import Document
from quoth.model.errors import DatabaseError, MissingExtra
from quoth.store import statements
from quoth.store.database import Database
from quoth.store.failures import MayNotWrite
from quoth.store.procedures import PREFIX, digest, procedures

_UNMANAGED = "unmanaged"
_FOR_PROCEDURES = {"apoc.custom.installProcedure", "apoc.util.validate"}
_FOR_GUARD = {"apoc.trigger.install", "apoc.util.validate"}
_TURN_SECONDS = 120
_ATTEMPTS, _POLLS, _POLL_SECONDS = 4, 25, 0.1

_NO_PROCEDURES = (
    "Stored procedures need the plugins APOC and APOC Extended, which the Neo4j at {} lacks. "
    "All else works, and `quoth browser --queries` prints plain queries to use instead."
)
_NO_GUARD = (
    "The guard needs APOC's triggers (the plugin, and apoc.trigger.enabled=true), which the Neo4j "
    "at {} lacks. All else works, and `quoth audit` finds any edit made outside quoth."
)


def keep_current(database: Database, store: Document) -> None:
    """On a server that quoth configured, install this release's procedures and guard.

    `store` is the row of `store/version`. When that is up to date, nothing is sent.
    """
    if store["installed"] in (_UNMANAGED, _release()):
        return
    # A user who may only read cannot install or leave a note, and asks again next time.
    with suppress(MayNotWrite):
        if not is_managed(database):
            database.run("store/installed", {"state": {"plugins": _UNMANAGED}}, timeout=None)
        elif store["installed"] != (wanted := _possible(database)):
            _install(database, wanted)


def _possible(database: Database) -> str:
    """A digest of what this release can install here. It changes when a plugin is added."""
    lacking = sorted({*_FOR_PROCEDURES, *_FOR_GUARD} - _in_force(database).keys())
    return digest(_release(), *lacking) if lacking else _release()


def _install(database: Database, wanted: str) -> None:
    with _turn(database) as (store, state):
        if store["installed"] == wanted:
            return
        done = True
        with suppress(MissingExtra):
            done &= store["guard"] is False or _put_guard(database, store["database"], True)
        with suppress(MissingExtra):
            done &= _put_procedures(database, store["database"])
        if done:
            state["plugins"] = wanted


def install_procedures(database: Database) -> bool:
    """Install or update the procedures, and say whether they are in force yet."""
    with _turn(database) as (store, _):
        return _put_procedures(database, store["database"])


def set_guard(database: Database, on: bool) -> bool:
    """Install or remove the guard, remember the choice, and say whether it is in force yet."""
    with _turn(database) as (store, state):
        state["guard"] = on
        return _put_guard(database, store["database"], on)


def is_managed(database: Database) -> bool:
    try:
        return bool(database.read("store/managed", {}))
    except DatabaseError:
        # Hosted servers may keep their settings to themselves.
        return False


def has_procedures(database: Database) -> bool:
    """Whether this release's procedures can be called."""
    return not _outdated(_in_force(database))


def has_guard(database: Database) -> bool:
    try:
        return _guard_in_force(database) is not None
    except MissingExtra:
        return False


@cache
def _release() -> str:
    descriptions = (procedure.description for procedure in procedures().values())
    return digest(statements.text("browser/guard"), *descriptions)


@contextmanager
def _turn(database: Database) -> Iterator[tuple[Document, Document]]:
    """Hold the store's lock. Yields what it says, and a map of what to record on success."""
    with database.transaction(_TURN_SECONDS) as transaction:
        (store,) = transaction.run("store/lock_store", {})
        state: Document = {}
        yield store, state
        transaction.run("store/installed", {"state": state})
        transaction.commit()


def _in_force(database: Database) -> dict[str, str]:
    rows = database.read("store/procedures_in_force", {})
    return {row["name"]: row["description"] for row in rows}


def _outdated(in_force: dict[str, str]) -> list[str]:
    return [
        name
        for name, procedure in procedures().items()
        if in_force.get(PREFIX + name) != procedure.description
    ]


def _put_procedures(database: Database, target: str) -> bool:
    if _FOR_PROCEDURES - _in_force(database).keys():
        raise MissingExtra(_NO_PROCEDURES.format(database.uri))

    def install() -> None:
        for name in _outdated(_in_force(database)):
            procedure = procedures()[name]
            parts = {
                key: getattr(procedure, key) for key in ("signature", "statement", "description")
            }
            database.administer("store/install_procedure", {"database": target, **parts})

    return _until(lambda: has_procedures(database), install)


def _guard_in_force(database: Database) -> str | None:
    if not _FOR_GUARD - _in_force(database).keys():
        try:
            return next((row["query"] for row in database.read("store/guard_in_force", {})), None)
        except DatabaseError as error:
            if "apoc.trigger.enabled" not in str(error):
                raise
    raise MissingExtra(_NO_GUARD.format(database.uri))


def _put_guard(database: Database, target: str, on: bool) -> bool:
    wanted = statements.text("browser/guard") if on else None
    change = "store/install_guard" if on else "store/drop_guard"

    def send() -> None:
        database.administer(change, {"database": target, "statement": wanted})

    _guard_in_force(database)  # Raises where there are no triggers.
    return _until(lambda: _guard_in_force(database) == wanted, send)


def _until(done: Callable[[], bool], change: Callable[[], None]) -> bool:
    """Make a change and wait for it, more than once if need be.

    APOC can miss a change that lands as its timer fires, and takes two to replace a signature.
    """
    for _ in range(_ATTEMPTS):
        change()
        for _ in range(_POLLS):
            if done():
                return True
            time.sleep(_POLL_SECONDS)
    return False
