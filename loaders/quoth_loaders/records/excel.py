"""One sheet of an Excel workbook."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from importlib import import_module
from typing import Any

from quoth.extras import require
from quoth.model.errors import InvalidInput, QuothError
from quoth_loaders.files import File
from quoth_loaders.options import Options
from quoth_loaders.records.base import Wanted, find, shown
from quoth_loaders.records.grid import Grid, Line
from quoth_loaders.records.values import plain


class Excel(Grid):
    """The sheet is the one that the user names, or the only one with the wanted columns."""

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
        with self._workbook() as book:
            yield from _rows(book[self._sheet])

    @contextmanager
    def _workbook(self) -> Iterator[Any]:
        require("excel", "Reading Excel")
        openpyxl = import_module("openpyxl")
        # It warns of styles and extensions that it would lose on saving, which is never done here.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        with self.file.binary() as stream:
            try:
                yield openpyxl.load_workbook(stream, read_only=True, data_only=True)
            except QuothError:
                raise
            except Exception as error:
                # A damaged workbook raises whatever the zip or XML parser happens to meet.
                raise InvalidInput(
                    f"{self.file.name} is not a readable Excel workbook: {error}."
                ) from None


def _rows(sheet: Any) -> Iterator[Line]:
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
