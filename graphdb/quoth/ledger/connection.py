"""Opens a graph, on the user's server or on quoth's own."""

import os
from functools import partial

from quoth.ledger.write.writer import Writer
from quoth.local import Server
from quoth.model.errors import InvalidInput
from quoth.model.names import graph_name
from quoth.store.apoc import keep_current
from quoth.store.database import Database
from quoth.store.migrations import migrate


def open_writer(
    uri: str | None,
    auth: tuple[str, str] | None,
    database: str | None,
    graph: str | None,
    timeout: float,
) -> Writer:
    """Connect to Neo4j, and set it up if need be. `quoth.connect` explains the arguments."""
    environment = os.environ
    graph = graph_name(environment.get("QUOTH_GRAPH") or "default" if graph is None else graph)
    if not 0 < timeout < float("inf"):
        raise InvalidInput("The timeout must be a positive number of seconds.")
    revive = None
    if uri := uri or environment.get("NEO4J_URI"):
        database = database or environment.get("NEO4J_DATABASE") or None
        if auth is None and "NEO4J_PASSWORD" in environment:
            auth = (environment.get("NEO4J_USERNAME") or "neo4j", environment["NEO4J_PASSWORD"])
    else:
        server = Server()
        address, revive = server.start(), partial(_revived, server)
        uri, auth = address.uri, (address.username, address.password)
    store = Database(uri, auth, database, patience=timeout, revive=revive)
    try:
        (found,) = store.read("store/version", {})
        migrate(store, found)
        keep_current(store, found)
    except BaseException:
        store.close()
        raise
    return Writer(store, graph, timeout)


def _revived(server: Server) -> str | None:
    # Where the data has been removed, a start would put an empty database in its place.
    return server.start().uri if (server.home / "data").is_dir() else None
