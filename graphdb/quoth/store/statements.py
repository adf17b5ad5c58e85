"""Composes the statements in `cypher/`, which are named by their path, as in "ledger/read/history".

A statement may hold these directives:

- `@active(claim)` stands for the part `cypher/parts/active.cypher`, with the argument in place of
  the parameter that the part's header declares. A name with a slash is a path from `cypher/`.
- `@selection()` stands for a second statement, if any. "outer:inner" names the two together.
- `@subquery(NAME, variable...)` stands for that statement as a subquery, which sees those
  variables and takes its parameters from the variable `given`. Stored procedures are made so.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the statements inside the package; an editable install leaves them in the checkout.
ROOT = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parents[1] / "cypher"

_TOKEN = re.compile(
    r"""(?P<comment>[ ]*//.*\n?)
    | (?P<quoted>'(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | `[^`]*`)
    | (?P<directive>@[\w/]+\([^()]*\))
    | (?P<limit>(?<=LIMIT[ ])\$[\w.]+)
    | (?P<parameter>\$\w+)
    | (?P<scope>\bCALL[ ]\(\)?)
    | (?P<word>(?<![.\w])\w+)""",
    re.VERBOSE,
)


@cache
def text(name: str) -> str:
    """The whole text of a statement, ready to paste into Browser."""
    outer, _, inner = name.partition(":")
    return _rewrite(_file(outer), directive=lambda directive: _expand(directive, inner))


@cache
def sent(name: str) -> tuple[str, frozenset[str]]:
    """A statement as it is sent, taking its parameters from the one map `$given`, and their names.

    Neo4j compiles a statement anew for each type of parameter, and for each order of magnitude in
    the size of a string or a list. It does not look inside a map, so one plan then serves all.
    """
    names = parameters(text(name))
    return filled(text(name), {each: f"$given.{each}" for each in names}), names


def names(folder: str = "") -> list[str]:
    """The names of the statements in a folder and below it, sorted."""
    found = (ROOT / folder).rglob("*.cypher")
    return sorted(path.relative_to(ROOT).with_suffix("").as_posix() for path in found)


def parameters(statement: str) -> frozenset[str]:
    """The names of the parameters in a statement's text."""
    tokens = (found["parameter"] or found["limit"] for found in _TOKEN.finditer(statement))
    return frozenset(token[1:].partition(".")[0] for token in tokens if token)


def filled(statement: str, values: Mapping[str, str]) -> str:
    """A statement's text with a Cypher expression in place of each parameter."""

    def fill(token: str) -> str:
        name, dot, key = token[1:].partition(".")
        return values[name] + dot + key

    return _rewrite(statement, parameter=fill, limit=fill)


def uncommented(statement: str) -> str:
    return _rewrite(statement, comment=lambda _: "")


def _file(name: str) -> str:
    return (ROOT / f"{name}.cypher").read_text(encoding="utf-8")


def _rewrite(statement: str, **changes: Callable[[str], str]) -> str:
    """Pass each token through the function that is named after its group in `_TOKEN`, if any."""
    return _TOKEN.sub(lambda found: changes.get(found.lastgroup or "", str)(found[0]), statement)


def _expand(directive: str, selection: str) -> str:
    name, arguments = _call(directive)
    if name == "selection":
        return selection and text(selection).rstrip()
    if name == "subquery":
        return _subquery(text(arguments[0]), arguments[1:])
    part = _file(name if "/" in name else f"parts/{name}")
    _, declared = _call(part[part.index(f"// @{name}(") + 3 :].partition(")")[0] + ")")
    given = dict(zip(declared, arguments, strict=True))

    def argument(word: str) -> str:
        return given.get(word, word)

    def inner(directive: str) -> str:
        called, its = _call(directive)
        return _expand(f"@{called}({', '.join(map(argument, its))})", selection)

    return _rewrite(uncommented(part), word=argument, directive=inner).strip()


def _call(directive: str) -> tuple[str, list[str]]:
    name, _, arguments = directive[1:-1].partition("(")
    return name, [each.strip() for each in arguments.split(",")]


def _subquery(statement: str, variables: list[str]) -> str:
    body = _rewrite(
        statement,
        parameter=lambda token: f"given.{token[1:]}",
        # A LIMIT cannot depend on a variable, so it takes the procedure's own parameter.
        limit=lambda _: "$limit",
        scope=lambda token: "CALL (given)" if token.endswith(")") else "CALL (given, ",
    )
    lines = "".join(f"  {line}\n" for line in body.splitlines())
    return f"CALL ({', '.join(['given', *variables])}) {{\n{lines}}}"
