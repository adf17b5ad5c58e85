"""Cuts a list into pages, each of which is read from where the one before ended."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple


class PageStart(NamedTuple):
    """Where a page starts: `skip` items on from the last one whose key is `after`."""

    after: str | int | None = None
    skip: int = 0


@dataclass(frozen=True)
class Paging:
    """How a function goes on with its list.

    Given an item's `key` as its `parameter`, it starts after the last item that has that key.
    With no `key`, `parameter` is a number of items to pass over. Its `limit`, if it has one, is
    the most items to give, unless `own_limit` says that it means something else.
    """

    key: Callable[[Any], str | int] | None = None
    parameter: str | None = "after"
    own_limit: bool = False

    def page(
        self, listed: Callable[..., Iterable[Any]], place: PageStart, size: int, *, limited: bool
    ) -> tuple[list[Any], PageStart | None]:
        """Up to `size` items, and the place of the next page if there is one.

        `limited` says whether `listed` takes a `limit` on its items.
        """
        after, skip = place
        given: dict[str, Any] = {}
        if self.parameter:
            given[self.parameter], skip = (after, skip) if self.key else (skip, 0)
        if limited:
            given["limit"] = skip + size + 1
        # The item beyond the page shows whether there are more.
        items = list(islice(listed(**given), skip, skip + size + 1))
        if len(items) <= size:
            return items, None
        keys = list(map(self.key, items)) if self.key else []
        for index in reversed(range(len(keys) - 1)):
            if keys[index] != keys[index + 1]:
                return items[:size], PageStart(keys[index], size - index - 1)
        return items[:size], PageStart(after, place.skip + size)


BY_ID = Paging(lambda item: item.id)
BY_SUBJECT = Paging(lambda item: item.subject)
BY_OFFSET = Paging(parameter="offset")
WHOLE = Paging(parameter=None)
"""For a list that is read from its start: it is short, or its order needs all of it."""
