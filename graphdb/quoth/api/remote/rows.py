"""A load's items as lines of JSON.

Many rows share a receipt, and many receipts a source with its whole text. So each of those is sent
once, into one of a few numbered slots, and is then referred to by that number.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from pydantic import BaseModel

from quoth.api.remote.memos import left_out
from quoth.api.remote.messages import line, parsed
from quoth.ledger import RowGroup
from quoth.model.errors import InvalidInput
from quoth.model.load import Folder, Item, Rejected, Row
from quoth.model.provenance import Provenance, Receipt, Source
from quoth.model.run import Run
from quoth.model.statement import Statement

_SLOTS = 64
_DIGEST = 64

_SHARED: dict[str, type[BaseModel]] = {
    kind.__name__: kind for kind in (Receipt, Provenance, Folder, Source)
}
_ALONE: dict[str, type[BaseModel]] = {
    kind.__name__: kind for kind in (Folder, Source, Run, Rejected)
}


class Part(NamedTuple):
    """Heads the `size` items of a `RowGroup`. With None, the client has left them out."""

    digest: str
    size: int | None


def dump_items(items: Iterable[Item | RowGroup], *, with_parts: bool) -> Iterator[bytes]:
    """The bytes of each item, with any receipt that it is the first to need."""
    slots, count = _Slots(), 0
    for item in _flat(items, with_parts):
        if isinstance(item, Part):
            yield line(["Part", *item])
            continue
        count += 1
        if isinstance(item, Row | Statement):
            row = item if isinstance(item, Row) else Row(item)
            before, slot = slots.of(row.provenance)
            rest = row.where, row.supersedes, row.retracted
            yield before + line(["Row", _given(row.statement, Statement), slot, *rest])
            continue
        if not isinstance(item, Source | Run | Rejected):
            message = f"Expected a Statement, not {type(item).__name__}."
            item = Rejected(where=f"row {count}", message=message)
        name = _name(item, _ALONE)
        yield line([name, _given(item, _ALONE[name])])


def _flat(items: Iterable[Item | RowGroup], with_parts: bool) -> Iterator[Item | Part]:
    for item in items:
        if not isinstance(item, RowGroup):
            yield item
        elif item.items is left_out:
            yield Part(item.digest, None)
        else:
            some = list(item.items())
            yield from [Part(item.digest, len(some)), *some] if with_parts else some


def grouped(items: Iterator[Item | Part]) -> Iterator[Item | RowGroup]:
    """The items, with those of each part as a `RowGroup` again."""
    for item in items:
        if not isinstance(item, Part):
            yield item
        elif item.size is None:
            yield RowGroup(item.digest, left_out)
        else:
            some: Iterator[Any] = islice(items, item.size)
            yield RowGroup(item.digest, partial(iter, some))
            # A group that is carried has not been read.
            deque(some, maxlen=0)


def load_items(lines: Iterable[bytes]) -> Iterator[Item | Part]:
    slots: dict[int | None, Any] = {None: None}
    for text in lines:
        try:
            match parsed(text):
                case ["Row", said, slot, str() | None as where, [*names], bool(retracted)]:
                    receipt = slots[slot]
                    if not all(isinstance(name, str) for name in names):
                        raise TypeError
                    yield Row(Statement.model_validate(said), receipt, where, (*names,), retracted)
                case ["Part", str(digest), int() | None as size] if 0 <= (size or 0) < 2**31:
                    yield Part(digest[:_DIGEST], size)
                case ["Slot", int(slot), name, given] if 0 <= slot < _SLOTS:
                    if isinstance(given.get("source"), int):
                        given["source"] = slots[given["source"]]
                    slots[slot] = _SHARED[name].model_validate(given)
                case [name, given]:
                    yield _ALONE[name].model_validate(given)  # type: ignore[misc]
                case _:
                    raise TypeError
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InvalidInput("A row of the load is malformed. Nothing was written.") from None


class _Slots:
    def __init__(self) -> None:
        self._held: OrderedDict[BaseModel, int] = OrderedDict()

    def of(self, value: Provenance | Source | None) -> tuple[bytes, int | None]:
        """The lines that fill a value's slot, if it has none yet, and the slot."""
        if value is None:
            return b"", None
        if not isinstance(value, Provenance | Source):
            raise InvalidInput(f"Expected a Provenance, not {type(value).__name__}.")
        if (slot := self._held.get(value)) is not None:
            self._held.move_to_end(value)
            return b"", slot
        name, before = _name(value, _SHARED), b""
        given = _given(value, _SHARED[name])
        if isinstance(given.get("source"), Source):
            before, given["source"] = self.of(given["source"])
        slot = len(self._held) if len(self._held) < _SLOTS else self._held.popitem(last=False)[1]
        self._held[value] = slot
        return before + line(["Slot", slot, name, given]), slot


def _name(value: BaseModel, kinds: dict[str, type[BaseModel]]) -> str:
    return next(name for name, kind in kinds.items() if isinstance(value, kind))


def _given(value: BaseModel, kind: type[BaseModel]) -> dict[str, Any]:
    """The fields that were set, leaving out any that a user's subclass has added."""
    fields, known = value.__dict__, kind.__pydantic_fields__
    return {name: fields[name] for name in value.__pydantic_fields_set__ if name in known}
