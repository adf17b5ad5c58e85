"""CSV, TSV and their kin."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth_loaders.files import HEAD, File
from quoth_loaders.options import Options
from quoth_loaders.records.base import Bad, Wanted
from quoth_loaders.records.grid import SEARCHED, Grid, Line

_DELIMITERS = "\t;|,"
_FENCE = re.compile(r"```\w*")
_QUOTES = 'Double a " within a quoted cell, or give --no-quoting if the file quotes nothing.'


class Delimited(Grid):
    """The delimiter is the one under which the header has the wanted columns."""

    described = "delimited text"
    uses = frozenset(("header", "unwrap", "delimiter", "quoting", "encoding"))
    ragged = False
    surplus = "Remove the surplus, or quote a cell that holds the delimiter."

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        super().__init__(file, options, wanted)
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE))
        sample = [
            line[: HEAD * 16]
            for line in islice(file.lines(newline=""), (options.header or 0) + SEARCHED)
        ]
        if sample and "\0" in sample[0]:
            raise InvalidInput(
                f"{file.name} is not {file.encoding} text. If it is text, name its encoding with "
                "--encoding, such as utf-16."
            )
        tried = {d: self._sample(sample, d) for d in options.delimiter or _DELIMITERS}
        likely = sorted(tried, key=lambda d: -sum(len(cells) > 1 for _, cells in tried[d]))
        self._delimiter = likely[0]
        if options.header != 0:
            headers = {d: row for d in likely if (row := self._header_among(self._top(tried[d])))}
            if not headers:
                raise self._no_header(self._top(tried[likely[0]]))
            self._delimiter = max(headers, key=lambda d: len(headers[d][1]))
            self._use_header(*headers[self._delimiter])
        self.decimal_commas = self._delimiter == ";"

    def _sample(self, sample: list[str], delimiter: str) -> list[Line]:
        return list(self._split(sample, delimiter, strict=False))

    def _lines(self) -> Iterator[Line]:
        return self._split(self.file.lines(newline=""), self._delimiter, strict=True)

    def _split(self, lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[Line]:
        reader = csv.reader(
            lines,
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if self.options.quoting else csv.QUOTE_NONE,
            skipinitialspace=delimiter != " ",
            strict=strict,
        )
        while True:
            number = reader.line_num + 1
            try:
                cells = list(map(str.strip, next(reader)))
            except StopIteration:
                return
            except csv.Error as error:
                if reader.line_num > number:
                    # Rows were swallowed by the open quote, and there is no telling how many.
                    raise InvalidInput(
                        f"{self.file.name}:{number}: a quoted cell starts here and is not closed "
                        f"properly by line {reader.line_num}. {_QUOTES}"
                    ) from None
                yield number, Bad(f"The row is badly quoted ({error}). {_QUOTES}", {})
                continue
            if len(cells) == 1 and _FENCE.fullmatch(cells[0]):
                # A model's code fence is no row.
                cells = []
            if reader.line_num > number:
                # Line ends within a cell change with those of the file, and mean nothing by it.
                cells = [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
            yield number, cells
