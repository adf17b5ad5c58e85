"""Lets a client pass over a file, or rows of it, that it has loaded before.

The server keeps the memos. It must take a client's word for what a digest stands for, so each
`caller` has its own: no token can make another's load skip a row.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from quoth.format import encoding
from quoth.ledger import Forgotten, Load, Memo, Reader, RowGroup, source_of
from quoth.model.load import Item


class SentMemo(NamedTuple):
    """`whole` is the file's digest if it is carried whole. `told` is to be kept for next time."""

    key: str
    whole: str | None
    told: dict[str, Any]


class ClientMemo(Memo):
    """Asks the server what can be carried. The server checks that again when it loads."""

    def __init__(self, call: Callable[..., Any], head: Reader, key: str) -> None:
        self.head, self.carried = head, 0
        self._call, self._key = call, key
        self._digest: str | None = None

    def carry_whole(self, digest: str) -> dict[str, Any] | None:
        if not (found := self._call("recall_whole", self.head, self._key, digest)):
            return None
        self._digest, (self.carried, told) = digest, found
        return dict(told)

    def thinned(self, items: Iterable[Item | RowGroup], options: Load) -> Iterator[Item | RowGroup]:
        """The items, where each group that can be carried is empty."""
        parts: dict[str, int] | None = None
        source = options.provenance and source_of(options.provenance)
        for item in items:
            if isinstance(item, RowGroup) and options.provenance and source:
                if parts is None:
                    scope = source.name, options.provenance.extractor
                    parts = self._call("recall_parts", self.head, self._key, scope)
                if count := parts.pop(item.digest, 0):
                    self.carried += count
                    item = RowGroup(item.digest, left_out)
            yield item

    def sent(self, options: Load) -> SentMemo:
        return SentMemo(self._key, self._digest, dict(options.told()))


def left_out() -> Iterable[Item]:
    """Stands for the items that a client did not send. The load asks only if it needs them."""
    raise Forgotten("Another writer changed the source meanwhile.")


def recall_whole(
    head: Reader, key: str, digest: str, caller: str = ""
) -> tuple[int, dict[str, Any]] | None:
    """If a file can be carried whole: how many statements it has, and what its last load told."""
    told = (memo := _memo(head, key, caller)).carry_whole(digest)
    return None if told is None else (memo.carried, told)


def recall_parts(
    head: Reader, key: str, scope: tuple[str, str | None], caller: str = ""
) -> dict[str, int]:
    return _memo(head, key, caller, whole="").carriable(scope)


def memo_settings(head: Reader, sent: SentMemo, caller: str) -> dict[str, Any]:
    """The fields `memo` and `told` of a `Load`."""
    memo = _memo(head, sent.key, caller, whole=sent.whole or "")
    if sent.whole and not memo.whole:
        left_out()
    return {"memo": memo, "told": lambda: sent.told}


def _memo(head: Reader, key: str, caller: str, whole: str | None = None) -> Memo:
    memo = Memo(head, "client/" + encoding.digest(ascii((caller, key))))
    if whole is not None:
        # Even where it carries nothing, this lets the memo find active claims by counting.
        memo.carry_whole(whole)
    return memo
