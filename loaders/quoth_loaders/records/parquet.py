"""A Parquet file, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from quoth.extras import require
from quoth.model.errors import InvalidInput
from quoth_loaders.files import File
from quoth_loaders.options import Options
from quoth_loaders.records.base import NOTHING, Record, Records, Wanted, find
from quoth_loaders.records.nesting import unnest
from quoth_loaders.records.values import plain


class Parquet(Records):
    """Rows are numbered from 1."""

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        super().__init__(file, options, wanted)
        with self._opened() as table:
            names = table.schema_arrow.names
        if len(set(names)) < len(names):
            raise InvalidInput(f"{file.name} has two columns of one name. Rename one.")
        self._nested = options.records or any(find(key, names) for key in wanted.lists)
        if not self._nested:
            if wanted.missing(names):
                raise wanted.refusal(file, names)
            self.columns = names

    def _records(self) -> Iterator[Record]:
        return unnest(self._rows(), self) if self._nested else self._rows()

    def _rows(self) -> Iterator[Record]:
        with self._opened() as table:
            batches = table.iter_batches(batch_size=2_000, use_threads=False)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                cells = ((name, plain(value)) for name, value in row.items())
                record = {name: cell for name, cell in cells if cell is not None and cell != ""}
                yield f"{self.file.name}:{number}", record, NOTHING

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        require("parquet", "Reading Parquet")
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
        with self.file.binary() as stream:
            try:
                yield parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            except (arrow.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
                raise InvalidInput(
                    f"{self.file.name} is not a readable Parquet file: {str(error).rstrip('. ')}."
                ) from None
