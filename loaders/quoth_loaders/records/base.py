"""What every container of records has in common."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from quoth.model.errors import InvalidInput
from quoth_loaders.files import File
from quoth_loaders.messages import listed, shown
from quoth_loaders.options import Options
from quoth_loaders.records.names import column_named, flattened, fold, lifted

_SAMPLE = 100


@dataclass(frozen=True)
class Wanted:
    """The columns by which a header is known: one name from each of `columns`.

    `advice` says what to do about a file that lacks them. `lists` are the keys under which
    records may be nested without the user saying so. Columns in `whole` are never flattened.
    `nodes` are the keys of lists of nodes, which records get among the values that enclose them.
    """

    columns: Sequence[Sequence[str]]
    advice: str
    lists: Sequence[str] = ()
    whole: Sequence[str] = ()
    nodes: Sequence[str] = ()

    def missing(self, names: Iterable[object]) -> list[str]:
        folded = {fold(name) for name in names if isinstance(name, str)}
        return [any_of[0] for any_of in self.columns if folded.isdisjoint(map(fold, any_of))]

    def refusal(self, file: File, names: Iterable[str], hint: str = "") -> InvalidInput:
        """Given a record, it lists the paths into nested objects, which can be named too."""
        if not names:
            return InvalidInput(f"{file.name} is empty: it has no header and no records.")
        lacks = " or ".join(map(shown, self.missing(names)))
        with suppress(InvalidInput):
            names = (flattened(names) or names) if isinstance(names, dict) else names
        has = listed(list(names))
        return InvalidInput(f"{file.name} has no column {lacks}. It has {has}. {self.advice}{hint}")


class Bad(NamedTuple):
    """A record that cannot be read, and those of its cells that are certain all the same."""

    message: str
    certain: dict[str, Any]


class Short(dict[str, Any]):
    """A CSV row that stops before the last columns of its header. It `lacks` those."""

    lacks: Sequence[str] = ()


@dataclass(frozen=True)
class Unread:
    """A cell that is neither empty nor a fact, such as a formula's error."""

    message: str


Located = tuple[str, dict[str, Any] | list[Any] | Bad, dict[str, Any]]
"""Where a record is; its values, by name or by position; and the values that enclose it."""

NOTHING: dict[str, Any] = {}


class Records(ABC):
    """The records of a file, which can be read more than once."""

    described: str
    """What the file is, for a message."""

    uses: frozenset[str]
    """The options that say how to read such a file."""

    text = False
    """Whether numbers and dates may be spelled as text, for a column to type. Such cells hold
    nothing nested, and are the only ones that may be `Unread`."""

    nulls = False
    """Whether null is a value. If not, a record leaves its empty cells out."""

    is_keyed = False
    """Whether the records are the members of an object, and have their ids as a column."""

    decimal_commas = False
    """Whether the file looks to come from a place where 1.234 may mean 1234."""

    single_precision = False
    """Whether some numbers are stored in 32 bits."""

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        self.file = file
        self.options = options
        self.wanted = wanted
        self.columns: Sequence[str] = ()
        """The header, where there is one."""
        self.remarks: Counter[str] = Counter()
        """What the latest reading passed over."""
        linked = [name for given in options.entities for name in (given, given.rpartition("=")[0])]
        self._named = [*options.key, *filter(None, linked), *options.columns.values()]
        self._named += [*options.ignore, *options.text]
        self._paths = [name for name in self._named if "." in name]
        self._whole = frozenset(map(fold, [*self._named, *wanted.whole]))
        self._reshapes = bool(self._paths or options.flatten) and not self.text

    def __iter__(self) -> Iterator[Located]:
        self.remarks.clear()
        return self._reshaped(self._records()) if self._reshapes else self._records()

    @abstractmethod
    def _records(self) -> Iterator[Located]: ...

    @cached_property
    def sample(self) -> dict[str, Any]:
        """The header or, if there is none, the first records' columns, each with a value."""
        return {name: value for record in self._first for name, value in record.items()}

    @cached_property
    def twins(self) -> list[str]:
        """The columns that stand beside another whose name differs only in case or spacing."""
        found: dict[str, None] = {}
        for shape in dict.fromkeys(map(tuple, self._first)):
            counts = Counter(map(fold, shape))
            found |= {name: None for name in shape if counts[fold(name)] > 1}
        return list(found)

    @cached_property
    def _first(self) -> list[dict[str, Any]]:
        if self.columns:
            return [dict.fromkeys(self.columns)]
        first = (values for _, values, _ in islice(self, _SAMPLE))
        return [by_name(values) for values in first if not isinstance(values, Bad)]

    def column(self, name: str, among: Collection[str]) -> str | None:
        """The column of a record that a flag names. An empty one is not mistaken for its twin."""
        found = column_named(name, dict.fromkeys([*among, *self.twins]))
        return found if found in among else None

    def fits(self, record: dict[str, Any]) -> bool:
        """Whether a record has the wanted columns."""
        return not self.wanted.missing(lifted(record, self._paths))

    def _reshaped(self, records: Iterable[Located]) -> Iterator[Located]:
        """Makes a column of each dotted path that a flag names and, if told, of all the others."""
        given = around = NOTHING
        for where, values, outer in records:
            if outer is not given:
                given, around = outer, lifted(outer, self._paths)
            record = lifted(values, self._paths) if isinstance(values, dict) else values
            if self.options.flatten and isinstance(record, dict):
                try:
                    record = flattened(record, self._whole)
                except InvalidInput as error:
                    record = Bad(str(error), record)
            yield where, record, around


def by_name(values: dict[str, Any] | list[Any]) -> dict[str, Any]:
    """A record whose cells, if they have only positions, are named from "1"."""
    if isinstance(values, list):
        return {str(number): value for number, value in enumerate(values, 1)}
    return values
