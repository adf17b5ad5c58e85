"""What a client and a server say to each other.

A request is lines of JSON: a `Call`, and then a load's rows. The reply is lines of JSON too: any
number that give `progress`, and then one with the `result`, an `error`, or a question to `ask`.
"""

import json
import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any, get_type_hints

from pydantic import AwareDatetime, Field, TypeAdapter
from pydantic_core import to_jsonable_python

from quoth.model.base import Frozen, Name
from quoth.model.errors import InvalidInput, QuothError

PATH = "/remote"
VERSION_HEADER = "Quoth-Version"

LARGEST_REQUEST = 4_000_000_000
"""Bytes in one load. The server holds them in a temporary file."""

LARGEST_LINE = 128_000_000
"""Bytes in one row or one write, which is room for the longest text of a source."""

_Count = Annotated[int, Field(ge=0, lt=2**53)]

_encode = json.JSONEncoder(separators=(",", ":"), default=datetime.isoformat).encode


class Pin(Frozen):
    """Which snapshot to read. `anchor` and `revision` tell if the graph or draft is the same."""

    commit: _Count
    moment: AwareDatetime
    anchor: tuple[_Count, str] | None = None
    revision: str = ""
    or_later: bool = False
    marked: bool = False


class Call(Frozen):
    """The `arguments` are in the form of `api.wire`. Without a `pin`, the handle is a repository.

    `since` is the graph, draft and pin of a snapshot that is given as that argument.
    `inside` is the enclosing run and its agent, and `open_runs` are those that the client holds.
    `page` is a `Place` in a list, and `size` the items wanted from there. `callbacks` names those
    that the caller gave, and `answers` holds what the callback `ask` has said so far.
    """

    arguments: dict[str, Any] = Field(default_factory=dict)
    pin: Pin | None = None
    since: tuple[str, str | None, Pin] | None = None
    inside: tuple[Name, Name | None] | None = None
    open_runs: tuple[Name, ...] = ()
    page: tuple[str | _Count | None, _Count] | None = None
    size: Annotated[int, Field(ge=1, le=100_000)] = 1_000
    callbacks: tuple[str, ...] = ()
    answers: tuple[str | None, ...] = ()


@cache
def own_version() -> str:
    return version("quoth")


def are_compatible(one: str, other: str) -> bool:
    """Releases that differ only in their third number have the same operations."""
    return one.split(".")[:2] == other.split(".")[:2]


def line(value: object) -> bytes:
    return _encode(value).encode() + b"\n"


def parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InvalidInput("The request is not lines of JSON. Nothing was written.") from None


def dump_error(error: QuothError, message: str) -> dict[str, Any]:
    return {
        "classes": [[each.__module__, each.__name__] for each in type(error).__mro__[:-3]],
        "code": error.code,
        "message": message,
        # What the caller may not read in a message, it may not read in a note.
        "notes": getattr(error, "__notes__", []) if message == str(error) else [],
        "attributes": to_jsonable_python(
            {name: getattr(error, name, None) for name in _attributes(type(error))}
        ),
    }


def load_error(sent: dict[str, Any]) -> QuothError:
    """The error that the server met, as the nearest class that this process has for it."""
    kind = next(filter(None, (_error_class(*each) for each in sent["classes"])), QuothError)
    error = error_of(kind, sent["code"], sent["message"])
    for name, hint in _attributes(kind).items():
        setattr(error, name, TypeAdapter(hint).validate_python(sent["attributes"][name]))
    for note in sent["notes"]:
        error.add_note(note)
    return error


def error_of(kind: type[QuothError], code: str, message: str) -> QuothError:
    error = kind.__new__(kind, message)
    vars(error)["code"] = code
    return error


def _error_class(module: str, name: str) -> type[QuothError] | None:
    if re.fullmatch(r"quoth(\.[a-z]\w*)+", module):
        with suppress(ImportError):
            found = getattr(import_module(module), name, None)
            return found if isinstance(found, type) and issubclass(found, QuothError) else None
    return None


def _attributes(kind: type[QuothError]) -> dict[str, Any]:
    """What an error holds besides its message: its further arguments, with their types."""
    hints = get_type_hints(kind.__init__)
    return {name: hint for name, hint in hints.items() if name not in ("message", "return")}
