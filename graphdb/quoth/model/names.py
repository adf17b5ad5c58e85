"""The names of graphs, drafts and views. They begin index keys, so they hold no separator."""

import re

from quoth.model.errors import InvalidInput

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}")


def graph_name(name: str) -> str:
    return _checked(name, "graph")


def draft_name(name: str) -> str:
    return _checked(name, "draft")


def view_name(name: str) -> str:
    return _checked(name, "view")


def _checked(name: object, thing: str) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise InvalidInput(
            f"{str(name)[:200]!r} cannot name a {thing}. Use up to 128 letters, digits, dots, "
            "dashes and underscores, starting with a letter or digit."
        )
    return name
