"""A column's type, which all of its cells decide together, and its cells as values of that type."""

import re
from collections import Counter
from itertools import repeat
from typing import Any, NamedTuple

from quoth_loaders.cell_values import MARKS, NO_CENTURY, ORDERS, Kind, candidate, is_placeholder
from quoth_loaders.messages import shown
from quoth_loaders.records.base import Records, Unread

FORCED, VERSIONS = "forced", "versions"
"""Styles of text: the user asked for it, or the column holds such cells as 1.9 and 1.10."""

_DOTTED = re.compile(r"([0-9]{1,4})\.([0-9]{1,3})")
_ENOUGH = 1_000
"""A column is text, whatever follows, once this many of its cells are words and most are."""

_FEW = 8
_DATES = ("date", "date-time")


class ColumnType(NamedTuple):
    """A source remembers this for each column, so that its next version is read alike.

    `style` is the decimal mark or the order of day and month, if one is settled. `unit` is the
    currency or percent sign of its numbers. `padded` says that 1.10 is a number here, and not a
    version. With `versions`, it is the other way round. `date_format` is the flag's.
    """

    kind: Kind = "text"
    style: str = ""
    unit: str = ""
    padded: bool = False
    versions: bool = False
    date_format: str | None = None

    def read(self, text: str) -> Any:
        """The value of a cell, or None if it has none of this type."""
        kind, values, unit, _ = candidate(text, self.date_format)
        if kind != self.kind and (kind, self.kind) != _DATES:
            return None
        if unit not in ("", self.unit) or (self.versions and _is_padded(text)):
            return None
        value = values.get(self.style) if self.style or kind == "boolean" else _agreed(values)
        return f"{value}T00:00:00Z" if value and kind != self.kind else value


class TypeChoice(NamedTuple):
    """A column's type, with the `reason` for text that a user may not expect.

    If text is not `lasting`, the source does not remember it, so a later version may get a type.
    `mixed` says that the type is an earlier version's, and that some cells may not be of it.
    """

    type: ColumnType
    reason: str = ""
    lasting: bool = True
    mixed: bool = False


