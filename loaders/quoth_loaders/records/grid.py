"""Rows of cells under a header, as in CSV and spreadsheets."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.messages import shown
from quoth_loaders.records.base import NOTHING, Bad, Located, Records, Short, Unread
from quoth_loaders.records.names import fold

Line = tuple[int, list[Any] | Bad]
"""A row's number and its cells: trimmed, and "" where empty."""

SEARCHED = 50
"""Lines in which the header is looked for."""

_LISTED = 20
_ERRORS = frozenset(
    ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!")
) | {"#ERROR!"}


def error_value(text: str) -> Unread:
    """What a spreadsheet shows, and exports, where a formula failed."""
    return Unread(
        f"{shown(text)} is a spreadsheet's error, not a value. Mend it, or empty the cell."
    )


class Grid(Records):
    """Finds the header by the columns that are wanted, so a title above it does no harm."""

    text = True
    ragged = True
    """Whether rows leave out their last cells when those are empty, so a short one is usual."""

    surplus = "Give each column a heading, or empty the cells that have none."
    """What to do about a row with more cells than the header."""

    _header = 0
    _headings: Sequence[str] = ()

    @abstractmethod
    def _lines(self) -> Iterator[Line]: ...

    def _top(self, lines: Iterable[Line]) -> list[tuple[int, list[str]]]:
        """The rows that could be the header."""
        top = []
        for number, cells in lines:
            if number > (self.options.header or SEARCHED):
                break
            if isinstance(cells, list) and self.options.header in (None, number):
                top.append((number, self._as_headings(cells)))
        return top

    def _as_headings(self, cells: list[Any]) -> list[str]:
        """A column with no heading has one only if a flag names it: by its number, or as ""."""
        headings = [" ".join(str(cell).split()) for cell in cells]
        while headings and not headings[-1]:
            headings.pop()
        if all(headings):
            return headings
        unmet = set(map(fold, self._named)) - set(map(fold, filter(None, headings)))
        for index, heading in enumerate(headings):
            if not heading and (names := unmet & {str(index + 1), ""}):
                unmet.remove(name := max(names))
                headings[index] = name or " "
        return headings

    def _header_among(self, top: list[tuple[int, list[str]]]) -> tuple[int, list[str]] | None:
        fitting = [row for row in top if not self.wanted.missing(row[1])]
        # A title may be the very name of the key, but it stands alone on its line.
        return min(fitting, key=lambda row: sum(map(bool, row[1])) == 1, default=None)

    def _no_header(self, top: list[tuple[int, list[str]]]) -> InvalidInput:
        widest = max((row for _, row in top[:5]), key=len, default=[])
        hint = ""
        if "" in widest:
            hint = f" Name a column with no heading by its number, here {widest.index('') + 1}."
        return self.wanted.refusal(self.file, [cell for cell in widest if cell], hint)

    def _use_header(self, number: int, headings: list[str]) -> None:
        self._header, self._headings = number, headings
        self.columns = [heading for heading in headings if heading]
        for heading, count in Counter(self.columns).items():
            if count > 1:
                raise InvalidInput(
                    f"{self.file.name}:{number}: {count} columns are headed {shown(heading)}. "
                    "Give each a name of its own."
                )

    def _records(self) -> Iterator[Located]:
        name, header = self.file.name, self._header
        unwrap = self.options.unwrap and re.compile(self.options.unwrap, re.DOTALL).fullmatch
        short, short_lines, written, first = 0, [], list(self._headings), True
        for number, cells in self._lines():
            if number == header and isinstance(cells, list):
                written = self._checked_header(cells)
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
            if not _ERRORS.isdisjoint(cells):
                cells = [error_value(cell) if cell in _ERRORS else cell for cell in cells]
            if not header:
                yield f"{name}:{number}", cells, NOTHING
            elif cells[: len(written)] in (written, self._headings):
                self.remarks["lines repeat the header"] += 1
            else:
                if first:
                    self._refuse_second_header(number, cells)
                record, first = self._by_heading(cells), False
                if len(cells) < len(written) and not self.ragged and isinstance(record, dict):
                    record = Short(record)
                    record.lacks = [heading for heading in self._headings[len(cells) :] if heading]
                    if (short := short + 1) <= _LISTED:
                        short_lines.append(str(number))
                yield f"{name}:{number}", record, NOTHING
        if short:
            lines = ", ".join(short_lines + ["..."] * (short > _LISTED))
            label = "lines" if short > 1 else "line"
            self.remarks[
                f"rows are short, and their last cells count as empty ({label} {lines})"
            ] = short

    def _checked_header(self, cells: list[Any]) -> list[Any]:
        for number, cell in enumerate(cells, 1):
            unread = error_value(cell) if cell in _ERRORS else cell
            if isinstance(unread, Unread):
                raise InvalidInput(
                    f"{self.file.name}:{self._header}: the heading of column {number} cannot be "
                    f"read. {unread.message}"
                )
        return cells[: len(self._headings)]

    def _refuse_second_header(self, number: int, cells: list[Any]) -> None:
        """Under a heading that spans columns, the next row heads each, and has no key."""
        under = list(zip_longest(self._headings, cells, fillvalue=""))
        if len(self.wanted.missing(name for name, cell in under if cell != "")) < len(
            self.wanted.columns
        ):
            return
        for (above, left), (heading, right) in pairwise(under):
            if above and not heading and "" not in (left, right):
                raise InvalidInput(
                    f"{self.file.name}:{number}: the header seems to have two rows, "
                    f"{self._header} and {number}. Join them into one, with headings such as "
                    f"{shown(f'{above} {left}')} and {shown(f'{above} {right}')}."
                )

    def _by_heading(self, cells: list[Any]) -> dict[str, Any] | Bad:
        headings = self._headings
        if len(cells) > len(headings) and any(cell != "" for cell in cells[len(headings) :]):
            # A stray delimiter shifts every cell after it, so only the first can be trusted.
            width = max(number for number, cell in enumerate(cells, 1) if cell != "")
            return Bad(
                f"The row has {width} cells, but the header has {len(headings)}. {self.surplus}",
                {headings[0]: cells[0]},
            )
        named = zip(headings, cells)  # noqa: B905 (a keyword would double its cost)
        record = {name: cell for name, cell in named if cell != ""} if "" in cells else dict(named)
        if record.pop("", None) is not None:
            self.remarks["rows have a cell under no heading, which was left out"] += 1
        return record
