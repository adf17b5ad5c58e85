"""Opens a repository, and pins the snapshot that a command or a request reads."""

import os

from quoth.api.table import Repository, Snapshot
from quoth.ledger import open_writer
from quoth.model.errors import InvalidInput
from quoth.model.times import parse_as_of


def connect(
    uri: str | None = None,
    *,
    token: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    graph: str | None = None,
    timeout: float = 30,
) -> Repository:
    """Open a graph, setting the database up if need be.

    What is not given comes from NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD, NEO4J_DATABASE and
    QUOTH_GRAPH. With no address, quoth starts its own server, or reuses it. `timeout` is the
    number of seconds for which one commit may wait for, or hold, the graph's lock, and for which
    any call waits for a server that has gone away. quoth's own server is started again if it has.

    An address that starts with https://, or else QUOTH_URL, is that of a team's `quoth serve`. It
    needs only a `token`, or QUOTH_TOKEN.
    """
    url = uri or os.environ.get("QUOTH_URL")
    if url and (not uri or url.lower().startswith(("http://", "https://"))):
        from quoth.api.remote.handles import open_remote

        if auth or database:
            raise InvalidInput(
                "A team's server takes a token, and no `auth` or `database`. "
                "For Neo4j itself, give an address such as bolt://localhost:7687."
            )
        return open_remote(url, token, graph, timeout)
    if token is not None:
        raise InvalidInput("A token is for a team's server. Give its https:// address too.")
    return Repository(open_writer(uri, auth, database, graph, timeout))


def pin(repo: Repository, as_of: str | None = None, draft: str | None = None) -> Snapshot:
    """The snapshot at a commit or time given as text. Its claims say if they are judged wrong.

    A `draft` must be open: a mistyped one would pass the graph off as the draft.
    """
    from quoth.beliefs import marked

    if draft is not None:
        from quoth.drafts.listing import not_open

        if (found := repo.get_draft(draft)).commit is not None:
            raise not_open(found)
        repo = repo.draft(draft)
    return marked(repo.now(or_later=True) if as_of is None else repo.as_of(parse_as_of(as_of)))
