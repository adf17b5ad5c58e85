"""Rows of cells under a header, as in CSV and spreadsheets."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.records.base import NOTHING, Bad, Record, Records, shown

Line = tuple[int, list[Any] | Bad]
"""A row's number and its cells: trimmed, and "" where empty."""

SEARCHED = 50
"""Lines in which the header is looked for."""


class Grid(Records):
    """Finds the header by the columns that are wanted, so a title above it does no harm."""

    text = True
    _header = 0
    _headings: list[str]

    @abstractmethod
    def _lines(self) -> Iterator[Line]: ...

    def _top(self, lines: Iterable[Line]) -> list[tuple[int, list[str]]]:
        """The rows that could be the header."""
        top = []
        for number, cells in lines:
            if number > (self.options.header or SEARCHED):
                break
            if isinstance(cells, list) and self.options.header in (None, number):
                top.append((number, [" ".join(str(cell).split()) for cell in cells]))
        return top

    def _header_among(self, top: list[tuple[int, list[str]]]) -> tuple[int, list[str]] | None:
        fitting = [row for row in top if not self.wanted.missing(row[1])]
        # A title may be the very name of the key, but it stands alone on its line.
        return min(fitting, key=lambda row: sum(map(bool, row[1])) == 1, default=None)

    def _no_header(self, top: list[tuple[int, list[str]]]) -> InvalidInput:
        widest = max(([cell for cell in row if cell] for _, row in top[:5]), key=len, default=[])
        return self.wanted.refusal(self.file, widest)

    def _use_header(self, number: int, headings: list[str]) -> None:
        while headings and not headings[-1]:
            headings.pop()
        self._header, self._headings = number, headings
        self.columns = [heading for heading in headings if heading]
        for heading, count in Counter(self.columns).items():
            if count > 1:
                raise InvalidInput(
                    f"{self.file.name}:{number}: {count} columns are headed {shown(heading)}. "
                    "Give each a name of its own."
                )

    def _records(self) -> Iterator[Record]:
        name, header = self.file.name, self._header
        unwrap = self.options.unwrap and re.compile(self.options.unwrap, re.DOTALL).fullmatch
        for number, cells in self._lines():
            if number == header or (isinstance(cells, list) and cells.count("") == len(cells)):
                continue
            if number < header:
                self.remarks["lines above the header were passed over"] += 1
                continue
            if isinstance(cells, Bad):
                yield f"{name}:{number}", cells, NOTHING
                continue
            if unwrap:
                matches = ((cell, isinstance(cell, str) and unwrap(cell)) for cell in cells)
                cells = [(found[1] or "").strip() if found else cell for cell, found in matches]
            if not header:
                yield f"{name}:{number}", cells, NOTHING
            elif cells[: len(self._headings)] == self._headings:
                self.remarks["lines repeat the header"] += 1
            else:
                yield f"{name}:{number}", self._named(cells), NOTHING

    def _named(self, cells: list[Any]) -> dict[str, Any] | Bad:
        headings = self._headings
        if len(cells) > len(headings) and any(cell != "" for cell in cells[len(headings) :]):
            # A stray delimiter shifts every cell after it, so only the first can be trusted.
            return Bad(
                f"The row has {len(cells)} cells, but the header has {len(headings)}. "
                "Remove the surplus, or quote a cell that holds the delimiter.",
                {headings[0]: cells[0]},
            )
        record = {name: cell for name, cell in zip(headings, cells, strict=False) if cell != ""}
        if record.pop("", None) is not None:
            self.remarks["rows have a cell under no heading, which was left out"] += 1
        return record
