"""What a worksheet's XML says that openpyxl does not pass on when it streams saved values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import IO, Any, NamedTuple
from xml.parsers import expat

from quoth.model import limits
from quoth_loaders.records.base import Unread
from quoth_loaders.records.grid import error_value

_ROWS = 1_048_576
"""The most that a sheet can have."""

_UNSAVED = Unread(
    "Its formula has no saved value. Open the workbook in a spreadsheet program, and save it."
)


class _Range(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Sheet:
    """The merged cells, and those that hold an error or a formula that was never calculated.

    `stale` says that the workbook asks to be calculated when it is opened. Programs that write
    such workbooks save 0 for every formula, so if all are 0, none is a value.
    """

    def __init__(self, xml: IO[bytes], name: str, *, stale: bool) -> None:
        self._name = name
        self._positions = import_module("openpyxl.utils.cell")
        self._merged: list[_Range] = []
        self._unread: dict[int, dict[int, Unread]] = defaultdict(dict)
        self._zeros: list[tuple[int, int]] | None = [] if stale else None
        self._row = self._column = 0
        self._cell: dict[str, str] = {}
        self._formula, self._saved = False, ""
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.ParseFile(xml)
        for row, column in self._zeros or ():
            self._unread[row][column] = _UNSAVED
        self.filled = 0
        """The cells to which the latest reading gave the value of a merged range."""
        self.captions = 0
        """The captions that it left out."""

    def rows(self, rows: Iterable[tuple[int, list[Any]]], header: int) -> Iterator[Any]:
        """The rows with their unread cells marked and, below the header, merged cells filled."""
        self.filled = self.captions = 0
        waiting = sorted((r for r in self._merged if r.top > header), key=lambda r: -r.top)
        spanning: list[tuple[_Range, Any]] = []
        for number, cells in rows:
            for column, unread in self._unread.get(number, {}).items():
                cells[column - 1 : column] = [unread]
            content = len(cells) - cells.count("")
            while waiting and waiting[-1].top <= number:
                merged = waiting.pop()
                # What is alone on its row and merged across it is a caption, not a value.
                if merged.left <= len(cells) and (content > 1 or merged.left == merged.right):
                    spanning.append((merged, cells[merged.left - 1]))
                elif content and merged.left <= len(cells) and cells[merged.left - 1] != "":
                    self.captions += 1
                    cells[merged.left - 1], content = "", 0
            spanning = [(r, value) for r, value in spanning if r.bottom >= number and value != ""]
            for merged, value in spanning if content else ():
                cells += [""] * (merged.right - len(cells))
                width = merged.right - merged.left + 1
                cells[merged.left - 1 : merged.right] = [value] * width
                self.filled += width - (merged.top == number)
            yield number, cells

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._cell, self._formula, self._saved = attributes, False, ""
                self._column += 1
            case "v" if self._formula or self._cell.get("t") == "e":
                self._parser.CharacterDataHandler = self._text
            case "f":
                self._formula = True
            case "row":
                self._row, self._column = int(float(attributes.get("r", self._row + 1))), 0
                limits.check(f"A sheet of {self._name}", self._row, _ROWS, "rows")
            case "mergeCell":
                bounds = self._positions.range_boundaries(attributes["ref"])
                if None not in bounds:
                    self._merged.append(_Range(*bounds))

    def _text(self, text: str) -> None:
        self._saved += text

    def _end(self, tag: str) -> None:
        self._parser.CharacterDataHandler = None
        type = self._cell.get("t")
        if not (self._formula or type == "e") or tag.rpartition(":")[2] != "c":
            return
        column = self._column
        if place := self._cell.get("r"):
            column = self._positions.coordinate_to_tuple(place)[1]
        if type == "e":
            self._unread[self._row][column] = error_value(self._saved)
        elif not self._saved and type != "str":
            self._unread[self._row][column] = _UNSAVED
        elif self._saved != "0":
            self._zeros = None
        elif self._zeros is not None:
            self._zeros.append((self._row, column))
