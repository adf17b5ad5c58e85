"""The sources that receipts cite, and their versions."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from pydantic import Field

from quoth.format.built_in import SYSTEM_SOURCE
from quoth.format.encoding import shown
from quoth.format.nodes import source_version
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader, Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.limits import countable
from quoth.places import stored_name


class SourceVersion(Frozen):
    """One version of a source, first recorded in `commit`. Only `source` fills in the `text`."""

    id: str
    name: str
    digest: str | None
    uri: str | None
    commit: int
    recorded_at: datetime
    produced_by: str | None
    erased: bool = False
    text: str | None = Field(default=None, repr=False)


class SourceVersions(Frozen):
    """A source's newest `versions`, newest first, out of `total`.

    If its document has moved, `name` is its first name, and each version's is its path.
    """

    name: str
    total: int
    versions: tuple[SourceVersion, ...]


@forwarded
def source(
    snapshot: Snapshot, name: str | None = None, digest: str | None = None, *, id: str | None = None
) -> SourceVersion:
    """One version with its text: by a receipt's `source_id`, or by name and digest.

    With no digest, the newest recorded version is meant. Raises `NotFound`.
    """
    if (name is None) == (id is None) or (name is None and digest is not None):
        raise InvalidInput("Give a source's name, with or without a digest, or else its id.")
    reader = reader_of(snapshot)
    stored = name and stored_name(reader, name)
    rows = reader.rows(
        "query/source_text",
        key=None if id is None else f"{snapshot.graph}/{id}",
        version=None if stored is None else source_version(snapshot.graph, stored, digest),
    )
    if not rows:
        version = "" if digest is None else f" with digest {shown(digest)}"
        raise NotFound(
            f"Graph {snapshot.graph} has no source {shown(id if name is None else name)}{version} "
            f"as of commit {snapshot.commit}."
        )
    return SourceVersion(**rows[0]["source"])


@forwarded
def sources(
    snapshot: Snapshot,
    *,
    name: str | None = None,
    after: str | None = None,
    limit: int | None = None,
    versions: int = 20,
) -> Iterator[SourceVersions]:
    """The sources by name, or just the one named, each with up to `versions` of its newest.

    To page, give the last name seen as `after`. Erased sources are left out.
    """
    countable(limit=limit, versions=versions)
    size = min(PAGE, limit or PAGE)
    reader = reader_of(snapshot)
    name = name and stored_name(reader, name)
    return islice(_sources(reader, name, after, size, min(versions, 2**31 - 1)), limit)


def system_version(graph: str) -> str:
    """The lookup key of the source that system claims cite."""
    return source_version(graph, SYSTEM_SOURCE, "")


def _sources(
    reader: Reader, name: str | None, after: str | None, size: int, versions: int
) -> Iterator[SourceVersions]:
    graph = reader.graph
    # In a key, "/" follows the graph and a line feed the name; "0" and "\v" sort just after them.
    first, last = f"{graph}/{name or ''}", f"{graph}0" if name is None else f"{graph}/{name}\v"
    page = {"last": last, "system": system_version(graph), "limit": size, "versions": versions}
    while True:
        start = first if after is None else max(first, f"{graph}/{after}\v")
        rows = reader.rows("query/source_list", page={**page, "first": start})
        yield from (SourceVersions(**row) for row in rows)
        if len(rows) < size:
            return
        after = rows[-1]["name"]
