"""The canonical encoding that every digest is taken over."""

import json
import os
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

Document = dict[str, Any]

canonical = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, sort_keys=True, separators=(",", ":")
).encode
"""JSON with sorted keys and no spaces. `1`, `1.0` and `"1"` all differ."""


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def random_hex(digits: int) -> str:
    return os.urandom(digits // 2).hex()


def random_hexes(digits: int) -> Iterator[str]:
    """Any number of `random_hex`. Asking the system for each one takes longer than hashing it."""
    while True:
        block = random_hex(digits * 64)
        for start in range(0, len(block), digits):
            yield block[start : start + digits]


def present(**values: Any) -> Document:
    """The format leaves out what is absent, false or an empty list, so each has one encoding."""
    return {
        name: value
        for name, value in values.items()
        if value is not None and value is not False and value != []
    }


def shown(value: object) -> str:
    """A value as it appears in a message: quoted, on one line, and cut short."""
    text = canonical(value)
    return text if len(text) <= 80 else text[:77] + "..."
