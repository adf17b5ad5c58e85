"""A table's cells as the objects of claims."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.cell_values import is_placeholder
from quoth_loaders.cells import Cells, Convert, as_name
from quoth_loaders.column_types import FORCED, ColumnType
from quoth_loaders.formats.table.keys import entity_name, is_bare
from quoth_loaders.formats.table.layout import Column, Layout
from quoth_loaders.formats.table.survey import TableSurvey
from quoth_loaders.inferred import DATED
from quoth_loaders.messages import shown
from quoth_loaders.records.names import fold

EMPTY = object()
"""The value of a placeholder, which makes no claim."""

Value = tuple[Any, str | None, str | None]
"""An object, its quote, and the schema version that it needs, if that is not the table's own."""


class CellReader:
    """Reads the cells of one column. This one leaves them as they are, for the schema to judge.

    `settings` holds all that decides what it makes of a cell.
    """

    type = ColumnType()
    is_inferred = links_untyped = splits = False

    def __init__(self, column: Column, *settings: object) -> None:
        self.settings = (column.name, column.predicate, column.is_key, *settings)

    def read(self, cell: Any) -> Value:
        return cell, None, None

    def is_odd(self, cell: Any) -> bool:
        """Whether the report should point the cell out."""
        return False

    def dump(self) -> list[Any]:
        """Plain data, from which `load_reader` makes one that reads alike."""
        return ["plain"]


class Links(CellReader):
    """Names of entities, which are rows of a table with the type `to`, if that is given."""

    def __init__(self, column: Column, to: str | None, recased: Mapping[str, str]) -> None:
        self.splits = bool(column.declared and column.declared.cardinality == "many")
        super().__init__(column, to, self.splits)
        self._to, self._recased = to, recased
        self.links_untyped = to is None

    def read(self, cell: Any) -> Value:
        if isinstance(name := as_name(cell), str):
            name = entity_name(self._to, self._recased.get(name, name))
        return name, None, None

    def is_odd(self, cell: Any) -> bool:
        return isinstance(name := as_name(cell), str) and is_bare(name)

    def dump(self) -> list[Any]:
        return ["links", self._to, self.splits, self._recased]


class Declared(CellReader):
    """Values of the type that the schema gives. The column still settles how they are written."""

    def __init__(
        self, column: Column, cells: Cells, wanted: Mapping[str, Any], found: ColumnType
    ) -> None:
        super().__init__(column, found, cells.decimal_commas)
        self._cells, self._wanted, self._found = cells, wanted, found
        self._convert: Convert = cells.converter(wanted) or (lambda cell: cell)

    def read(self, cell: Any) -> Value:
        if self._found.kind in DATED and isinstance(cell, str):
            cell = self._found.read(cell) or cell
        return self._convert(cell), None, None

    def dump(self) -> list[Any]:
        return ["declared", astuple(self._cells), self._wanted, self._found]


class Inferred(CellReader):
    """Values of the type that the column's cells give. With `as_text`, numbers become text too."""

    is_inferred = True

    def __init__(self, column: Column, type: ColumnType, *, as_text: bool, own: bool) -> None:
        super().__init__(column, type, as_text)
        self.type, self._is_key, self._as_text = type, column.is_key, as_text
        self._schema = DATED[type.kind].version if type.kind in DATED and not own else None

    def read(self, cell: Any) -> Value:
        if not isinstance(cell, str):
            return _spelling(cell) if self._as_text else cell, None, None
        if self.type.kind == "text":
            return cell, None, None
        if (value := self.type.read(cell)) is None:
            return EMPTY if is_placeholder(cell) and not self._is_key else cell, None, None
        return value, None if _spelling(value) == cell else cell, self._schema

    def is_odd(self, cell: Any) -> bool:
        text = cell.strip() if isinstance(cell, str) else ""
        return bool(text) and self.type.read(text) is None and not is_placeholder(text)

    def dump(self) -> list[Any]:
        return ["inferred", self.type, self._is_key, self._as_text]


def load_reader(sent: list[Any]) -> CellReader:
    """A reader from its `dump`. It gives the same objects and quotes."""
    column = Column("", "", None, is_key=False)
    match sent:
        case ["links", to, splits, recased]:
            links = Links(column, to, recased)
            links.splits = splits
            return links
        case ["declared", cells, wanted, found]:
            return Declared(column, Cells(*cells), wanted, ColumnType(*found))
        case ["inferred", type, is_key, as_text]:
            keyed = column._replace(is_key=is_key)
            return Inferred(keyed, ColumnType(*type), as_text=as_text, own=True)
    return CellReader(column)


def cell_readers(layout: Layout, survey: TableSurvey) -> dict[str, CellReader]:
    """The reader for each predicate that the table has."""
    return {name: _reader(column, layout, survey) for name, column in survey.columns.items()}


def _reader(column: Column, layout: Layout, survey: TableSurvey) -> CellReader:
    records, options = layout.records, layout.records.options
    if column.declared is None:
        return CellReader(column)
    if isinstance(wanted := column.declared.object, str):
        types = {fold(name): to for name, (_, to) in layout.entities.items()}
        return Links(column, types.get(fold(column.predicate)), survey.recased)
    found = survey.findings[column.predicate].type
    alternatives = wanted.get("anyOf")
    if not wanted or (isinstance(alternatives, list) and {} in alternatives):
        # A spreadsheet makes a number of 20500 unasked, even beside 01234.
        as_text = found.style == FORCED or (found.kind == "text" and records.text)
        return Inferred(column, found, as_text=as_text, own=bool(options.schema_version))
    cells = Cells.of(options, records)
    cells.decimal_commas |= survey.has_decimal_commas
    if found.kind == "number" and survey.settles_mark(column.predicate):
        cells.decimal = found.style
    convert = cells.converter(wanted)
    if found.style == FORCED and convert not in (None, as_name):
        raise InvalidInput(
            f"Schema {layout.schema.version} gives {shown(column.predicate)} a type. "
            "Drop --text, or name another schema."
        )
    if convert is None:
        return CellReader(column)
    if wanted.get("format") not in DATED and found.kind in DATED:
        found = ColumnType()
    return Declared(column, cells, wanted, found)


def _spelling(value: Any) -> Any:
    """A number or a truth value as JSON writes it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int | float) else value
