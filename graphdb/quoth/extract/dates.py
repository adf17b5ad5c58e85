"""Dates as people and models write them, and the date that a document gives itself."""

import re
from datetime import datetime
from pathlib import PurePosixPath

from dateutil import parser

_OPENING = 1_500
"""The characters at the start of a document in which its date is sought."""

_YEAR = r"(?<!\d)[12]\d{3}(?!\d)"
_DATE_LINE = re.compile(
    rf"""^[\W_]*(?:(?:dated?|created|published|written|posted)(?:[ _](?:on|at))?[\W_]+)?
    (?P<date>(?=\w).{{0,30}}?{_YEAR}.{{0,30}}?)[*_"'. ]*$""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_ISO_DAY = re.compile(rf"{_YEAR}-[01]\d-[0-3]\d(?!\d)")
_PART_OF_A_YEAR = re.compile(
    rf"(?:early|mid|late|spring|summer|autumn|fall|[QH][1-4])(?: of)?[ -]({_YEAR})", re.IGNORECASE
)


def iso_date(text: str) -> str | None:
    """A date in words or numbers as YYYY, YYYY-MM or YYYY-MM-DD. None if it is not clearly one."""
    if not re.search(_YEAR, text) or len(text) > 60:
        return None
    if vague := _PART_OF_A_YEAR.fullmatch(text.strip()):
        return vague[1]
    try:
        # What the text leaves out, or leaves open, differs between these two readings.
        one = parser.parse(text, default=datetime(1, 1, 1), ignoretz=True)  # noqa: DTZ001
        other = parser.parse(
            text,
            default=datetime(2, 3, 3),  # noqa: DTZ001
            dayfirst=not re.match(_YEAR, text.strip()),
            ignoretz=True,
        )
    except (ValueError, OverflowError):
        return None
    if one.year != other.year or one.year < 1_000:
        return None
    if one.date() == other.date():
        return one.date().isoformat()
    if one.month == other.month:
        return f"{one.year}-{one.month:02}"
    return str(one.year) if text.strip() == str(one.year) else None


def own_date(path: str, text: str) -> str | None:
    """The date on a line of its own near the start of a text, or else in its file's name.

    A file's times and a PDF's properties are not used: copying or printing it changes them.
    """
    for line in _DATE_LINE.finditer(text[:_OPENING].rpartition("\n")[0]):
        # A bare year could as well be a number of any other sort.
        if (date := iso_date(line["date"])) and "-" in date:
            return date
    named = _ISO_DAY.search(PurePosixPath(path).name)
    return iso_date(named[0]) if named else None
