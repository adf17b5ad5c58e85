"""A Parquet file, a batch at a time."""

import math
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, time, timedelta
from functools import cached_property, partial
from importlib import import_module
from typing import Any

from quoth.extras import require
from quoth.model import limits
from quoth.model.errors import InvalidInput, LimitExceeded
from quoth_loaders.files import Expansion, File
from quoth_loaders.options import Options
from quoth_loaders.records.base import NOTHING, Located, Records, Wanted
from quoth_loaders.records.names import find
from quoth_loaders.records.nesting import unnest
from quoth_loaders.records.values import plain

_ROWS = 2_000
_BYTES = 16_000_000
"""The most rows in a batch, and the most that it should unpack to."""

_VALUE = 8
"""Bytes that a value takes once unpacked, besides its text."""

_Read = Callable[[Any], Any]


class Parquet(Records):
    """Rows are numbered from 1."""

    described = "Parquet"
    uses = frozenset(("records", "flatten"))

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        super().__init__(file, options, wanted)
        with self._opened() as table:
            names = table.schema_arrow.names
            self.single_precision = any(leaf.physical_type == "FLOAT" for leaf in table.schema)
        if len(set(names)) < len(names):
            raise InvalidInput(f"{file.name} has two columns of one name. Rename one.")
        self._nested = options.records or any(find(key, names) for key in wanted.lists)
        if not (self._nested or self._reshapes):
            if wanted.missing(names):
                raise wanted.refusal(file, names)
            self.columns = names

    @cached_property
    def _plan(self) -> tuple[int, list[str]]:
        """How many rows can safely be unpacked at once, and the columns to read as dictionaries.

        The file states its sizes, but not how often it repeats a text. So every row is taken to
        hold the longest. A list may repeat one without bound, so its texts stay in their
        dictionary until they have been measured.
        """
        expansion, largest = Expansion(self.file), 1
        coded: dict[str, bool] = {}
        with self._opened() as table:
            leaves = list(table.schema)
            groups = [table.metadata.row_group(group) for group in range(table.num_row_groups)]
        texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
        with self._opened(read_dictionary=texts) as table:
            for index, group in enumerate(groups):
                row = 0
                for number, leaf in enumerate(leaves):
                    chunk = group.column(number)
                    size = chunk.total_uncompressed_size
                    expansion.add(size + (_VALUE + leaf.length) * chunk.num_values)
                    if leaf.physical_type != "BYTE_ARRAY":
                        continue
                    prefixed = any("DELTA" in name for name in chunk.encodings)
                    repeats = chunk.has_dictionary_page and not prefixed
                    if leaf.max_repetition_level:
                        coded[leaf.path] = coded.get(leaf.path, True) and repeats
                    elif repeats and size * _ROWS > _BYTES:
                        size = _longest(table, index, leaf.path) or size
                    if prefixed or (repeats and not leaf.max_repetition_level):
                        row += size
                largest = max(largest, row)
        return max(1, min(_ROWS, _BYTES // largest)), [path for path in coded if coded[path]]

    def _records(self) -> Iterator[Located]:
        rows = self._rows()
        return unnest(((row, "") for row in rows), self) if self._nested else rows

    def _rows(self) -> Iterator[Located]:
        rows, coded = self._plan
        with self._opened(read_dictionary=coded) as table:
            readers = {field.name: _reader(field.type) for field in table.schema_arrow}
            for number, row in enumerate(self._unpacked(table, rows), 1):
                cells = ((name, readers[name](value)) for name, value in row.items())
                record = {name: cell for name, cell in cells if cell is not None and cell != ""}
                yield f"{self.file.name}:{number}", record, NOTHING

    def _unpacked(self, table: Any, rows: int) -> Iterator[dict[str, Any]]:
        expansion = Expansion(self.file)
        for batch in table.iter_batches(batch_size=rows, use_threads=False):
            size = sum(map(_size, batch.columns))
            expansion.add(size)
            limits.check(
                f"A row of {self.file.name}", size // (len(batch) or 1), limits.LINE, "bytes"
            )
            columns = [_python(column) for column in batch.columns]
            names = batch.schema.names
            yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))

    @contextmanager
    def _opened(self, **how: Any) -> Iterator[Any]:
        require("parquet", "Reading Parquet")
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
        with self.file.binary() as stream:
            try:
                yield parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, **how)
            except MemoryError:
                raise LimitExceeded(
                    f"{self.file.name} unpacks to more than memory holds. Split it."
                ) from None
            except (arrow.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
                raise InvalidInput(
                    f"{self.file.name} is not a readable Parquet file: {str(error).rstrip('. ')}."
                ) from None


def _longest(table: Any, group: int, column: str) -> int | None:
    """The longest text in a column's dictionary, all of which comes with its first row."""
    arrow, compute = import_module("pyarrow"), import_module("pyarrow.compute")
    for batch in table.iter_batches(1, [group], [column], use_threads=False):
        array = batch.column(0) if batch.num_columns else None
        while isinstance(array, arrow.StructArray):
            array = array.field(0)
        if isinstance(array, arrow.DictionaryArray):
            longest: int | None = compute.max(compute.binary_length(array.dictionary)).as_py()
            return longest
        break
    return None


def _size(array: Any) -> int:
    """The bytes that an array takes once every repeated text is written out."""
    arrow = import_module("pyarrow")
    if isinstance(array, arrow.DictionaryArray):
        compute = import_module("pyarrow.compute")
        with suppress(arrow.ArrowNotImplementedError):
            lengths = compute.binary_length(array.dictionary).take(array.indices)
            return int(compute.sum(lengths).as_py() or 0) + _VALUE * len(array)
    if isinstance(array, arrow.StructArray):
        return sum(map(_size, array.flatten()))
    if isinstance(array, arrow.ListArray | arrow.LargeListArray | arrow.FixedSizeListArray):
        return _size(array.values)
    return int(array.nbytes)


def _python(column: Any) -> list[Any]:
    """Python has no nanoseconds, so those are taken as whole numbers, for `_reader` to spell."""
    counted = _counted(column.type)
    values: list[Any] = (column if counted == column.type else column.cast(counted)).to_pylist()
    return values


def _counted(type: Any) -> Any:
    arrow = import_module("pyarrow")
    if getattr(type, "unit", None) == "ns":
        return arrow.int64()
    if not type.num_fields or "[ns" not in str(type):
        return type
    if arrow.types.is_map(type):
        return arrow.map_(_counted(type.key_type), _counted(type.item_type))
    if arrow.types.is_struct(type):
        return arrow.struct([field.with_type(_counted(field.type)) for field in type])
    return arrow.large_list(_counted(type.value_type))


def _reader(type: Any) -> _Read:
    """What makes a JSON value of one of this type."""
    types = import_module("pyarrow").types
    read: _Read
    if getattr(type, "unit", None) == "ns":
        read = partial(_nanoseconds, type=type)
    elif types.is_float32(type):
        read = _shortest
    elif types.is_struct(type):
        members = {field.name: _reader(field.type) for field in type}
        read = partial(_struct, members)
    elif types.is_map(type):
        read = partial(_pairs, _reader(type.key_type), _reader(type.item_type))
    elif type.num_fields and hasattr(type, "value_type"):
        read = partial(_list, _reader(type.value_type))
    else:
        return plain
    return lambda value: None if value is None else read(value)


def _struct(members: dict[str, _Read], value: dict[str, Any]) -> dict[str, Any]:
    return {name: members[name](member) for name, member in value.items()}


def _pairs(key: _Read, item: _Read, value: list[tuple[Any, Any]]) -> list[Any]:
    return [[key(first), item(second)] for first, second in value]


def _list(member: _Read, value: list[Any]) -> list[Any]:
    return [member(each) for each in value]


def _shortest(value: float) -> float | None:
    """The number that was written: 0.1, which 32 bits hold as 0.10000000149011612."""
    if math.isnan(value):
        return None
    stored = struct.pack("f", value)
    for digits in (6, 7, 8):
        with suppress(OverflowError):
            if struct.pack("f", short := float(f"{value:.{digits}g}")) == stored:
                return short
    return float(f"{value:.9g}")


def _nanoseconds(count: int, type: Any) -> str:
    """As `plain` spells coarser times, with three more digits where they are not zero."""
    types = import_module("pyarrow").types
    micros, nanos = divmod(count, 1_000)
    span = timedelta(microseconds=micros)
    if types.is_duration(type):
        text, zone = str(span), ""
    else:
        moment = datetime(1970, 1, 1) + span  # noqa: DTZ001
        value: datetime | time = moment if types.is_timestamp(type) else moment.time()
        text, zone = value.isoformat(), "Z" if getattr(type, "tz", None) else ""
    if nanos:
        text += f"{'' if span.microseconds else '.000000'}{nanos:03}"
    return text + zone
