"""Reads the YAML that people write for quoth: schemas and fixtures."""

import warnings
from functools import cache
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from quoth.model.errors import InvalidInput, LimitExceeded

GROWTH = 1_000_000
"""Characters that aliases may add to a file. Each level of them can double its size."""

# The library lets Python's own errors out for values such as 2024-13-45 or `!!int x`.
FAULTS = (YAMLError, ValueError, LookupError, TypeError, OverflowError, AssertionError)


def documents(text: str, name: str) -> list[Any]:
    """The documents of a file that hold something. An error gives `name` and the line."""

    @cache
    def size(node: Node) -> int:
        if isinstance(node, ScalarNode):
            return 1 + len(node.value)
        pairs = node.value if isinstance(node, MappingNode) else [node.value]
        return sum(size(each) for pair in pairs for each in pair) or 1

    yaml = YAML(typ="safe", pure=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(yaml.compose_all(text))
            if sum(map(size, nodes)) > len(text) + GROWTH:
                raise LimitExceeded(
                    f"{name}: its aliases stand for over {GROWTH:,} characters. Use fewer."
                )
            values = [yaml.constructor.construct_document(node) for node in nodes]
    except RecursionError:
        raise InvalidInput(f"{name} is nested too deeply, or an alias holds itself.") from None
    except FAULTS as error:
        line, problem = fault(error)
        where = name if line is None else f"{name}:{line + 1}"
        raise InvalidInput(f"{where}: not valid YAML: {problem}.") from None
    return [value for value in values if value is not None]


def fault(error: Exception) -> tuple[int | None, str]:
    """The line of one of `FAULTS`, from 0, where it is known; and what is wrong, in brief."""
    mark = getattr(error, "problem_mark", None)
    problem = (getattr(error, "problem", None) or str(error)).partition("\n")[0][:200]
    return mark.line if mark else None, problem
