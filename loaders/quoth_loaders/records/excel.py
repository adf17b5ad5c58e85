"""One sheet of an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import cached_property
from importlib import import_module
from typing import Any
from zipfile import ZipFile

from quoth.extras import require
from quoth.model.errors import InvalidInput, QuothError
from quoth_loaders.files import Expansion, File
from quoth_loaders.messages import shown
from quoth_loaders.options import Options
from quoth_loaders.records.base import Wanted
from quoth_loaders.records.grid import Grid, Line
from quoth_loaders.records.names import find
from quoth_loaders.records.sheet import Sheet
from quoth_loaders.records.values import plain

_STALE = re.compile(rb'fullCalcOnLoad="(1|true)"')


class Excel(Grid):
    """The sheet is the one that the user names, or the only one with the wanted columns."""

    described = "a workbook"
    uses = frozenset(("header", "unwrap", "sheet"))

    # A workbook does not say where it comes from, and its real numbers are not text.
    decimal_commas = True

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        super().__init__(file, options, wanted)
        with self._workbook() as book:
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            if options.sheet is not None:
                title = find(options.sheet, sheets)
                if title is None:
                    raise self._choose(f"has no sheet {shown(options.sheet)}", list(sheets))
                sheets = {title: sheets[title]}
            tops = {title: self._top(_rows(sheet)) for title, sheet in sheets.items()}
        headers = {
            title: header
            for title, top in tops.items()
            if (header := (0, []) if options.header == 0 else self._header_among(top))
        }
        if not headers:
            raise self._no_header(next(filter(None, tops.values()), []))
        if len(headers) > 1:
            raise self._choose("has several sheets that fit", list(headers))
        [(self._sheet, header)] = headers.items()
        self._use_header(*header)
        self._others = len(tops) - 1

    def _choose(self, problem: str, titles: list[str]) -> InvalidInput:
        listed = ", ".join(map(shown, titles))
        return InvalidInput(f"{self.file.name} {problem}. Choose with --sheet: {listed}.")

    def _lines(self) -> Iterator[Line]:
        if self._others:
            self.remarks["other sheets were passed over"] = self._others
        details, expansion = self._details, Expansion(self.file)
        with self._workbook() as book:
            for number, cells in details.rows(_rows(book[self._sheet]), self._header):
                # A workbook stores a text once, however many cells repeat it.
                expansion.add(sum(len(cell) for cell in cells if type(cell) is str) + len(cells))
                yield number, cells
        if details.captions:
            self.remarks["captions among the rows were passed over"] = details.captions
        if details.filled:
            self.remarks["merged cells were given the value of their range"] = details.filled

    @cached_property
    def _details(self) -> Sheet:
        with self._workbook() as book, self.file.binary() as stream, ZipFile(stream) as parts:
            own = (name for name in parts.namelist() if name.endswith("workbook.xml"))
            stale = any(_STALE.search(parts.read(name)) for name in own)
            # openpyxl has no public way to say which part holds a sheet.
            with parts.open(book[self._sheet]._worksheet_path) as xml:
                return Sheet(xml, self.file.name, stale=stale)

    @contextmanager
    def _workbook(self) -> Iterator[Any]:
        require("excel", "Reading Excel")
        openpyxl = import_module("openpyxl")
        # It warns of styles and extensions that it would lose on saving, which is never done here.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        with self.file.binary() as stream:
            try:
                with ZipFile(stream) as parts:
                    Expansion(self.file).add(sum(part.file_size for part in parts.infolist()))
                yield openpyxl.load_workbook(stream, read_only=True, data_only=True)
            except QuothError:
                raise
            except Exception as error:
                # A damaged workbook raises whatever the zip or XML parser happens to meet.
                raise InvalidInput(
                    f"{self.file.name} is not a readable Excel workbook: {error}."
                ) from None


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    # Some programs state a smaller size than the sheet has, which would cut rows off.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [_cell(value) for value in row]


def _cell(value: Any) -> Any:
    match value:
        case None:
            return ""
        case str():
            return value.strip()
        case float() if value.is_integer() and abs(value) < 2**53:
            return int(value)
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return plain(value)
