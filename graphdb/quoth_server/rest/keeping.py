"""The route that says what a client is talking to."""

from importlib.metadata import version

from quoth import Snapshot
from quoth.extras import installed
from quoth.graphs import Graph
from quoth.model.base import Frozen
from quoth_server.access import Caller, Service
from quoth_server.rest.routes import Routes

router = Routes(tags=["Reading"])


class Status(Frozen):
    """`last_commit` is the graph's, whatever `as_of` says, and `head` is its token.

    `hybrid` says whether the packages for the search modes `hybrid` and `reranked` are installed.
    `read_only` says that the server, or the `caller`'s role, allows no write at all.
    """

    version: str
    graphs: list[Graph]
    last_commit: int
    head: str
    read_only: bool
    hybrid: bool
    caller: Caller


@router.read("/status")
def status(snapshot: Snapshot, service: Service) -> Status:
    """What the client is talking to. With `as_of`, `commit` is what that moment resolves to."""
    now = service.graph(snapshot.graph).now()
    return Status(
        version=version("quoth"),
        graphs=service.graphs(),
        last_commit=now.commit,
        head=now.head_token(),
        read_only=not service.may("draft"),
        hybrid=installed("hybrid"),
        caller=service.caller,
    )
