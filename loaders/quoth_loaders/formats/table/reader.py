"""The rows of a table as statements."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any

from quoth.format.encoding import digest
from quoth.ledger import Note, RowGroup
from quoth.model.errors import InvalidInput
from quoth.model.load import Item, Rejected, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Predicate, Schema
from quoth.model.statement import IS_A, Statement
from quoth_loaders.cell_values import is_placeholder
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.table.keys import SeenKeys, is_bare
from quoth_loaders.formats.table.layout import SHAPES, KeyedRow, Layout
from quoth_loaders.formats.table.memory import TableMemory
from quoth_loaders.formats.table.respelling import TableRespelling
from quoth_loaders.formats.table.survey import TableSurvey
from quoth_loaders.formats.table.totals import is_labelled
from quoth_loaders.formats.table.values import EMPTY, CellReader, cell_readers
from quoth_loaders.inferred import DATED, TYPES
from quoth_loaders.messages import listed, rejected, shown
from quoth_loaders.options import Options
from quoth_loaders.recorded import ColumnNames
from quoth_loaders.records import SUFFIXES, open_records
from quoth_loaders.records.base import Unread, Wanted

_NAME = "name"
"""The predicate that a node shows in place of its entity's name."""

_UNDER = {
    schema.version: Provenance(schema_version=schema.version) for schema in (TYPES, *DATED.values())
}


