"""Records that hold lists of records, such as a sentence with its triples."""

from collections.abc import Iterable, Iterator
from typing import Any

from quoth_loaders.records.base import Bad, Record, Records, shown


def unnest(records: Iterable[Record], owner: Records) -> Iterator[Record]:
    """Replace each record that holds a list of records by that list's members."""
    named = owner.options.records
    keys = (named,) if named else owner.wanted.lists
    for record in records:
        where, values, outer = record
        key = None
        if isinstance(values, dict):
            for candidate in keys:
                if candidate in values and (named or owner.wanted.missing(values)):
                    key = candidate
        if key is None or not isinstance(values, dict):
            yield record
            continue
        members = values[key]
        if not members:
            owner.remarks[f"records have no {shown(key)}"] += 1
        elif not isinstance(members, list):
            yield where, Bad(f"{shown(key)} is not a list.", {}), outer
        else:
            around = {**outer, **{name: value for name, value in values.items() if name != key}}
            for number, member in enumerate(members, 1):
                yield f"{where} ({key} {number})", checked(member), around


def checked(value: Any) -> dict[str, Any] | list[Any] | Bad:
    """A JSON value, if it can be a record."""
    if isinstance(value, dict | list):
        return value
    return Bad(f"A record must be a JSON object, but this is {shown(value)}.", {})