class TypeFinder:
    """Sees the cells of one column, which keeps the type that it had `before`.

    Its memory does not grow with the cells.
    """

    def __init__(self, records: Records, before: ColumnType | None, *, is_key: bool) -> None:
        options, self._is_key = records.options, is_key
        if before and before.style == VERSIONS and options.decimal:
            before = None
        self._options, self._records, self._before = options, records, before
        self._date_format = options.date_format or (before and before.date_format) or None
        self.done = bool(before and before.kind == "text" and not options.date_format)
        """Whether more cells can change nothing."""
        self._kinds: Counter[Kind] = Counter()
        self._votes: Counter[str] = Counter()
        self._units: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._loss = ""
        self._truths: set[str] = set()
        self._native = False
        self._padded: dict[str, str] = {}
        self._unpadded: set[str] = set()

    def see_all(self, cells: list[Any]) -> None:
        """Cells that follow one another. A text that repeats is looked at once."""
        are_texts = len(cells) > _FEW and set(map(type, cells)) == {str}
        for cell, times in Counter(cells).items() if are_texts else zip(cells, repeat(1)):
            if not self.done:
                self.see(cell, times)

    def see(self, cell: Any, times: int = 1) -> None:
        if type(cell) is not str:
            self._see_value(cell)
            return
        if not (text := cell.strip()):
            return
        kind, values, unit, loss = candidate(text, self._date_format)
        if kind == "text" and is_placeholder(text) and not self._is_key:
            return
        self._kinds[kind] += times
        self._examples.setdefault(kind, text)
        if kind == "text":
            self._loss = self._loss or (loss and f"{shown(text)} {loss}")
            self.done = self._kinds[kind] >= max(_ENOUGH, self._kinds.total() / 2)
        elif kind == "boolean":
            self._truths.add(text)
        elif len(values) == 1:
            self._votes[next(iter(values))] += times
        elif _agreed(values) is None:
            self._examples.setdefault(f"ambiguous {kind.removesuffix('-time')}", text)
        if unit:
            self._units[unit] += times
        if kind == "number" and "." in text and (dotted := _DOTTED.fullmatch(text)):
            if _is_padded(text):
                self._padded.setdefault(dotted[1], text)
            elif len(dotted[2]) == 1:
                self._unpadded.add(dotted[1])

    def _see_value(self, cell: Any) -> None:
        if isinstance(cell, int | float):
            kind: Kind = "boolean" if isinstance(cell, bool) else "number"
            self._native = True
        elif cell and not isinstance(cell, Unread):
            kind = "text"
        else:
            return
        self._kinds[kind] += 1
        self._examples.setdefault(kind, str(cell))

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell shows beyond doubt."""
        return {mark for mark in MARKS if self._votes[mark]}

    def decide(self) -> TypeChoice:
        before, fresh = self._before, self._fresh()
        if before is None:
            return fresh
        if self._options.date_format and fresh.type.kind in _DATES and before.kind not in _DATES:
            return TypeChoice(before) if before.style == FORCED else fresh
        if before.kind == "text":
            return TypeChoice(before)
        type = self._styled(before)
        return TypeChoice(type, mixed=type != fresh.type)

    def _fresh(self) -> TypeChoice:
        """The type that this version's cells give by themselves."""
        kinds = Counter(self._kinds)
        if kinds["date-time"]:
            kinds["date-time"] += kinds.pop("date", 0)
        if not kinds:
            return TypeChoice(ColumnType(), lasting=False)
        [(kind, count)] = kinds.most_common(1)
        if self._loss and (kind != "text" or candidate(self._examples[kind]).loss):
            return TypeChoice(ColumnType(), self._loss, not self._loss.endswith(NO_CENTURY))
        # In JSON and Parquet, the writer of "20500" has chosen text. They have no other dates.
        if kind == "text" or not (self._records.text or self._native or kind in _DATES):
            return TypeChoice(ColumnType())
        if count < kinds.total():
            odd = self._examples[next(other for other in kinds if other != kind)]
            reason = f"{shown(odd)} is not a {kind}, as most of its cells are"
            return (
                TypeChoice(ColumnType(), reason, False) if count > 1 else TypeChoice(ColumnType())
            )
        return self._unanimous(self._styled(ColumnType(kind)))

    def _styled(self, type: ColumnType) -> ColumnType:
        """The type, in the style that most cells settle. With a tie, it keeps its own."""
        if type.kind == "boolean":
            return type
        styles = MARKS if type.kind == "number" else ORDERS
        style = max((type.style, *styles), key=lambda style: self._votes[style])
        if type.kind != "number":
            return type._replace(style=style, date_format=self._date_format)
        if not style and "ambiguous number" in self._examples:
            style = "" if self._records.decimal_commas else "."
        versions = bool(self._version()) and not (type.padded or self._options.decimal)
        return type._replace(
            style=self._options.decimal or style,
            unit=type.unit or max(self._units, key=self._units.__getitem__, default=""),
            padded=type.padded or (bool(self._padded) and not versions),
            versions=versions,
        )

    def _unanimous(self, type: ColumnType) -> TypeChoice:
        """Every cell is of this kind. It is the column's type unless that would be a guess."""
        if type.kind == "boolean":
            # Alone, N may be north, F female, and NO Norway.
            sure = any(text[1:] and text != "NO" for text in self._truths)
            both = {text.lower() for text in self._truths} in ({"y", "n"}, {"t", "f"})
            return TypeChoice(type) if sure or both or self._native else _open("")
        if type.versions:
            reason = f"{shown(self._version())} may be a version. Give --decimal . if it is not"
            return TypeChoice(ColumnType(style=VERSIONS), reason)
        if len(self._units) > 1:
            return _open(f"it mixes {' and '.join(self._units)}")
        what, flag = ("number", "--decimal") if type.kind == "number" else ("date", "--date-format")
        if any(style != type.style for style in +self._votes):
            return _open(f"its {what}s are not all written in one way")
        if not type.style and (example := self._examples.get(f"ambiguous {what}")):
            one, other = candidate(example).values.values()
            return _open(f"{shown(example)} could be {one} or {other}. Give {flag} to say which")
        return TypeChoice(type)

    def _version(self) -> str | None:
        """A cell such as 1.20 beside 1.9, or 3.10 beside any number with one decimal."""
        for whole, text in self._padded.items() if self._unpadded else ():
            if whole in self._unpadded or text.endswith(".10"):
                return text
        return None


def _open(reason: str) -> TypeChoice:
    return TypeChoice(ColumnType(), reason, lasting=False)


def _agreed(values: dict[str, Any]) -> Any:
    """The value of a cell that reads the same in either style."""
    one, *others = values.values()
    return one if others == [one] else None


def _is_padded(text: str) -> bool:
    """Whether a cell is such as 1.10, but not 1.00."""
    return text[-1] == "0" and bool((dotted := _DOTTED.fullmatch(text)) and dotted[2].strip("0"))