class Table(Format):
    """It is never recognised, since only the user can say which column is the key.

    The file is read twice: first for a `TableSurvey`, then for its rows.
    """

    complete = True
    suffixes = SUFFIXES

    def __init__(self, file: File, options: Options, defined: Mapping[str, Schema]) -> None:
        super().__init__(file, options, defined)
        if not options.key:
            raise InvalidInput("A table needs --key: the column that says what a row is about.")
        wanted = Wanted([[name] for name in options.key], "Name one of its columns in --key.")
        self.records = open_records(file, options, wanted)
        self._source = options.source or file.name
        self.spellings.single_precision = self.records.single_precision

    def schemas(self) -> tuple[Schema, ...]:
        schema, readers = self._layout.schema, self._readers
        dated = {name: each.type.kind for name, each in readers.items() if each.type.kind in DATED}
        others = [TYPES] if self._memory.type and IS_A not in schema.predicates else []
        if not self.options.schema_version:
            others += [DATED[kind] for kind in sorted(set(dated.values()))]
        elif schema.version not in self.defined:
            # Every receipt must name this version, so it has to declare the dates itself.
            declared = {
                name: Predicate(cardinality="one", object={"anyOf": [{"format": kind}, {}]})
                for name, kind in dated.items()
            }
            schema = schema.model_copy(update={"predicates": declared | schema.predicates})
        return (schema, *others)

    def provenance(self, default: Provenance) -> Provenance:
        return default.model_copy(update={"schema_version": self._layout.schema.version})

    def notes(self, default: Provenance, run: str) -> list[Note]:
        """What the source is to remember for its next version."""
        assert isinstance(default.source, Source)
        findings, readers = self._survey.findings.items(), self._readers
        found = {name: f.type for name, f in findings if f.lasting and readers[name].is_inferred}
        before = {} if self._survey.is_first else self._memory.columns
        kept = {name: type for name, type in before.items() if name not in self._survey.findings}
        return [replace(self._memory, columns=found | kept).note(default.source, run)]

    def respelling(self) -> TableRespelling | None:
        """How the claims of earlier versions are spelled today. A first load needs none."""
        if self._survey.is_first and not self.recorded.was_loaded(self._source):
            return None
        return TableRespelling(self._memory, self._readers, self._placeholders)

    def _placeholders(self) -> set[tuple[str, str]]:
        return {
            (self._survey.recased.get(row.subject, row.subject), column.predicate)
            for row in self._layout.rows()
            if isinstance(row, KeyedRow)
            for column in row.columns
            if isinstance(cell := row.cells[column.name], str) and is_placeholder(cell.strip())
        }

    def items(self) -> Iterator[Item]:
        for row in self._rows():
            if isinstance(row, Rejected):
                yield row
            else:
                yield from self._claims(row)

    def parts(self) -> Iterator[Item | RowGroup]:
        """As `items`, with each row as a part, whose statements are made only if it is new."""
        digests: dict[tuple[str, ...], str] = {}
        for row in self._rows():
            if isinstance(row, Rejected):
                yield row
                continue
            if row.is_note:
                continue
            if (shape := tuple(row.cells)) not in digests:
                if len(digests) > SHAPES:
                    digests.clear()
                plan = [self._readers[column.predicate].settings for column in row.columns]
                how = (self._layout.schema.version, self._memory.type, shape, plan)
                digests[shape] = digest(ascii(how))
            content = _spelled((digests[shape], row.subject, *row.cells.values()))
            yield RowGroup(blake2b(content, digest_size=12).hexdigest(), partial(self._claims, row))

    @cached_property
    def _names(self) -> ColumnNames:
        return self.recorded.names(self._source)

    @cached_property
    def _memory(self) -> TableMemory:
        return self._remembered.with_flags(self.options)

    @cached_property
    def _remembered(self) -> TableMemory:
        # Pipes all have one name, so what one held says nothing of the next.
        is_named = self.options.source or self.file.uri
        return TableMemory.of(self.recorded.table(self._source) if is_named else {})

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.records, self.defined, self._names, self._memory.type)

    @cached_property
    def _survey(self) -> TableSurvey:
        return TableSurvey(self._layout, self._memory, self.recorded, retracts=self.retracts)

    @cached_property
    def _readers(self) -> dict[str, CellReader]:
        return cell_readers(self._layout, self._survey)

    def _rows(self) -> Iterator[KeyedRow | Rejected]:
        """The rows that make claims, and the bad ones. Remarks are counted here, since the
        statements of a row that was loaded before are never made."""
        survey, readers = self._survey, self._readers
        watched = {name for name, finding in survey.findings.items() if finding.mixed}
        if self._memory.type:
            watched |= {name for name, reader in readers.items() if reader.links_untyped}
        odd: Counter[str] = Counter()
        examples: dict[str, str] = {}
        with closing(SeenKeys()) as seen:
            for index, row in enumerate(self._layout.rows()):
                if index in survey.totals:
                    self.remarks["rows of totals were passed over"] += 1
                    continue
                if survey.recased:
                    row = self._recased(row)
                if isinstance(row, KeyedRow) and (problem := self._problem(index, row, seen)):
                    row = rejected(row.where, InvalidInput(problem), row.subject or None)
                if isinstance(row, KeyedRow):
                    self._remark_on(row)
                    for name, predicate, _, _ in row.columns if watched else ():
                        if predicate in watched and readers[predicate].is_odd(row.cells[name]):
                            odd[predicate] += 1
                            examples.setdefault(
                                predicate, f"{shown(row.cells[name])} at {row.where}"
                            )
                yield row
        self._report(odd, examples)
        if not survey.is_first and self._memory.type != self._remembered.type:
            self._warn_of_new_names()

    def _warn_of_new_names(self) -> None:
        """Only a load of another table can change that table's links."""
        type = self._memory.type
        names = (row.subject for row in self._layout.rows() if isinstance(row, KeyedRow))
        if name := next((n for n in names if is_bare(n.removeprefix(f"{type}/"))), None):
            self.warnings.append(
                f"Rows have new names, such as {name}, and other tables' links still have the old. "
                f"Load those tables again, with --entity COLUMN{f'={type}' if type else ''}."
            )

    def _recased(self, row: KeyedRow | Rejected) -> KeyedRow | Rejected:
        if (subject := self._survey.recased.get(row.subject or "")) is None:
            return row
        if isinstance(row, Rejected):
            return row.model_copy(update={"subject": subject})
        self.remarks["keys have changed only in case, and name the same entities as before"] += 1
        return row._replace(subject=subject)

    def _problem(self, index: int, row: KeyedRow, seen: SeenKeys) -> str | None:
        if not row.subject:
            return f"The row has no key: fill in {' or '.join(map(shown, self.options.key))}."
        if not row.is_note and (first := seen.add(row.subject, row.where)):
            return (
                f"The key {shown(row.subject)} is also at {first}. "
                "Remove one row, or add a column to --key."
            )
        if lacking := self._survey.cut_short.get(index):
            return (
                f"The row ends before the column {shown(lacking)}, for which it had a value. Was "
                "the file cut short? To empty its last cells, end the row with their delimiters."
            )
        return None

    def _remark_on(self, row: KeyedRow) -> None:
        if row.is_note:
            self.remarks["rows hold only a note, and were passed over"] += 1
        if not all(row.key):
            self.remarks["rows have a key with an empty part"] += 1
        if self._survey.has_labelled_rows and is_labelled(row):
            self.remarks["rows are labelled as totals, but do not add up, and were loaded"] += 1

    def _report(self, odd: Counter[str], examples: Mapping[str, str]) -> None:
        self.remarks.update(self.records.remarks)
        if kept := sorted(self._names.kept):
            remark = f"columns keep the spelling that they had before ({listed(kept)})"
            self.remarks[remark] = len(kept)
        for name, reader in self._readers.items():
            if reader.is_inferred:
                self.types[name] = reader.type.kind
                if reason := self._survey.findings[name].reason:
                    self.warnings.append(f"Column {shown(name)} is text: {reason}.")
            if odd[name] and reader.links_untyped:
                self.warnings.append(
                    f"Column {shown(name)} links to bare numbers, such as {examples[name]}. To "
                    f"link to the rows of a table, give their type: --entity {name}=TYPE."
                )
            elif odd[name]:
                remark = f"cells of {shown(name)} are no {reader.type.kind}, and stay text"
                self.remarks[f"{remark} ({examples[name]})"] = odd[name]

    def _claims(self, row: KeyedRow) -> Iterator[Row | Rejected]:
        """A statement for each cell that is not empty, and one for the row's type."""
        where, _, subject, cells, columns, _ = row
        if (type := self._memory.type) and not row.is_note:
            under = None if IS_A in self._layout.schema.predicates else _UNDER[TYPES.version]
            yield Row(Statement(subject=subject, predicate=IS_A, object=type), under, where)
        for column, predicate, _, is_key in columns:
            cell, reader = cells[column], self._readers[predicate]
            if is_key and predicate == _NAME and cell == subject and len(columns) > 1:
                # The node has this name already, and an alias must be free to change it.
                continue
            for given in cell if reader.splits and isinstance(cell, list) else (cell,):
                given = given.strip() if isinstance(given, str) else given
                if not given and given != 0:
                    continue
                try:
                    if not isinstance(given, str):
                        _check(given)
                    value, quote, schema = reader.read(given)
                    if value is not EMPTY:
                        said = Statement(
                            subject=subject, predicate=predicate, object=value, quote=quote
                        )
                        yield Row(said, _UNDER[schema] if schema else None, where)
                except InvalidInput as error:
                    named = error.__class__(f"Column {shown(column)}: {error}")
                    yield rejected(where, named, subject, predicate)


def _spelled(cells: tuple[Any, ...]) -> bytes:
    """Bytes that no other cells have. Most rows are plain text, which is far quicker to join."""
    if set(map(type, cells)) == {str}:
        text = "\0".join(cells)
        if text.count("\0") < len(cells):
            return text.encode(errors="surrogatepass")
    return repr(cells).encode()


def _check(value: Any) -> None:
    if isinstance(value, Unread):
        raise InvalidInput(value.message)
    if isinstance(value, float) and math.isinf(value):
        raise InvalidInput("The number is infinite, which JSON cannot hold. Empty the cell.")
