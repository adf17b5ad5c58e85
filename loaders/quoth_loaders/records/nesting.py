"""Records that hold lists of records, such as a sentence with its triples."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from quoth_loaders.json_text import (
    Repeated,
    has_repeats,
    parse,
    parse_with_repeats,
    repeated_in,
    unfenced,
)
from quoth_loaders.messages import shown
from quoth_loaders.records.base import Bad, Located, Records
from quoth_loaders.records.names import at, find, without

_Values = dict[str, Any] | list[Any] | Bad


def unnest(records: Iterable[tuple[Located, str]], owner: Records) -> Iterator[Located]:
    """Replace each record that holds a list of records by that list's members.

    Each record comes with its JSON text, if it has one, which alone shows a repeated key.
    """
    named = owner.options.records
    for record, text in records:
        where, values, outer = record
        key, keys = None, 0
        if isinstance(values, dict):
            # A record that was filed under an id has gained a key that its text lacks.
            keys = max(len(values) - owner.is_keyed, 0)
            if named and (named in values or ("." in named and at(values, named) is not None)):
                key = named
            for candidate in () if named else owner.wanted.lists:
                if candidate in values and not owner.fits(values):
                    key = candidate
        if key is None or not isinstance(values, dict):
            if not isinstance(values, Bad) and has_repeats(text, keys):
                values = _unless_repeating(values, parse_with_repeats(text))
            yield where, values, outer
            continue
        holder = _parsed(at(values, key))
        members = _members(holder, owner)
        marked = parse_with_repeats(text) if has_repeats(text, keys) else values
        if (twice := _repeated(marked, key, owner)) is not None:
            yield where, _twice(twice, {}), outer
        elif not members:
            owner.remarks[f"records have no {shown(key)}"] += 1
        elif not isinstance(members, list):
            yield where, Bad(f"{shown(key)} is not a list.", {}), outer
        else:
            around = outer | without(values, key)
            for beside in (at(values, key.rpartition(".")[0]) if "." in key else None, holder):
                if isinstance(beside, dict):
                    around |= {name: beside[name] for name in owner.wanted.nodes if name in beside}
            twins = _members(_parsed(at(marked, key), parse_with_repeats), owner) or ()
            for number, (member, twin) in enumerate(zip_longest(members, twins), 1):
                yield f"{where} ({key} {number})", _unless_repeating(checked(member), twin), around


def _unless_repeating(values: _Values, marked: Any) -> _Values:
    """A record, or else a bad one if it is `marked` as giving some key two values."""
    if (key := repeated_in(marked)) is None:
        return values
    cells = values.items() if isinstance(values, dict) else ()
    return _twice(
        key, {name: cell for name, cell in cells if repeated_in(marked.get(name)) is None}
    )


def _twice(key: str, certain: dict[str, Any]) -> Bad:
    return Bad(
        f"The key {shown(key)} is given twice. Remove one, or give it another name.", certain
    )


def _parsed(value: Any, parse: Callable[[str], Any] = parse) -> Any:
    """A model's reply is text that holds JSON."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return parse(unfenced(value))
    return value


def _repeated(record: dict[str, Any], path: str, owner: Records) -> str | None:
    """A repeated key that would lose records: the id of one, or a key on the way to them."""
    with suppress(ValueError, RecursionError):
        steps = path.split(".")
        for taken in range(1, len(steps) + 1):
            if isinstance(value := at(record, ".".join(steps[:taken])), Repeated):
                return value
        if isinstance(value, str):
            value = parse_with_repeats(unfenced(value))
        if isinstance(value, dict):
            keys = [key for key in owner.wanted.lists if key in value][:1] or value
            return next((key for key in keys if isinstance(value[key], Repeated)), None)
    return None


def _members(value: Any, owner: Records) -> Any:
    """The list that a value stands for. It may be inside an object, or keyed by id."""
    if isinstance(value, dict):
        if lists := [key for key in owner.wanted.lists if key in value]:
            return value[lists[0]]
        if all(isinstance(member, dict) for member in value.values()):
            return [with_id(member, id) for id, member in value.items()]
    return value


def with_id(record: Any, id: str) -> Any:
    """A record that was filed under an id, with that id as a column."""
    if not isinstance(record, dict):
        return record
    if (own := find("id", record)) is None:
        return {"id": id} | record
    return record if str(record[own]) == id else {"outer_id": id} | record


def checked(value: Any) -> _Values:
    """A JSON value, if it can be a record."""
    if isinstance(value, dict | list):
        return value
    return Bad(f"A record must be a JSON object, but this is {shown(value)}.", {})
