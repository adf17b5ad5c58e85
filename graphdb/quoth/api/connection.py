"""Opens a repository, and pins the snapshot that a command or a request reads."""

from quoth.api.table import Repository, Snapshot
from quoth.ledger import open_writer
from quoth.model.times import parse_as_of


def connect(
    uri: str | None = None,
    *,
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
    """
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
