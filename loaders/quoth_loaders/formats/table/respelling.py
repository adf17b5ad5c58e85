"""Tells the ledger which stored claims are a table's cells under an earlier type or name."""

from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache
from typing import Any

from quoth.ledger import Spelling
from quoth.model.errors import InvalidInput
from quoth_loaders.cell_values import candidate
from quoth_loaders.formats.table.keys import entity_name, is_bare
from quoth_loaders.formats.table.memory import TableMemory
from quoth_loaders.formats.table.values import EMPTY, CellReader, load_reader


class TableRespelling:
    """`placeholders` gives the subject and predicate of each cell that holds one, such as n/a."""

    def __init__(
        self,
        memory: TableMemory,
        readers: Mapping[str, CellReader],
        placeholders: Callable[[], Set[tuple[str, str]]],
    ) -> None:
        self._type, self._readers = memory.type, readers
        self._types = (None, memory.type, *memory.former_types)
        self._placeholders = cache(placeholders)

    def dump(self) -> dict[str, Any]:
        """Plain data, from which a server can `load` it."""
        readers = {predicate: reader.dump() for predicate, reader in self._readers.items()}
        return {"types": self._types[1:], "readers": readers, "placeholders": self._placeholders()}

    @classmethod
    def load(cls, sent: Mapping[str, Any]) -> "TableRespelling":
        type, *former = sent["types"]
        readers = {predicate: load_reader(each) for predicate, each in sent["readers"].items()}
        memory = TableMemory(type, former_types=tuple(former))
        return cls(memory, readers, lambda: set(sent["placeholders"]))

    def former(self, said: Spelling) -> Iterator[Spelling]:
        key, objects = self._key(said.subject), [said.object]
        reader = self._readers.get(said.predicate)
        if reader and reader.splits and isinstance(said.object, str):
            # Each of several links has a slot of its own, which depends on its object.
            number = said.object.rpartition("/")[2]
            objects += [number] if is_bare(number) and number != said.object else []
        for subject in {entity_name(type, key) for type in self._types}:
            for object in objects:
                if (other := said._replace(subject=subject, object=object)) != said:
                    yield other

    def current(self, stored: Spelling) -> Spelling:
        today = stored._replace(subject=entity_name(self._type, self._key(stored.subject)))
        if stored.object is None or not (reader := self._readers.get(stored.predicate)):
            return today
        quoted = _is_spelling_of(stored.quote, stored.object)
        try:
            if quoted and reader.read(stored.quote)[0] == stored.quote:
                return today._replace(object=stored.quote, quote=None)
            value, quote, _ = reader.read(stored.object)
        except InvalidInput:
            return today
        if value is EMPTY:
            is_there = (today.subject, today.predicate) in self._placeholders()
            return today._replace(object=None) if is_there else today
        if value == stored.object:
            return today
        return today._replace(object=value, quote=stored.quote or quote)

    def _key(self, subject: str) -> str:
        """A subject without any type that the table has put before it."""
        for type in filter(None, self._types):
            if is_bare(key := subject.removeprefix(f"{type}/")):
                return key
        return subject


def _is_spelling_of(quote: str | None, value: Any) -> bool:
    """A correction may keep the quote of the claim that it corrects."""
    return quote is not None and quote != value and value in candidate(quote).values.values()
