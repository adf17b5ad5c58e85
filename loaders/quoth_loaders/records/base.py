"""What every container of records has in common."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth_loaders.files import File
from quoth_loaders.options import Options

_SEPARATORS = re.compile(r"[\s_.\-\ufeff]+")


def fold(name: str) -> str:
    """A column's name without the differences of case and spacing that people don't intend."""
    return _SEPARATORS.sub("_", name.casefold()).strip("_")


def find(name: str, among: Iterable[str]) -> str | None:
    """The one among these that is spelled so, or else the first that differs only as in `fold`."""
    names, folded = list(among), fold(name)
    return name if name in names else next((n for n in names if fold(n) == folded), None)


def storable(text: str) -> str:
    """Text without the lone halves of surrogate pairs that JSON can spell."""
    return text.encode(errors="replace").decode()


def rejected(
    where: str, error: InvalidInput, subject: str | None = None, predicate: str | None = None
) -> Rejected:
    """A bad row, with as much as is known of what it is about."""
    return Rejected(
        where=where,
        message=storable(str(error)),
        code=error.code,
        subject=subject and storable(subject),
        predicate=predicate and storable(predicate),
    )


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = storable(str(value))
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


@dataclass(frozen=True)
class Wanted:
    """The columns by which a header is known: one name from each of `columns`.

    `advice` says what to do about a file that lacks them. `lists` are the keys under which
    records may be nested without the user saying so.
    """

    columns: Sequence[Sequence[str]]
    advice: str
    lists: Sequence[str] = ()

    def missing(self, names: Iterable[object]) -> list[str]:
        folded = {fold(name) for name in names if isinstance(name, str)}
        return [any_of[0] for any_of in self.columns if folded.isdisjoint(map(fold, any_of))]

    def refusal(self, file: File, names: Sequence[object]) -> InvalidInput:
        if not names:
            return InvalidInput(f"{file.name} is empty: it has no header and no records.")
        lacks = " or ".join(map(shown, self.missing(names)))
        has = ", ".join(map(shown, names[:12])) + (", ..." if len(names) > 12 else "")
        return InvalidInput(f"{file.name} has no column {lacks}. It has {has}. {self.advice}")


class Bad(NamedTuple):
    """A record that cannot be read, and those of its cells that are certain all the same."""

    message: str
    certain: dict[str, Any]


Record = tuple[str, dict[str, Any] | list[Any] | Bad, dict[str, Any]]
"""Where a record is; its values, by name or by position; and the values that enclose it."""

NOTHING: dict[str, Any] = {}


class Records(ABC):
    """The records of a file, which can be read more than once."""

    text = False
    """Whether numbers and dates may be spelled as text, for a schema to type."""

    nulls = False
    """Whether null is a value. If not, a record leaves its empty cells out."""

    decimal_commas = False
    """Whether the file looks to come from a place where 1.234 may mean 1234."""

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        self.file = file
        self.options = options
        self.wanted = wanted
        self.columns: Sequence[str] = ()
        """The header, where there is one."""
        self.remarks: Counter[str] = Counter()
        """What the latest reading passed over."""

    def __iter__(self) -> Iterator[Record]:
        self.remarks.clear()
        return self._records()

    @abstractmethod
    def _records(self) -> Iterator[Record]: ...
