"""Text cells as the values that a schema says they are. Nothing ambiguous is guessed."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from dateutil import parser
from pydantic_core import from_json

from quoth.model.errors import InvalidInput
from quoth.model.times import parse_time
from quoth_loaders.messages import shown
from quoth_loaders.options import Options
from quoth_loaders.records.base import Records

Convert = Callable[[Any], Any]

_TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "f", "0"), False
)
_NUMBER = {
    mark: re.compile(
        rf"([+-]?)([0-9]*|[1-9][0-9]{{0,2}}(?:[{group}\s'’][0-9]{{2,3}})*[{group}\s'’][0-9]{{3}})"
        rf"(?:[{mark}]([0-9]*))?([eE][+-]?[0-9]{{1,3}})?\s?(%?)"
    )
    for mark, group in (".,", ",.")
}
_ISO = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d\S*)?)?)?", re.IGNORECASE)
_DAY_FIRST = re.compile(r"\d{1,2}\.\d{1,2}\.\d{4}")
_LONGEST = 100


@dataclass
class Cells:
    """Reads the cells of one file. Each method raises `InvalidInput` for one that does not fit."""

    _text: bool
    decimal: str | None
    _date_format: str | None
    decimal_commas: bool

    @classmethod
    def of(cls, options: Options, records: Records) -> "Cells":
        return cls(records.text, options.decimal, options.date_format, records.decimal_commas)

    def converter(self, declared: str | Mapping[str, Any]) -> Convert | None:
        """What turns a cell into the declared type: an entity's name, or a JSON Schema's value."""
        if isinstance(declared, str):
            return as_name
        stated = declared.get("type")
        types = [stated] if isinstance(stated, str) else stated or []
        if declared.get("format") in ("date", "date-time"):
            read = self.date if declared["format"] == "date" else self.date_time
            return lambda value: None if value is None else read(str(value))
        if not self._text:
            return None
        if "string" in types:
            return as_name if set(types) <= {"string", "null"} else None
        if "number" in types or "integer" in types:
            return _of_text(partial(self.number, whole="number" not in types))
        if "boolean" in types:
            return _truth
        return _of_text(as_json) if "array" in types or "object" in types else None

    def number(self, text: str, *, whole: bool = False) -> int | float:
        """A number, with a decimal point or comma, and perhaps grouped or a percentage."""
        spelled = text.replace("−", "-")
        readings = {mark: _number(spelled, mark) for mark in self.decimal or ".,"}
        found = [reading for reading in readings.values() if reading is not None]
        if not found:
            raise InvalidInput(f"{shown(text)} is not a number. Correct it, or empty the cell.")
        if whole:
            found = [int(reading) for reading in found if reading % 1 == 0] or found
        if readings.get(".", 0) is None:
            self.decimal_commas = True
        if found[0] != found[-1] and ("," in text or self.decimal_commas):
            raise InvalidInput(
                f"{shown(text)} could be {found[0]} or {found[1]}. "
                'Say which mark is the decimal one: --decimal "." or --decimal ",".'
            )
        return found[0]

    def date(self, text: str) -> str:
        """A day, as 2024-05-01."""
        day, _, clock = self._iso(text).partition("T")
        if len(day) < len("2024-05-01") or clock.strip("0:.+Z"):
            raise InvalidInput(f"{shown(text)} is not a day. Write it as 2024-05-01.")
        return parse_time(day).date().isoformat()

    def date_time(self, text: str) -> str:
        """An instant, as 2024-05-01T09:30:00Z."""
        return self.moment(text).isoformat().removesuffix("+00:00") + "Z"

    def moment(self, text: str, *, end: bool = False) -> datetime:
        """An instant. With `end`, a day, month or year is taken whole."""
        return parse_time(self._iso(text), end=end)

    def _iso(self, text: str) -> str:
        return _iso(text.strip(), self._date_format)


def as_name(value: Any) -> Any:
    """A number as the text that names something: a spreadsheet makes 1984 a number unasked."""
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return str(value) if type(value) in (int, float) else value


def as_json(text: str) -> Any:
    """The value of a cell that holds JSON."""
    try:
        return from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError):
        raise InvalidInput(f'{shown(text)} is not JSON, such as ["a", "b"].') from None


def _of_text(convert: Callable[[str], Any]) -> Convert:
    return lambda value: convert(value) if isinstance(value, str) else value


def _truth(value: Any) -> bool:
    truth = _TRUTH.get(str(value).casefold())
    if truth is None:
        raise InvalidInput(f"{shown(value)} is not true or false.")
    return truth


def _number(text: str, mark: str) -> int | float | None:
    found = len(text) <= _LONGEST and _NUMBER[mark].fullmatch(text)
    if not found or not (found[2] or found[3]):
        return None
    sign, grouped, fraction, exponent, percent = found.groups()
    whole = grouped if grouped.isdigit() else re.sub(r"\D", "", grouped)
    if not (fraction or exponent or percent):
        return int(sign + whole)
    exact = Decimal(f"{sign}{whole or 0}.{fraction or 0}{exponent or ''}")
    number = float(exact / 100 if percent else exact)
    return number if math.isfinite(number) else None


@lru_cache(maxsize=20_000)
def _iso(text: str, pattern: str | None) -> str:
    """Any spelling of a time as ISO 8601, which is a bare day if no time of day was given."""
    if pattern:
        try:
            moment = datetime.strptime(text, pattern)  # noqa: DTZ007
        except (ValueError, re.error):
            if not _ISO.fullmatch(text):
                raise InvalidInput(f"{shown(text)} does not fit --date-format {pattern}.") from None
        else:
            return _spelled(moment, timed=bool(re.search("%[HIcX]", pattern)))
    if _ISO.fullmatch(text):
        return text.upper().replace(" ", "T")
    advice = "Write it as 2024-05-01, or give its form, as in --date-format %d/%m/%Y."
    try:
        readings = _readings(text)
    except (ValueError, ArithmeticError):
        raise InvalidInput(f"{shown(text)} is not a whole date. {advice}") from None
    if len(readings) > 1:
        days = " or ".join(sorted(reading.date().isoformat() for reading in readings))
        raise InvalidInput(f"{shown(text)} could be {days}. {advice}")
    return _spelled(readings.pop(), timed=":" in text)


def _readings(text: str) -> set[datetime]:
    if len(text) > _LONGEST or not re.search(r"\d{4}", text):
        raise ValueError("the century is missing")
    orders = [False] if text[:4].isdigit() else [True] if _DAY_FIRST.match(text) else [False, True]
    readings = set()
    for day_first in orders:
        # The parser fills in what is missing from a default, so two defaults show up any gap.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
        if one != other:
            raise ValueError("part of the date is missing")
        readings.add(one)
    return readings


def _zone(name: str | None, offset: int | None) -> Any:
    # The parser reads GMT+2 as POSIX does, two hours west, which is not what people mean by it.
    if name not in (None, "UTC", "GMT", "Z") or (name and offset):
        raise ValueError("the name of a zone can mean several offsets")
    return offset or UTC


def _spelled(moment: datetime, *, timed: bool) -> str:
    return moment.isoformat() if timed or moment.time() != time() else moment.date().isoformat()
