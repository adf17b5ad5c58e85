"""A keyed table: one claim a cell, with the row's key as subject and the column as predicate."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import Any

from quoth.model.errors import InvalidInput
from quoth.model.load import Item, Row
from quoth.model.provenance import Provenance
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement
from quoth_loaders.cells import Cells, Convert, as_name
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.inferred import inferred_version
from quoth_loaders.options import Options
from quoth_loaders.records import SUFFIXES, open_records
from quoth_loaders.records.base import Bad, Wanted, find, fold, rejected, shown

JOIN = " / "
"""What stands between the parts of a key of several columns."""

_SHAPES = 1_000
_TOTALS = frozenset(("total", "totals", "grand total", "sum"))


class Table(Format):
    """It is never recognised, since only the user can say which column is the key."""

    complete = True
    suffixes = SUFFIXES

    def __init__(self, file: File, options: Options, defined: Mapping[str, Schema]) -> None:
        super().__init__(file, options, defined)
        if not options.key:
            raise InvalidInput("A table needs --key: the column that says what a row is about.")
        self._wanted = Wanted([[name] for name in options.key], "Name one of its columns in --key.")
        self._records = open_records(file, options, self._wanted)
        self._cells = Cells(options, self._records)
        self._renamed = {fold(column): name for name, column in options.columns.items()}
        self._entities = set(map(fold, options.entities))
        self._left_out = set(map(fold, options.ignore))
        self._left_out |= set(map(fold, options.key)) - self._entities

    def schemas(self) -> tuple[Schema, ...]:
        return (self._schema,)

    def provenance(self, default: Provenance) -> Provenance:
        return default.model_copy(update={"schema_version": self._schema.version})

    @cached_property
    def _columns(self) -> list[str]:
        """The header, or for JSON the keys of the first records."""
        if self._records.columns:
            return list(self._records.columns)
        sample = [_by_name(values) for _, values, _ in islice(self._records, 100)]
        columns = list({key: None for row in sample if isinstance(row, dict) for key in row})
        if columns and self._wanted.missing(columns):
            raise self._wanted.refusal(self.file, columns)
        return columns

    @cached_property
    def _schema(self) -> Schema:
        """An inferred schema names no column but the entities, so it fits every later version."""
        predicates = [self._predicate(column) for column in self._columns]
        entities = sorted({find(name, predicates) or name for name in self.options.entities})
        for name in entities:
            if name not in predicates:
                self.remarks[f"columns named by --entity are not in the file ({shown(name)})"] += 1
        version = self.options.schema_version or inferred_version("table", entities)
        if schema := self.defined.get(version):
            for name in entities:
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
            predicates={name: Predicate(cardinality="one") for name in entities}
            | {ANY: Predicate(cardinality="one", object={})},
        )

    def _predicate(self, column: str) -> str:
        return self._renamed.get(fold(column)) or column.strip()

    def _plan(self, columns: tuple[str, ...]) -> tuple[list[str | None], list["_Column"]]:
        """The key's columns among these, and what to make of the others."""
        schema = self._schema
        plan: list[_Column] = []
        for column in columns:
            if fold(column) in self._left_out:
                continue
            name = self._predicate(column)
            # Two columns that differ only in case must not both take the schema's spelling.
            if (spelled := find(name, schema.predicates)) and spelled not in columns:
                name = spelled if spelled != ANY else name
            declared = schema.predicate(name)
            convert = self._cells.converter(declared.object) if declared else None
            plan.append((column, name, convert))
        return [find(name, columns) for name in self.options.key], plan

    def items(self) -> Iterator[Item]:
        self.schemas()
        with closing(_Keys()) as seen:
            yield from self._rows(seen)
        self.remarks.update(self._records.remarks)

    def _rows(self, seen: "_Keys") -> Iterator[Item]:
        plans: dict[tuple[str, ...], tuple[list[str | None], list[_Column]]] = {}
        for where, values, _ in self._records:
            record = _by_name(values)
            cells = record.certain if isinstance(record, Bad) else record
            if (shape := tuple(cells)) not in plans:
                if len(plans) > _SHAPES:
                    plans.clear()
                plans[shape] = self._plan(shape)
            key, plan = plans[shape]
            subject = _subject(cells, key)
            if isinstance(record, Bad):
                yield rejected(where, InvalidInput(record.message), subject)
            elif subject is None:
                names = " and ".join(map(shown, self.options.key))
                yield rejected(where, InvalidInput(f"The row has no key: fill in {names}."))
            elif first := seen.add(subject, where):
                message = (
                    f"The key {shown(subject)} is also at {first}. "
                    "Remove one row, or add a column to --key."
                )
                yield rejected(where, InvalidInput(message), subject)
            else:
                if subject.lower() in _TOTALS:
                    self.remarks[f"rows are keyed {shown(subject)}, and count as any other"] += 1
                yield from self._claims(where, subject, record, plan)

    def _claims(
        self, where: str, subject: str, record: dict[str, Any], plan: list["_Column"]
    ) -> Iterator[Item]:
        empty = True
        for column, predicate, convert in plan:
            value = record[column]
            if isinstance(value, str):
                value = value.strip()
            if not value and value != 0:
                continue
            empty = False
            try:
                value = convert(value) if convert else value
                yield Row(
                    Statement(subject=subject, predicate=predicate, object=value), None, where
                )
            except InvalidInput as error:
                named = type(error)(f"Column {shown(column)}: {error}")
                yield rejected(where, named, subject, predicate)
        if empty:
            self.remarks["rows have a key and nothing else, so they make no claim"] += 1


class _Keys:
    """The keys met so far. They are kept on disk, since a table may be larger than memory."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE keys (key PRIMARY KEY, place) WITHOUT ROWID")

    def add(self, key: str, where: str) -> str | None:
        """Where the key was met before, if it was."""
        encoded = ascii(key)
        if self._db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (encoded, where)).rowcount:
            return None
        return str(
            self._db.execute("SELECT place FROM keys WHERE key = ?", [encoded]).fetchone()[0]
        )

    def close(self) -> None:
        self._db.close()


_Column = tuple[str, str, Convert | None]
"""A column, its predicate, and what types its cells."""


def _by_name(values: dict[str, Any] | list[Any] | Bad) -> dict[str, Any] | Bad:
    if isinstance(values, list):
        return {str(number): value for number, value in enumerate(values, 1)}
    return values


def _subject(record: dict[str, Any], key: list[str | None]) -> str | None:
    parts = []
    for column in key:
        part = None if column is None else as_name(record[column])
        if isinstance(part, bool):
            part = str(part).lower()
        if not isinstance(part, str) or not (part := part.strip()):
            return None
        parts.append(part)
    return JOIN.join(parts)
