"""Pages of a list. The cursor holds the commit, so later writes cannot shift or repeat a row."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any, Generic, Self, TypeVar

from fastapi import Request
from pydantic import BaseModel, Field, TypeAdapter

from quoth import InvalidInput, Snapshot
from quoth.api.paging import PageStart, Paging
from quoth_server.access import Service

_T = TypeVar("_T")

_Count = Annotated[int, Field(ge=0, lt=2**53)]
# A digest of the route and its filters, the commit, and the two parts of a `PageStart`.
_CURSOR = TypeAdapter(tuple[str, _Count, str | _Count | None, _Count])


class Page(BaseModel, Generic[_T]):
    """Part of a list, as of `commit`. For more, repeat the request with `next` as its `cursor`."""

    graph: str
    commit: int
    items: list[_T]
    next: str | None


@dataclass(frozen=True)
class Pager:
    """The page that a request asks for."""

    snapshot: Snapshot
    question: str
    limit: int
    place: PageStart

    @classmethod
    def of(
        cls,
        request: Request,
        service: Service,
        scope: dict[str, Any],
        limit: int,
        cursor: str | None,
    ) -> Self:
        filters = sorted(
            (name, value)
            for name, value in request.query_params.multi_items()
            if name not in ("graph", "as_of", "limit", "cursor")
        )
        asked = (request.scope["route"].path, service.graph(scope["graph"]).graph, filters)
        question = sha256(ascii(asked).encode()).hexdigest()[:12]
        if cursor is None:
            return cls(service.pin(**scope), question, limit, PageStart())
        try:
            answered, commit, after, skip = _CURSOR.validate_json(urlsafe_b64decode(cursor + "=="))
        except ValueError:
            raise InvalidInput(
                "That is not a cursor. Give the `next` of the page before."
            ) from None
        if answered != question:
            raise InvalidInput("That cursor is of another list. Keep the route, graph and filters.")
        snapshot = service.pin(**scope | {"as_of": str(commit)})
        return cls(snapshot, question, limit, PageStart(after, skip))

    def page(
        self, paging: Paging, listed: Callable[..., Iterable[Any]], *, limited: bool = False
    ) -> dict[str, Any]:
        """The fields of a `Page`."""
        snapshot, cursor = self.snapshot, None
        items, place = paging.page(listed, self.place, self.limit, limited=limited)
        if place:
            text = _CURSOR.dump_json((self.question, snapshot.commit, *place))
            cursor = urlsafe_b64encode(text).decode().rstrip("=")
        return {"graph": snapshot.graph, "commit": snapshot.commit, "items": items, "next": cursor}
