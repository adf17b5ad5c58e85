"""Brings a database up to this release. Each step is safe to repeat, and to race."""

import time

from quoth.format.encoding import Document
from quoth.model.errors import DatabaseError, NewerStore
from quoth.store import statements
from quoth.store.database import Database
from quoth.store.failures import MayNotWrite

OLDEST_CLIENT = 36
"""The last migration that a client must know, to share a database with this release.

Raise it when an older client would read or write wrongly, or when a statement names a new index:
a user who may not migrate opens any database that has come this far.
"""


def migrate(database: Database, found: Document | None = None) -> bool:
    """Run the migrations that the database has not had, and say whether there were any.

    `found` is the row of `store/version`, if the caller has read it already.
    """
    steps = {
        int(name.removeprefix("migrations/").partition("_")[0]): name
        for name in statements.names("migrations")
    }
    found = found or database.read("store/version", {})[0]
    if found["oldest_client"] > max(steps):
        raise NewerStore(
            f"The database at {database.uri} was set up by a newer quoth (store version "
            f"{found['oldest_client']}; this one knows {max(steps)}). Upgrade quoth. "
            "Nothing was changed."
        )
    pending = [name for number, name in steps.items() if number > found["migrated"]]
    if not pending:
        return False
    try:
        apply(database, pending)
    except MayNotWrite as error:
        if found["migrated"] >= OLDEST_CLIENT:
            # The rest only tidy up or save time, so a user who may only read does without them.
            return False
        raise MayNotWrite(
            f"The database at {database.uri} lacks quoth's indexes, and this user may not create "
            "them. Run any quoth command once as a user who may."
        ) from error
    done = {"migrated": max(steps), "oldest_client": OLDEST_CLIENT}
    database.run("store/migrated", done, timeout=None)
    return True


def apply(database: Database, names: list[str]) -> None:
    """Run these migrations, and wait until their indexes can be used."""
    for name in names:
        database.run(name, {}, timeout=None)
    _await_indexes(database)


def _await_indexes(database: Database) -> None:
    while unready := database.run("store/unready_indexes", {}, timeout=None):
        for index in unready:
            if index["state"] == "FAILED":
                raise DatabaseError(
                    f"Neo4j could not build the index {index['name']}. Drop it, and try again. "
                    f"It said: {index['failureMessage'].splitlines()[0]}"
                )
        time.sleep(0.05)
