"""The values that a text cell could spell, before its column has chosen among them."""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, NamedTuple

Kind = Literal["text", "number", "date", "date-time", "boolean"]

MARKS, ORDERS = (".", ","), ("dmy", "mdy")
"""The two styles in which a number, and a date, can be read."""

DIGITS = 15
"""The most digits that a spreadsheet keeps. A longer whole number is an identifier."""

NO_CENTURY = "does not give its century. Give --date-format to read it as a date"

_PLACEHOLDERS = frozenset(
    ("n/a", "n.a.", "na", "nan", "nat", "<na>", "null", "none", "nil", "\\n", "?", ".", "..", "...")
) | {"-", "--", "---", "–", "—", "tbd", "unknown", "missing", "not available", "not applicable"}
_TRUTH = dict.fromkeys(("true", "yes", "y", "t"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "f"), False)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(ord("！"), ord("～"))}
_LONGEST = 60

# Most cells are spelled as their values, in a way that takes no working out.
_USUAL = re.compile(
    r"(?P<whole>-?[1-9][0-9]{0,14})|(?P<decimal>-?(?:0|[1-9][0-9]*)\.(?:[0-9]{1,2}|[0-9]{4,}))"
    r"|(?P<day>[12][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8]))"
)
_CURRENCY = "$€£¥₹₩₽₺₪₫₱"
_AMOUNT = re.compile(
    rf"([-+−]?)(?:([{_CURRENCY}])\s?(-?))?([0-9.,][0-9.,\s'’]*?)([eE][-+]?[0-9]{{1,3}})?"
    rf"(?:\s?([%{_CURRENCY}]))?"
)
_FIGURES = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{group}\s'’][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})(?:[{mark}]([0-9]+))?"
    )
    for mark, group in (".,", ",.")
}
# A telephone number, a network address, and a hexadecimal id that looks like an exponent.
_NO_AMOUNT = re.compile(r"\+[0-9\s]{7,}|(?:[12]?[0-9]{1,2}\.){3}[12][0-9]{2}|[0-9]+[eE][0-9]+")
_OWED = re.compile(r"\((?![0-9]+\))([^-+]+)\)")

