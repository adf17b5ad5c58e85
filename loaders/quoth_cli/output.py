"""Printing. Users' text reaches a terminal only through `plain`, so that it stays text."""

import json
import re
import sys
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

if TYPE_CHECKING:
    from rich.console import Console

SHORT_ID = 10

# Control characters move the cursor or talk to the terminal; the bidirectional ones reorder text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(value: object, *, lines: bool = False) -> str:
    """Text as it is and other values as JSON, with control characters spelled out.

    Line breaks are kept only if `lines`.
    """
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    if lines:
        return "\n".join(plain(line.expandtabs()) for line in text.splitlines())
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def short(id: str) -> str:
    """Enough of a claim's id to give to another command."""
    return id[:SHORT_ID]


def when(moment: datetime | None) -> str:
    """A time in UTC, to the second."""
    return moment.isoformat(" ", "seconds").removesuffix("+00:00") if moment else ""


@cache
def console(*, errors: bool = False) -> "Console":
    """A console that reads no markup and no emoji codes. Style with `rich.text.Text`."""
    from rich.console import Console

    return Console(stderr=errors, markup=False, emoji=False, highlight=False)


def emit(value: Any) -> None:
    """Print one line of `--json` output."""
    text = json.dumps(to_jsonable_python(value), ensure_ascii=False)
    print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def document(text: str) -> None:
    """Print what another program will read, such as YAML or a diagram. It is always UTF-8."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.removesuffix("\n").encode() + b"\n")


def remark(message: str) -> None:
    """Tell the user something that is not part of the answer."""
    print(plain(message, lines=True), file=sys.stderr)


def complain(error: Exception) -> None:
    remark(f"Error: {error}")
