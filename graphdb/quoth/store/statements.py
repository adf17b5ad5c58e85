"""Loads the statements in `cypher/`, by names such as "read/history"."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the statements inside the package; an editable install leaves them in the checkout.
ROOT = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parents[1] / "cypher"

_SELECTION = re.compile(r"^.* // selection$", re.MULTILINE)


@cache
def text(name: str) -> str:
    """The text of a statement. "outer:inner" puts `inner` in the place that `outer` marks."""
    outer, _, inner = name.partition(":")
    statement = (ROOT / f"{outer}.cypher").read_text(encoding="utf-8")
    return _SELECTION.sub(lambda _: text(inner), statement) if inner else statement


def names(folder: str) -> list[str]:
    """The names of a folder's statements, sorted."""
    return sorted(f"{folder}/{path.stem}" for path in (ROOT / folder).glob("*.cypher"))
