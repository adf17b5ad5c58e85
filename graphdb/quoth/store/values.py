"""Cypher's values that JSON lacks, as text with a JSON Schema `format`, and back again."""

import re
from collections.abc import Callable
from datetime import timedelta, timezone
from decimal import Decimal
from math import isfinite
from typing import Any

import pytz  # type: ignore[import-untyped, unused-ignore]
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

_ZONED = re.compile(r"(.*?)(?:\[(.+)\])?")
_OFFSET = re.compile(r"(.*?)(?:([-+])(\d\d):(\d\d)(?::(\d\d))?)?")
_DURATION = re.compile(r"P(-?\d+)M(-?\d+)DT(-?[\d.]+)S")
_POINT = re.compile(r"SRID=(\d+);POINT\((.+)\)")
_GEOGRAPHIC = ("4326", "4979")


def spelled(value: Any) -> tuple[Any, str | None]:
    """A property as JSON, and the format that restores it. None if JSON has no form for it."""
    match value:
        case str() | int():
            return value, None
        case float():
            return (value, None) if isfinite(value) else (repr(value), "cypher-float")
        case list():
            return _spelled_list(value)
        case Date():
            return value.iso_format(), "date"
        case DateTime():
            text = f"{value.date().iso_format()}T{_clock(value)}"
            zone = getattr(value.tzinfo, "zone", None)
            if zone == "UTC" and value.nanosecond % 1_000 == 0:
                return text, "date-time"
            return text + (f"[{zone}]" if zone not in (None, "UTC") else ""), "cypher-datetime"
        case Time():
            return _clock(value), "cypher-time"
        case Duration():
            seconds = Decimal(value.seconds * 10**9 + value.nanoseconds).scaleb(-9).normalize()
            return f"P{value.months}M{value.days}DT{seconds:f}S", "cypher-duration"
        case Point():
            return f"SRID={value.srid};POINT({' '.join(map(repr, value))})", "cypher-point"
    return None, None


def restored(text: str, format: object) -> Any:
    """The value that `spelled` gave this text for. Any other text stays as it is."""
    try:
        return _PARSERS[format](text) if isinstance(format, str) and format in _PARSERS else text
    except (ValueError, ArithmeticError, LookupError):
        return text


def _spelled_list(values: list[Any]) -> tuple[Any, str | None]:
    items = [spelled(each) for each in values]
    # Only floats and datetimes have two forms, and there the `cypher-` one holds both.
    format = min((format for _, format in items if format), default=None)
    return [str(item) if format else item for item, _ in items], format


def _clock(value: DateTime | Time) -> str:
    fraction = f".{value.nanosecond:09}".rstrip("0").rstrip(".")
    text = f"{value.hour:02}:{value.minute:02}:{value.second:02}{fraction}"
    if (offset := value.utcoffset()) is None:
        return text
    return text + (str(timezone(offset)).removeprefix("UTC") or "+00:00")


def _parts(pattern: re.Pattern[str], text: str) -> tuple[Any, ...]:
    if not (found := pattern.fullmatch(text)):
        raise ValueError(text)
    return found.groups()


def _time(text: str) -> Time:
    clock, sign, *amounts = _parts(_OFFSET, text)
    whole, _, fraction = clock.partition(".")
    hour, minute, second = map(int, whole.split(":"))
    hours, minutes, seconds = (int(sign + each) if each else 0 for each in amounts)
    zone = timezone(timedelta(hours=hours, minutes=minutes, seconds=seconds)) if sign else None
    return Time(hour, minute, second, int(fraction.ljust(9, "0")), zone)


def _zoned_time(text: str) -> Time:
    # The driver cannot send a time whose offset is one of the standard library's.
    offset = (value := _time(text)).utcoffset()
    minutes = offset and offset // timedelta(minutes=1)
    return value if offset is None else value.replace(tzinfo=pytz.FixedOffset(minutes or 0))


def _datetime(text: str) -> DateTime:
    moment, zone = _parts(_ZONED, text)
    day, _, clock = moment.partition("T")
    value = DateTime.combine(Date.from_iso_format(day), _time(clock))
    if zone is None:
        return value
    # The driver sends the name of a zone only if it is one of pytz's, on which it depends.
    return value.replace(tzinfo=value.to_native().astimezone(pytz.timezone(zone)).tzinfo)


def _duration(text: str) -> Duration:
    months, days, seconds = _parts(_DURATION, text)
    nanoseconds = int(Decimal(seconds).scaleb(9))
    return Duration(months=int(months), days=int(days), nanoseconds=nanoseconds)


def _point(text: str) -> Point:
    srid, coordinates = _parts(_POINT, text)
    numbers = [float(each) for each in coordinates.split()]
    if len(numbers) not in (2, 3):
        raise ValueError(text)
    return WGS84Point(numbers) if srid in _GEOGRAPHIC else CartesianPoint(numbers)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "cypher-datetime": _datetime,
    "cypher-time": _zoned_time,
    "cypher-duration": _duration,
    "cypher-point": _point,
    "cypher-float": float,
}