_MOMENT = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]) ?([0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"[-/., ] ?([0-9]{1,4})"
    r"(?:(?:T|,? )([0-9]{1,2}):([0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?) ?([ap]m)?"
    r" ?(Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?)?)?",
    re.IGNORECASE,
)
_DISPUTED_YEARS = range(30, 69)
"""Two-digit years that spreadsheets put in the 1900s, and POSIX in the 2000s."""


class CellValues(NamedTuple):
    """What a cell is if its column agrees. `values` holds its value in each style that it fits.

    Text has no values, and `loss` says what it would lose as a number or a date.
    """

    kind: Kind
    values: dict[str, Any]
    unit: str = ""
    loss: str = ""


_WORDS = CellValues("text", {})


def is_placeholder(text: str) -> bool:
    """Whether a cell says only that it has no value, as n/a does."""
    return text.lower() in _PLACEHOLDERS


@lru_cache(maxsize=4_096)
def candidate(text: str, date_format: str | None = None) -> CellValues:
    """What a cell could be. A `date_format` is tried first."""
    if len(text) > _LONGEST:
        return _WORDS
    if date_format and (dated := by_format(text, date_format)):
        return dated
    if usual := _USUAL.fullmatch(text):
        if usual.lastgroup == "whole":
            return CellValues("number", dict.fromkeys(MARKS, int(text)))
        if usual.lastgroup == "decimal":
            return CellValues("number", {".": float(text)})
        return CellValues("date", dict.fromkeys(ORDERS, text))
    if (truth := _TRUTH.get(text.lower())) is not None:
        return CellValues("boolean", {"": truth})
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    return _number(text) or _date(text) or _WORDS


def by_format(text: str, date_format: str) -> CellValues | None:
    """The date that a cell is, if it has this form."""
    with suppress(ValueError, OverflowError, re.error):
        moment = datetime.strptime(text, date_format)  # noqa: DTZ007
        # strptime also takes the number 100011 for %Y%m%d.
        if not text.isdigit() or moment.strftime(date_format) == text:
            return _dated(dict.fromkeys(ORDERS, moment))
    return None


def _number(text: str) -> CellValues | None:
    if owed := _OWED.fullmatch(text):
        text = f"-{owed[1]}"
    if not (found := _AMOUNT.fullmatch(text)) or _NO_AMOUNT.fullmatch(text):
        return None
    sign, before, late_sign, figures, exponent, after = found.groups("")
    sign = "-" if late_sign or sign in ("-", "−") else ""
    values: dict[str, Any] = {}
    for mark in MARKS:
        if not (parts := _FIGURES[mark].fullmatch(figures)):
            continue
        whole, fraction = "".join(filter(str.isdigit, parts[1])), parts[2] or ""
        if len(whole) > 1 and whole[0] == "0":
            return CellValues("text", {}, loss="has a leading zero")
        if len(whole) > DIGITS and not fraction:
            return CellValues("text", {}, loss=f"has over {DIGITS} digits")
        spelled = f"{sign}{whole or 0}.{fraction or 0}{exponent}"
        if after == "%":
            values[mark] = float(Decimal(spelled) / 100)
        else:
            values[mark] = float(spelled) if fraction or exponent else int(sign + whole)
    if not values or (before and after) or not all(map(math.isfinite, values.values())):
        return None
    return CellValues("number", values, before or after)


def _date(text: str) -> CellValues | None:
    if not (found := _MOMENT.fullmatch(text)):
        return None
    first, separator, second, third, hour, rest, half, zone = found.groups("")
    days = _days(first, separator, second, third)
    if not days:
        return None
    if len(third) == 2 and int(third) in _DISPUTED_YEARS and not (first.isdigit() and first[3:]):
        return CellValues("text", {}, loss=NO_CENTURY)
    try:
        clock = _clock(hour, rest, half, zone) if hour else time()
        return _dated({order: datetime.combine(day, clock) for order, day in days.items()})
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=4_096)
def _days(first: str, separator: str, second: str, third: str) -> dict[str, date]:
    """The day that three parts name, in each order of day and month that they fit."""
    year = "%y" if len(third) == 2 else "%Y"
    if first.isalpha() or second.isalpha():
        month = "%b" if len(first if first.isalpha() else second) <= 3 else "%B"
        forms = [f"{month} %d {year}", f"%d {month} {year}", f"%Y {month} %d"]
        forms = [forms[0 if first.isalpha() else 2 if len(first) == 4 else 1]] * 2
    elif len(first) == 4:
        with suppress(ValueError):
            return dict.fromkeys(ORDERS, date(int(first), int(second), int(third)))
        return {}
    elif separator == "/" or (separator == "-" and len(third) == 4):
        forms = [f"%d %m {year}", f"%m %d {year}"]
    elif separator == "." and len(third) == 4:
        # Where dates have dots, the day comes first. With a short year, 1.12.20 may be a version.
        forms = ["%d %m %Y"] * 2
    else:
        return {}
    days = {}
    for order, form in zip(ORDERS, forms, strict=True):
        with suppress(ValueError):
            days[order] = datetime.strptime(f"{first} {second} {third}", form).date()  # noqa: DTZ007
    return days


def _clock(hour: str, rest: str, half: str, zone: str) -> time:
    hours = int(hour)
    if half and hours <= 12:
        hours = hours % 12 + 12 * (half.lower() == "pm")
    return time.fromisoformat(f"{hours:02}:{rest}{'Z' if zone.isalpha() else zone}")


def _dated(moments: dict[str, datetime]) -> CellValues:
    """Midnight in no zone is how spreadsheets and pandas write a bare day."""
    some = next(iter(moments.values()))
    if some.tzinfo is None and some.time() == time():
        return CellValues("date", {order: at.date().isoformat() for order, at in moments.items()})
    return CellValues("date-time", {order: _instant(at) for order, at in moments.items()})


def _instant(moment: datetime) -> str:
    moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return f"{moment.isoformat()}Z"
