"""The rows of a table that only add up the others."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from quoth_loaders.formats.table.layout import KeyedRow

_LABEL = re.compile(
    r"\W*(?:(?:grand|sub|overall)[ -]?)?(?:totals?|totale|totaal|sum|summe|(?:ins)?gesamt|all)"
    r"(?:,? (?:all|for|of) .*| \(.*)?\W*",
    re.IGNORECASE,
)
_ROUNDING = 1e-3


def is_labelled(row: KeyedRow) -> bool:
    """Whether a row calls itself a total, in its key or, if it has none, in any cell."""
    for cell in row.key if row.subject else row.cells.values():
        if type(cell) is str and _LABEL.fullmatch(cell):
            return True
    return False


class _Sums:
    """The sum and the range of each column's numbers in some rows."""

    def __init__(self) -> None:
        self._columns: dict[str, list[float]] = defaultdict(lambda: [0, math.inf, -math.inf])

    def add(self, numbers: dict[str, float]) -> None:
        for column, number in numbers.items():
            sum, least, most = self._columns[column]
            self._columns[column] = [sum + number, min(least, number), max(most, number)]

    def give(self, numbers: dict[str, float]) -> bool:
        """Whether some of these numbers are the sums, and the rest could be averages."""
        summed = False
        for column, number in numbers.items():
            sum, least, most = self._columns[column]
            if math.isclose(number, sum, rel_tol=_ROUNDING):
                summed = summed or number != 0
            elif not least <= number <= most:
                return False
        return summed


def totals(
    rows: Iterable[tuple[int, KeyedRow]], numbers_in: Callable[[KeyedRow], dict[str, float]]
) -> set[int]:
    """The labelled rows that add up all the others, or those since the last labelled row."""
    found, unsure = set(), {}
    everything, group = _Sums(), _Sums()
    for index, row in rows:
        numbers = numbers_in(row)
        if not is_labelled(row):
            everything.add(numbers)
            group.add(numbers)
        elif group.give(numbers):
            found.add(index)
            group = _Sums()
        else:
            unsure[index] = numbers
    return found | {index for index, numbers in unsure.items() if everything.give(numbers)}
