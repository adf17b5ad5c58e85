"""What a source remembers of how its table is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from quoth.ledger import Note, system_receipt
from quoth.model.provenance import Source
from quoth_loaders.column_types import ColumnType
from quoth_loaders.options import Options
from quoth_loaders.recorded import READ_AS

_COLUMNS = 5_000
"""The most columns whose types are remembered, which keeps the note within a claim's size."""


@dataclass(frozen=True)
class TableMemory:
    """`type` and `join` are the flags. `former_types` are those that its rows had before."""

    type: str | None = None
    join: bool = False
    former_types: tuple[str, ...] = ()
    columns: Mapping[str, ColumnType] = field(default_factory=dict)

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "TableMemory":
        """What a `note` with these fields holds."""
        columns = {name: ColumnType(**type) for name, type in fields.get("columns", {}).items()}
        former = tuple(fields.get("former_types", ()))
        return cls(fields.get("type"), fields.get("join", False), former, columns)

    def with_flags(self, options: Options) -> "TableMemory":
        """--type and --join each take the place of what was given before."""
        if not (options.type or options.join):
            return self
        type = options.type and options.type.strip()
        former = sorted({*self.former_types, self.type or ""} - {type, ""})
        return replace(self, type=type, join=options.join, former_types=tuple(former))

    def note(self, source: Source, run: str) -> Note:
        columns = {
            name: {part: value for part, value in type._asdict().items() if value}
            for name, type in islice(self.columns.items(), _COLUMNS)
            if len(name) <= 100 and name.isprintable()
        }
        fields = {"type": self.type, "join": self.join, "former_types": list(self.former_types)}
        given = {name: value for name, value in (fields | {"columns": columns}).items() if value}
        by = system_receipt("quoth/table/1", run)
        return Note(by, source.name, READ_AS, None, given, sources=[source])
