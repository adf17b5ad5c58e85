"""The names of columns: how they are matched, and how a dotted one reaches into a record."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.messages import shown

_SEPARATORS = re.compile(r"[\s_.\-]+")
_DEEPEST = 64


@lru_cache(maxsize=4_096)
def fold(name: str) -> str:
    """A column's name without the differences of case and spacing that people don't intend."""
    return _SEPARATORS.sub("_", name.casefold()).strip("_")


def find(name: str, among: Iterable[str]) -> str | None:
    """The one among these that is spelled so, or else the first that differs only as in `fold`."""
    names, folded = list(among), fold(name)
    return name if name in names else next((n for n in names if fold(n) == folded), None)


def column_named(name: str, among: Collection[str]) -> str | None:
    """The column that a flag names. Of several that differ only in case, it must spell one."""
    if name in among:
        return name
    alike = [column for column in among if fold(column) == fold(name)]
    if len(alike) > 1:
        either = " or ".join(map(shown, alike))
        raise InvalidInput(
            f"{shown(name)} could be the column {either}. Spell it as the file does."
        )
    return alike[0] if alike else None


def respelled(name: str, known: Iterable[str], beside: Collection[str]) -> str:
    """A name as `known` spells it, unless it must be told apart from one that it stands beside."""
    if any(other != name and fold(other) == fold(name) for other in beside):
        return name
    return find(name, known) or name


def at(value: Any, path: str) -> Any:
    """What a key or a dotted path leads to, or None."""
    steps = _steps(value, path.split("."))
    for step in steps or ():
        value = value[step]
    return value if steps else None


def without(record: dict[str, Any], path: str) -> dict[str, Any]:
    """A copy that lacks what the path leads to, and any object that is left empty."""
    steps = _steps(record, path.split("."))
    return _without(record, steps) if steps else record


def lifted(record: dict[str, Any], paths: Iterable[str]) -> dict[str, Any]:
    """A copy in which what each dotted path leads to is a column of its own."""
    found: dict[str, Any] = {}
    rest = record
    for path in paths:
        if len(steps := _steps(record, path.split(".")) or ()) > 1:
            found[".".join(map(str, steps))] = at(record, path)
            rest = without(rest, path)
    return rest | found if found else record


def flattened(record: dict[str, Any], whole: Collection[str] = ()) -> dict[str, Any]:
    """A column for each value in a nested object. Those in `whole`, folded, stay as they are."""
    flat: dict[str, Any] = {}
    for column, value in record.items():
        for name, leaf in [(column, value)] if fold(column) in whole else _leaves(column, value, 0):
            if name in flat:
                raise InvalidInput(f"Flattened, two values are named {shown(name)}. Rename one.")
            flat[name] = leaf
    return flat


def _leaves(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and depth < _DEEPEST:
        for key, member in value.items():
            yield from _leaves(f"{name}.{key}", member, depth + 1)
    else:
        yield name, value


def _steps(value: Any, parts: list[str]) -> list[Any] | None:
    """The keys and positions along a path. A key may itself hold dots, and the longest wins."""
    if not parts:
        return []
    for taken in range(len(parts), 0, -1):
        name = ".".join(parts[:taken])
        step: Any = find(name, value) if isinstance(value, dict) else None
        if isinstance(value, list) and name.isdecimal() and int(name[:10]) < len(value):
            step = int(name[:10])
        if step is not None and (rest := _steps(value[step], parts[taken:])) is not None:
            return [step, *rest]
    return None


def _without(record: dict[str, Any], steps: list[Any]) -> dict[str, Any]:
    step, *rest = steps
    if rest and not isinstance(record[step], dict):
        # A list keeps its members, whose positions mean something.
        return record
    if rest and (inner := _without(record[step], rest)):
        return record | {step: inner}
    return {key: value for key, value in record.items() if key != step}
