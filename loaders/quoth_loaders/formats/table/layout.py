"""What a table's columns stand for, and its rows with their keys."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from operator import length_hint
from typing import Any, NamedTuple

from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth.model.schema import ANY, Predicate, Schema
from quoth_loaders.formats.table.keys import JOIN, entity_name, key_part
from quoth_loaders.inferred import inferred_version
from quoth_loaders.messages import rejected, shown
from quoth_loaders.recorded import ColumnNames
from quoth_loaders.records.base import Bad, Records, by_name
from quoth_loaders.records.names import column_named, find, fold, respelled

SHAPES = 1_000
"""How many different sets of columns are remembered. Each JSON record may have its own."""

_KEPT_BYTES, _ROW_BYTES, _CELL_BYTES = 5_000_000, 700, 50


class Column(NamedTuple):
    """A column that makes claims. `declared` is what the schema says of its predicate."""

    name: str
    predicate: str
    declared: Predicate | None
    is_key: bool

    @property
    def links(self) -> bool:
        return self.declared is not None and self.declared.object == "entity"


_Plan = tuple[list[str | None], tuple[Column, ...]]


class KeyedRow(NamedTuple):
    """A row as the file has it. Its `subject` is empty if it has no key.

    A note among the rows has no `columns`.
    """

    where: str
    key: list[str]
    subject: str
    cells: dict[str, Any]
    columns: tuple[Column, ...]
    is_note: bool = False


class Layout:
    """`names` holds the source's earlier spellings of its columns, and `type` is its rows'."""

    def __init__(
        self, records: Records, defined: Mapping[str, Schema], names: ColumnNames, type: str | None
    ) -> None:
        self.records, self._options = records, records.options
        self._defined, self._names, self._type = defined, names, type
        self._plans: dict[tuple[str, ...], _Plan] = {}
        self._kept: list[KeyedRow | Rejected] | None = None

    def rows(self) -> Iterator[KeyedRow | Rejected]:
        """Each row that is not blank. Can be read repeatedly, and a small table is parsed once."""
        if self._kept is not None:
            yield from self._kept
            return
        # The size of a nested value is not quickly told.
        kept, room = [], _KEPT_BYTES if self.records.text else -1
        for row in self._read():
            if room >= 0:
                cells = row.cells.values() if isinstance(row, KeyedRow) else ()
                room -= _ROW_BYTES + _CELL_BYTES * len(cells) + sum(map(length_hint, cells))
                kept.append(row)
            yield row
        self._kept = kept if room >= 0 else None

    def _read(self) -> Iterator[KeyedRow | Rejected]:
        records = self.records
        for where, values, _ in records:
            cells = values.certain if isinstance(values, Bad) else by_name(values)
            key, columns = self.plan(tuple(cells))
            try:
                parts = [key_part(column, cells) for column in key]
            except InvalidInput as error:
                yield rejected(where, error)
                continue
            subject = entity_name(self._type, JOIN.join(parts).strip()) if any(parts) else ""
            if isinstance(values, Bad):
                yield rejected(where, InvalidInput(values.message), subject if all(parts) else None)
            elif len(cells) == 1 and self._is_note(subject):
                yield KeyedRow(where, parts, subject, cells, (), is_note=True)
            elif subject or any(cell not in (None, "") for cell in cells.values()):
                yield KeyedRow(where, parts, subject, cells, columns)
            elif not cells and (records.nulls or records.text):
                # Unlike {"a": null}, {} is not how JSON has a spreadsheet's empty row.
                yield KeyedRow(where, parts, subject, cells, columns)

    def _is_note(self, alone: str) -> bool:
        """Whether a cell that is alone in its row, such as "Source: the census", is no key."""
        return " " in alone and self.records.text and len(self.records.columns) > 1

    @cached_property
    def schema(self) -> Schema:
        """An inferred schema names no column but the entities, so it fits every later version."""
        records = self.records
        if records.sample and records.wanted.missing(records.sample):
            raise records.wanted.refusal(records.file, records.sample)
        lists = self._holding_lists()
        marked = [f"{name}[]" if name in lists else name for name in self.entities]
        version = self._options.schema_version or inferred_version("table", marked)
        if schema := self._defined.get(version):
            for name in self.entities:
                declared = schema.predicate(find(name, schema.predicates) or name)
                if declared and declared.object != "entity":
                    raise InvalidInput(
                        f"Schema {version} says that {shown(name)} holds values, not entities. "
                        "Drop --entity, or name another schema."
                    )
            return schema
        return Schema(
            version=version,
            description="Inferred from a table: each column holds one value for a key.",
            predicates={
                name: Predicate(cardinality="many" if name in lists else "one")
                for name in self.entities
            }
            | {ANY: Predicate(cardinality="one", object={})},
        )

    @cached_property
    def entities(self) -> dict[str, tuple[str, str | None]]:
        """The predicates that --entity names, each with its column and the type it links to."""
        sample = self.records.sample
        renamed = self._renamed(sample)
        columns = {renamed.get(column) or column.strip(): column for column in sample}
        entities = {}
        for flag in self._options.entities:
            given, type = linked(flag, columns)
            name = column_named(given, columns)
            column = columns.get(name or "", given)
            spelled = renamed.get(column) or self._names.spell(name or given, self.records.twins)
            entities[spelled] = column, type
        return dict(sorted(entities.items()))

    def _holding_lists(self) -> set[str]:
        """The entity columns in which some row names several. Finding them takes a reading."""
        if self.records.text or not self.entities or self._options.schema_version in self._defined:
            return set()
        return {
            name
            for _, values, _ in self.records
            if isinstance(values, dict)
            for name, (column, _) in self.entities.items()
            if isinstance(cell := values.get(column), list) and cell
        }

    def _renamed(self, columns: Collection[str]) -> dict[str | None, str]:
        named = self._options.columns.items()
        return {self.records.column(column, columns): name for name, column in named}

    def plan(self, names: tuple[str, ...]) -> _Plan:
        """The key's columns among these, and those that make claims."""
        if (plan := self._plans.get(names)) is None:
            if len(self._plans) >= SHAPES:
                self._plans.clear()
            plan = self._plans[names] = self._plan(names)
        return plan

    def _plan(self, names: tuple[str, ...]) -> _Plan:
        schema, options, records = self.schema, self._options, self.records
        key = [records.column(name, names) for name in options.key]
        ignored = {records.column(name, names) for name in options.ignore}
        linking = {records.column(column, names) for column, _ in self.entities.values()}
        renamed = self._renamed(names)
        beside = [name.strip() for name in (*names, *records.twins)]
        declared_names = schema.predicates.keys() - {ANY}
        columns = []
        for column in names:
            if column in ignored:
                continue
            name = renamed.get(column) or column.strip()
            if column in key and column not in renamed and column not in records.twins:
                # JSON records may each spell the key's name in their own way.
                name = next(
                    (each.strip() for each in records.sample if fold(each) == fold(name)), name
                )
            name = respelled(name, sorted(declared_names), () if column in renamed else beside)
            if column not in renamed and name not in declared_names:
                name = self._names.spell(name, beside)
            made = Column(column, name, schema.predicate(name), column in key)
            if not made.is_key or column in linking or self._holds_key(made):
                columns.append(made)
        return key, tuple(columns)

    def _holds_key(self, column: Column) -> bool:
        """Whether a key's column makes claims too. It needs a heading, and room in the schema."""
        declared, records = column.declared, self.records
        if not declared or column.links or declared.required or not column.predicate:
            return False
        if column.name.isdecimal() and column.predicate == column.name:
            return not records.text
        return column.predicate in self.schema.predicates or declared.object == {}


def linked(flag: str, columns: Collection[str]) -> tuple[str, str | None]:
    """The column and the type in an --entity such as customer_id=Customer."""
    column, sign, type = flag.rpartition("=")
    if not sign or find(flag, columns):
        return flag, None
    if not (column.strip() and type.strip()):
        raise InvalidInput(f"Write --entity {flag} as COLUMN, or as in customer_id=Customer.")
    return column.strip(), type.strip()
