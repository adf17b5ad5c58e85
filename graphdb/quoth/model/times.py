"""Times: the one stored form, and the forms accepted in files and flags."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal, Protocol

from quoth.model.errors import InvalidInput

TICK = timedelta(microseconds=1)
EARLIEST = datetime.min.replace(tzinfo=UTC)

ValidAt = datetime | Literal["any"]
"""The valid time that a question or a view is about: one moment, or every period."""

_PERIOD = re.compile(r"(\d{4})(?:-(\d{1,2})(?:-(\d{1,2}))?)?")


class _Valid(Protocol):
    @property
    def valid_from(self) -> datetime | None: ...
    @property
    def valid_to(self) -> datetime | None: ...


def overlap(one: _Valid, other: _Valid) -> bool:
    """Whether two valid periods share a moment. A period includes its start, and not its end."""
    return not any(
        first.valid_to and second.valid_from and first.valid_to <= second.valid_from
        for first, second in ((one, other), (other, one))
    )


def utc(moment: datetime) -> datetime:
    """The same instant in UTC. A naive datetime names no instant, and is refused."""
    if not isinstance(moment, datetime) or moment.utcoffset() is None:
        raise InvalidInput(
            f"{moment} is not a datetime with a time zone. Give it one, such as tzinfo=UTC."
        )
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise InvalidInput(f"{moment} is outside the years 1 to 9999 in UTC.") from None


def stamp(moment: datetime) -> str:
    """The stored form, such as 2024-05-01T09:30:00.000000Z. Stamps sort in time order."""
    return utc(moment).isoformat(timespec="microseconds").removesuffix("+00:00") + "Z"


def parse_time(text: str, *, end: bool = False) -> datetime:
    """Read an ISO 8601 time, day, month or year. With no zone, it is UTC.

    With `end`, a day, month or year is taken whole: the result is the first instant after it.
    """
    try:
        period = _PERIOD.fullmatch(text.strip())
        if period is None:
            moment = datetime.fromisoformat(text.strip().upper())
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        year, month, day = period.groups()
        start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InvalidInput(
            f'"{text}" is not a time. Write it as 2024-05-01 or 2024-05-01T09:30:00Z.'
        ) from None
    if not end:
        return start
    try:
        if day:
            return start + timedelta(days=1)
        if month:
            return (start + timedelta(days=31)).replace(day=1)
        return start.replace(year=start.year + 1)
    except (ValueError, OverflowError):
        # 9999-12-31 is a common way to write "no end".
        return datetime.max.replace(tzinfo=UTC)


def parse_valid_at(text: str | None) -> ValidAt | None:
    """Read the valid time of a question or a view: a time, or `any`."""
    if text is None:
        return None
    return "any" if text.strip().lower() == "any" else parse_time(text)


def parse_as_of(text: str) -> int | datetime:
    """Read a commit number or a moment. A bare day or month means its last instant."""
    text = text.strip()
    if text.isascii() and text.isdigit() and len(text) < 19:
        return int(text)
    return parse_time(text, end=True) - TICK if _PERIOD.fullmatch(text) else parse_time(text)
