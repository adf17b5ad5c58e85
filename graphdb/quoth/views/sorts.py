"""The sorts of value that a property can hold. In Cypher, values of two sorts are never equal."""

import re
from datetime import date, datetime
from typing import Literal

Sort = Literal["text", "digits", "number", "boolean", "date", "datetime", "list"]
"""`digits` is text that spells a number, as a CSV cell does when no schema gives it a type."""

_DIGITS = re.compile(r"-?[0-9]+(\.[0-9]+)?")

_SORTS: dict[type, Sort] = {
    int: "number",
    float: "number",
    bool: "boolean",
    date: "date",
    datetime: "datetime",
    list: "list",
}


def sort_of(value: object) -> Sort | None:
    """None for a value that no property holds, such as null or a map."""
    if isinstance(value, str):
        return "digits" if _DIGITS.fullmatch(value) else "text"
    return _SORTS.get(type(value))


def entry(sort: Sort | None, key: str) -> str:
    """How a view's manifest notes that a property has held a sort of value."""
    return f"{sort} {key}"
