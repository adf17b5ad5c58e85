"""What a view's manifest notes of its values: their sorts, and which of them are disputed.

In Cypher, values of two sorts are never equal.
"""

import re
from datetime import date, datetime
from functools import lru_cache
from typing import Any, Literal

from quoth.store.questions import DateTime

Sort = Literal["text", "digits", "day", "number", "boolean", "date", "datetime", "list"]
"""`digits` is text that spells a number. `day` spells a date, and does not sort as one."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_DAYS = (
    f"[0-9][0-9]?[-/][0-9][0-9]?[-/]{_YEAR}",
    r"[0-9][0-9]?\.[0-9][0-9]?\.[0-9]{4}",
    "[0-9]{4}[-/](?:[0-9][-/][0-9][0-9]?|[0-9][0-9][-/][0-9])",
    f"(?:[0-9][0-9]?(?:st|nd|rd|th)?[- /])?{_MONTH},?[- /]{_YEAR}",
    f"{_MONTH} [0-9][0-9]?(?:st|nd|rd|th)?,? {_YEAR}",
)
PATTERNS = {
    "digits": r"[-+]?[$€£¥]?(?:[0-9]+(?:[,.][0-9]+)?|[0-9]{1,3}(?:,[0-9]{3}){1,6}(?:\.[0-9]+)?"
    r"|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?%?",
    "day": f"(?i:(?:{'|'.join(_DAYS)})(?:,? [0-9][0-9]?:[0-9][ -~]{{0,20}})?)",
    "blank": r"(?i:|-+|\?|n/?a|null|none|nan|unknown|tbd)",
}
"""Regular expressions that Python and Neo4j read alike. A `blank` stands in for a missing value."""

_TEXT = re.compile(f"(?P<digits>{PATTERNS['digits']})|{PATTERNS['day']}", re.ASCII)

_SORTS: dict[type, Sort] = {
    int: "number",
    float: "number",
    bool: "boolean",
    date: "date",
    datetime: "datetime",
    DateTime: "datetime",
    list: "list",
}

_DISPUTED = "disputed "


def sort_of(value: object) -> Sort | None:
    """None for a value that no property holds, such as null or a map."""
    if isinstance(value, str):
        match = _TEXT.fullmatch(value)
        return "text" if not match else "digits" if match["digits"] else "day"
    return _SORTS.get(type(value))


def entry(sort: Sort | None, key: str, *, item: bool = False) -> str:
    """How a manifest notes that a property, or an `item` of its list, has had a sort."""
    return f"[{sort}] {key}" if item else f"{sort} {key}"


def entries(key: str, value: Any) -> list[str]:
    found = [entry(sort := sort_of(value), key)]
    if sort == "list":
        found += (entry(sort_of(item), key, item=True) for item in value)
    return found


def disputed(what: str) -> str:
    """How a manifest notes a dispute. `what` is a sign of `layout` and a name, as in ".born"."""
    return _DISPUTED + what


@lru_cache(maxsize=16)
def disputed_in(noted: frozenset[str]) -> list[str]:
    """What `disputed` was given, for each dispute that a manifest notes."""
    return [each.removeprefix(_DISPUTED) for each in noted if each.startswith(_DISPUTED)]
