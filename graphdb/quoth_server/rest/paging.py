"""Pages of a list. The cursor holds the commit, so later writes cannot shift or repeat a row."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field, TypeAdapter

from quoth import InvalidInput, Snapshot
from quoth_server.rest.context import AsOf, GraphName, Limit, Served

_T = TypeVar("_T")

_Count = Annotated[int, Field(ge=0, lt=2**53)]
# The question's digest, the commit, the number of rows given so far, and the last one's key.
_CURSOR = TypeAdapter(tuple[str, _Count, _Count, str | None])


class Page(BaseModel, Generic[_T]):
    """Part of a list, as of `commit`. For more, repeat the request with `next` as its `cursor`."""

    graph: str
    commit: int
    items: list[_T]
    next: str | None


@dataclass(frozen=True)
class Pager:
    """Where a page starts: `offset` rows in, which is `after` the row with that key."""

    snapshot: Snapshot
    question: str
    limit: int
    offset: int = 0
    after: str | None = None

    def page(self, rest: Iterable[_T], key: Callable[[_T], str] | None = None) -> Any:
        """The page, given the rows from its start on. One past `limit` shows if there are more."""
        items, cursor = list(islice(rest, self.limit + 1)), None
        if len(items) > self.limit:
            items.pop()
            last = key(items[-1]) if key else None
            place = (self.question, self.snapshot.commit, self.offset + self.limit, last)
            cursor = urlsafe_b64encode(_CURSOR.dump_json(place)).decode().rstrip("=")
        snapshot = self.snapshot
        return {"graph": snapshot.graph, "commit": snapshot.commit, "items": items, "next": cursor}

    def slice(self, whole: Iterable[_T]) -> Any:
        """The page, given a list that can only be read from its beginning."""
        return self.page(islice(whole, self.offset, None))


def _pager(
    request: Request,
    service: Served,
    graph: GraphName = None,
    as_of: AsOf = None,
    limit: Limit = 100,
    cursor: Annotated[
        str | None, Query(description="The `next` of the page before. It overrides `as_of`.")
    ] = None,
) -> Pager:
    filters = sorted(
        (name, value)
        for name, value in request.query_params.multi_items()
        if name not in ("graph", "as_of", "limit", "cursor")
    )
    asked = (request.scope["route"].path, service.graph(graph).graph, filters)
    question = sha256(ascii(asked).encode()).hexdigest()[:12]
    if cursor is None:
        return Pager(service.pin(graph, as_of), question, limit)
    try:
        answered, commit, offset, after = _CURSOR.validate_json(urlsafe_b64decode(cursor + "=="))
    except ValueError:
        raise InvalidInput("That is not a cursor. Give the `next` of the page before.") from None
    if answered != question:
        raise InvalidInput("That cursor is of another list. Keep the route, graph and filters.")
    return Pager(service.pin(graph, str(commit)), question, limit, offset, after)


Paged = Annotated[Pager, Depends(_pager)]
