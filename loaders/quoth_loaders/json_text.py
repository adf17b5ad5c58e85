"""JSON as programs and models really write it: with NaN, or inside a code fence."""

import json
import math
import re
from typing import Any

from pydantic_core import from_json

_OPENING = re.compile(
    r"^[ \t]*```[ \t]*(?:json\w*|ndjson)?(?=\s*[\[{])", re.MULTILINE | re.IGNORECASE
)
_CLOSING = re.compile(r"```[ \t]*\r?$", re.MULTILINE)


def parse(text: str) -> Any:
    """The value of a JSON text. Raises `ValueError`."""
    try:
        value = from_json(text)
    except TypeError:
        raise ValueError("it holds half of a surrogate pair") from None
    return without_nan(value) if "NaN" in text else value


class Repeated(str):
    """Stands for the values of a key that one object gives two of. Its text is the key."""

    __slots__ = ()


def parse_with_repeats(text: str) -> Any:
    """A slower `parse`, which does not let a key's last value hide the others."""
    return _WITH_REPEATS.decode(text)


def has_repeats(text: str, keys: int = 0) -> bool:
    """Whether some object in the text of a value has a key twice. It has at least `keys` keys."""
    # Most records have a colon for each of their keys and no other, so they are parsed only once.
    if text.count(":") <= keys:
        return False
    try:
        _REFUSING_REPEATS.decode(text)
    except (KeyError, ValueError, RecursionError) as error:
        return isinstance(error, KeyError)
    return False


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        raise KeyError


def repeated_in(value: Any) -> str | None:
    """The first key with two values, at any depth of what `parse_with_repeats` gave."""
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), Repeated):
            return str(value)
        if isinstance(value, dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)
    return None


def _marked(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        found = {}
        for key, value in pairs:
            differs = key in found and repr(found[key]) != repr(value)
            found[key] = Repeated(key) if differs else value
    return found


_WITH_REPEATS = json.JSONDecoder(object_pairs_hook=_marked)
_REFUSING_REPEATS = json.JSONDecoder(object_pairs_hook=_refuse_repeats)


def without_nan(value: Any) -> Any:
    """NaN stands for a missing number: a key that holds it is left out, and a list has null."""
    if isinstance(value, dict):
        return {key: without_nan(member) for key, member in value.items() if not _is_nan(member)}
    if isinstance(value, list):
        return [without_nan(member) for member in value]
    return None if _is_nan(value) else value


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def is_fenced(head: str, *, whole: bool) -> bool:
    """Whether a text that starts so has its JSON in a fence. One that never closes is a fault."""
    opening = not head.lstrip().startswith(("{", "[")) and _OPENING.search(head)
    return bool(opening and (not whole or _CLOSING.search(head, opening.end())))


def unfenced(text: str) -> str:
    """What the text's fenced blocks of JSON hold, each on its own lines. With none, the text."""
    kept, position = [], 0
    while opening := _OPENING.search(text, position):
        closing = _CLOSING.search(text, opening.end())
        kept.append("\n" * text.count("\n", position, opening.end()))
        kept.append(text[opening.end() : closing.start() if closing else None])
        position = closing.end() if closing else len(text)
    return "".join(kept) or text
