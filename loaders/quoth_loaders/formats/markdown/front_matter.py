"""The YAML or TOML at the top of a document."""

import re
import tomllib
import warnings
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.events import AliasEvent
from ruamel.yaml.nodes import MappingNode, ScalarNode

from quoth.model.errors import InvalidInput
from quoth.model.yaml import FAULTS, fault
from quoth_loaders.records.values import plain

LIMIT = 200_000
"""Characters of front matter."""

ALIASES = 16
"""YAML aliases in it. Each can double the size of what it stands for."""

_OPENING = re.compile(r"\s*^(---|\+\+\+)[ \t]*\n", re.MULTILINE)
_CLOSING = {
    "---": re.compile(r"^(---|\.\.\.)[ \t]*$", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE),
}
_KEY = re.compile(r"^[\w\"'-]+ *(:( |$)|=)", re.MULTILINE)


class Entry(NamedTuple):
    """A key and its value. `written` is a single value as it is spelled: 007, and not 7."""

    line: int
    key: str
    value: Any
    written: str | None


class Unreadable(InvalidInput):
    """Front matter is malformed at `line`."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def front_matter(text: str) -> list[Entry]:
    """The entries, in order. A document that merely starts with a horizontal rule has none."""
    if not (opening := _OPENING.match(text)):
        return []
    fence, start = opening[1], opening.end()
    first = text.count("\n", 0, start) + 1
    if not (closing := _CLOSING[fence].search(text, start)):
        if _KEY.match(text[start:].lstrip()):
            raise Unreadable(first - 1, f"The front matter never ends. Close it with {fence}.")
        return []
    block = text[start : closing.start()]
    if len(block) > LIMIT:
        raise Unreadable(first, f"The front matter has over {LIMIT:,} characters.")
    try:
        return _yaml(block, first) if fence == "---" else _toml(block, first)
    except RecursionError:
        raise Unreadable(first, "The front matter is nested too deeply.") from None
    except FAULTS as error:
        if not _KEY.search(block):
            return []
        line, problem = fault(error)
        raise Unreadable(
            first + (line or 0),
            f"The front matter is not valid {'YAML' if fence == '---' else 'TOML'}: {problem}. "
            "Put a value in quotation marks if it is meant as text.",
        ) from None


def _yaml(block: str, first: int) -> list[Entry]:
    yaml = YAML(typ="safe", pure=True)
    with warnings.catch_warnings(action="ignore"):
        if "*" in block and sum(isinstance(e, AliasEvent) for e in yaml.parse(block)) > ALIASES:
            raise Unreadable(first, f"The front matter has over {ALIASES} aliases. Write them out.")
        node = yaml.compose(block)
        if not isinstance(node, MappingNode):
            return []
        values = yaml.constructor.construct_document(node)
    if not isinstance(values, dict):
        raise Unreadable(first, "The front matter must be keys with values.")
    nodes = {key.value: (key, value) for key, value in node.value if isinstance(key, ScalarNode)}
    entries = []
    for name, value in values.items():
        key, held = nodes.get(str(name), (node, None))
        written = held.value if isinstance(held, ScalarNode) else None
        entries.append(Entry(first + key.start_mark.line, str(name), _json(value), written))
    return entries


def _toml(block: str, first: int) -> list[Entry]:
    return [
        Entry(first, key, _json(value), str(value) if isinstance(value, str | int) else None)
        for key, value in tomllib.loads(block).items()
    ]


def _json(value: Any) -> Any:
    return plain(sorted(value, key=str) if isinstance(value, set) else value)
