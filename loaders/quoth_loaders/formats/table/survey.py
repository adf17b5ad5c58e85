"""A first reading of a table: its columns' types, and how its rows meet what the graph has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from operator import attrgetter

from quoth.model.errors import InvalidInput
from quoth_loaders.cell_values import candidate
from quoth_loaders.column_types import FORCED, ColumnType, TypeChoice, TypeFinder
from quoth_loaders.formats.table.keys import is_bare
from quoth_loaders.formats.table.layout import Column, KeyedRow, Layout
from quoth_loaders.formats.table.memory import TableMemory
from quoth_loaders.formats.table.totals import is_labelled, totals
from quoth_loaders.messages import shown
from quoth_loaders.recorded import Recorded
from quoth_loaders.records.base import Short
from quoth_loaders.records.names import fold

_AT_ONCE = 1_000


class TableSurvey:
    """Rows are known by their index among those that `Layout.rows` gives.

    `findings` holds the type of each predicate that has values. `totals` are the rows to pass
    over, and `cut_short` those that would end a claim by being short, each with a column that it
    lacks. `recased` gives the source's own spelling of each key whose case has changed.
    """

    def __init__(
        self, layout: Layout, memory: TableMemory, recorded: Recorded, *, retracts: bool
    ) -> None:
        self._layout, self._memory, self._recorded = layout, memory, recorded
        self._options = layout.records.options
        self._source = self._options.source or layout.records.file.name
        self.is_first = not recorded.examples([self._source], limit=1)
        self.columns: dict[str, Column] = {}
        self._finders: dict[str, TypeFinder] = {}
        self.totals: set[int] = set()
        self.cut_short: dict[int, str] = {}
        self.has_labelled_rows = short = False
        recasing = recorded.recasing(self._source, is_first=self.is_first)
        for page in _pages(self._rows()):
            keys = [row.subject for _, row in page]
            short = short or any(type(row.cells) is Short for _, row in page)
            plain = [row for _, row in page if not is_labelled(row)]
            self.has_labelled_rows |= len(plain) < len(page)
            self._see(plain)
            if self.is_first:
                self._refuse_shared_numbers(keys)
            else:
                recasing.add(keys)
        self.recased = recasing.pairs()
        self.findings = self._decide()
        if self.has_labelled_rows:
            self._find_totals()
        if short and retracts and not self.is_first:
            for page in _pages(each for each in self._rows() if type(each[1].cells) is Short):
                self._find_cut_short(page)

    @property
    def has_decimal_commas(self) -> bool:
        return any("," in finder.marks for finder in self._finders.values())

    def settles_mark(self, predicate: str) -> bool:
        """Whether a column's cells show its decimal mark beyond doubt."""
        return len(self._finders[predicate].marks) == 1

    def _rows(self) -> Iterator[tuple[int, KeyedRow]]:
        for index, row in enumerate(self._layout.rows()):
            if isinstance(row, KeyedRow):
                yield index, row

    def _see(self, rows: Iterable[KeyedRow]) -> None:
        for columns, alike in groupby(rows, attrgetter("columns")):
            cells = [row.cells for row in alike if row.subject]
            for column in columns if cells else ():
                finder = self._finders.get(column.predicate) or self._finder(column)
                if not finder.done:
                    finder.see_all([each[column.name] for each in cells])

    def _finder(self, column: Column) -> TypeFinder:
        before = None if self.is_first else self._memory.columns.get(column.predicate)
        named = set(map(fold, self._options.text))
        if column.links or named & {fold(column.name), fold(column.predicate)}:
            before = ColumnType(style=FORCED)
        self.columns[column.predicate] = column
        finder = TypeFinder(self._layout.records, before, is_key=column.is_key)
        self._finders[column.predicate] = finder
        return finder

    def _decide(self) -> dict[str, TypeChoice]:
        finders = self._finders.items()
        return {name: finder.decide() for name, finder in finders if not self.columns[name].links}

    def _find_totals(self) -> None:
        """Labelled rows have had no say in the types so far. Those that are no totals get one."""
        self.totals = totals(self._rows(), self._numbers_in)
        for index, row in self._rows():
            if row.subject and index not in self.totals and is_labelled(row):
                self._see([row])
        self.findings = self._decide()

    def _numbers_in(self, row: KeyedRow) -> dict[str, float]:
        numbers = {}
        for column in row.columns:
            cell = row.cells[column.name]
            if column.is_key or not (finding := self.findings.get(column.predicate)):
                continue
            if isinstance(cell, str):
                kind, values, _, _ = candidate(cell.strip())
                either = values.get(finding.type.style, values.get(".", values.get(",")))
                cell = either if kind == "number" else None
            if type(cell) in (int, float):
                with suppress(OverflowError):
                    numbers[column.predicate] = float(cell)
        return numbers

    def _refuse_shared_numbers(self, keys: list[str]) -> None:
        if self._memory.type or self._memory.join:
            return
        if found := self._recorded.table_with([*filter(is_bare, keys)], besides=self._source):
            other, key = found
            raise InvalidInput(
                f"{self._source} and {other} both have a row with the key {shown(key)}, so the two "
                "rows would become one entity. If they are different things, say what this "
                "table's rows are, as in --type Product. If they are the same thing, give --join. "
                "Nothing was written."
            )

    def _find_cut_short(self, page: list[tuple[int, KeyedRow]]) -> None:
        subjects = {index: self.recased.get(row.subject, row.subject) for index, row in page}
        stated = defaultdict(set)
        for claim in self._recorded.facts(self._source, set(subjects.values())):
            stated[claim.subject].add(claim.predicate)
        _, columns = self._layout.plan(tuple(self._layout.records.columns))
        for index, row in page:
            assert isinstance(row.cells, Short)
            for column in columns:
                if column.name in row.cells.lacks and column.predicate in stated[subjects[index]]:
                    self.cut_short.setdefault(index, column.name)


def _pages(rows: Iterator[tuple[int, KeyedRow]]) -> Iterator[list[tuple[int, KeyedRow]]]:
    while page := list(islice(rows, _AT_ONCE)):
        yield page
