"""Writes docs/reference.md. Run it after changing what users can call."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin

import surface
from quoth.api import OPERATIONS
from quoth.store.procedures import procedures

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT / "docs" / "reference.md"

INTRODUCTION = """\
# Reference

Generated from the code by `scripts/reference.py`. What is listed here keeps working in later
releases. Anything else, such as `quoth.ledger` and `quoth.store`, is internal, and so are the
routes that only Studio uses. `--help` and docstrings say more.

[Commands](#commands) · [Environment](#environment) · [Python](#python) · [Errors](#errors) ·
[REST](#rest) · [MCP](#mcp) · [Procedures](#procedures)
"""

EXIT = """\
Exit status is 0 when done, 1 when refused or when a check found something, 2 for wrong usage, and 3
when there is no database. Every command that uses a graph takes `--graph`.
"""

VARIABLES = {
    "NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD, NEO4J_DATABASE": "A server of your own.",
    "QUOTH_GRAPH": "The graph.",
    "QUOTH_RUN, QUOTH_AGENT": "The run and agent of writes that name none. See [Runs](runs.md).",
    "QUOTH_HOME, QUOTH_CACHE, QUOTH_MAVEN_MIRROR, QUOTH_HEAP, QUOTH_PAGE_CACHE": (
        "See [The embedded server](servers.md#the-embedded-server)."
    ),
    "QUOTH_EMBEDDER, QUOTH_RERANKER": "The [models](context-and-search.md#models) of search.",
    "QUOTH_RECORD_RETRIEVALS": "Whether searches are [recorded](runs.md#usage).",
    "QUOTH_SOURCES": "Set for a pipeline that replays a [fixture](explaining.md#fixtures).",
    "QUOTH_SOURCE_USERNAME, QUOTH_SOURCE_PASSWORD": (
        "The login to a Neo4j whose [graph is loaded](formats/property-graphs.md)."
    ),
    "QUOTH_VIEW_USERNAME, QUOTH_VIEW_PASSWORD": (
        "The login to another database that holds a [view](views.md)."
    ),
    "QUOTH_URL": "A [team's server](teams.md#working-through-the-server), in place of Neo4j.",
    "QUOTH_TOKEN": "Your token there. For `quoth serve`, the token of the [REST API](rest.md).",
}


def summary(text):
    return " ".join((text or "").strip().split("\n\n")[0].split())


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def signature(name, function):
    if not callable(function):
        return f"`{name}`"
    shown = [
        p.replace(default=...) if callable(p.default) and p.default is not p.empty else p
        for p in surface.parameters(function)
    ]
    if "." in name and shown and shown[0].name in ("repo", "snapshot", "within"):
        del shown[0]
    return f"`{name}{inspect.Signature(shown)}`".replace("Ellipsis", "...")


def commands():
    yield "## Commands\n"
    yield EXIT
    for name, command in surface.commands():
        yield f"### {name}\n"
        yield summary(command.help) + "\n"
        rows = [
            (
                code(
                    flag if flag[0] == "-" else each.metavar or flag.upper()
                    for flag in each.opts + each.secondary_opts
                ),
                summary(each.help),
            )
            for each in command.params
            if "--graph" not in each.opts
        ]
        if rows:
            yield table(["Argument", "Meaning"], rows)


def member(name, value):
    if inspect.isfunction(value):
        yield signature(name, value), summary(value.__doc__)
    elif inspect.isclass(value):
        fields = surface.fields(value)
        yield f"`{name}`", summary(value.__doc__) + (f" Has {code(fields)}." if fields else "")
        for method, function in surface.methods(value).items():
            yield signature(f"{name}.{method}", function), summary(inspect.getdoc(function))
    elif get_origin(value) is Literal:
        yield f"`{name}`", f"One of {code(get_args(value))}."
    else:
        yield f"`{name}`", repr(value) if isinstance(value, float) else "A type."


def python():
    yield "## Python\n"
    methods = {
        id(each.function) for name, each in OPERATIONS.items() if name == each.function.__name__
    }
    for module in surface.MODULES:
        yield f"### {module}\n"
        yield summary(import_module(module).__doc__) + "\n"
        public = [each for each in surface.members(module).items() if not surface.is_error(each[1])]
        if bound := [name for name, value in public if id(value) in methods]:
            yield f"Methods that are also functions here, with the handle first: {code(bound)}.\n"
        public = [each for each in public if id(each[1]) not in methods]
        public.sort(key=lambda each: not inspect.isfunction(each[1]))
        yield table(["Name", "What it is"], [row for each in public for row in member(*each)])


def reference():
    errors = {
        f"{module}.{name}".removeprefix("quoth."): value
        for module in surface.MODULES
        for name, value in surface.members(module).items()
        if surface.is_error(value)
    }
    parts = [
        INTRODUCTION,
        *commands(),
        "## Environment\n",
        table(["Variable", "Meaning"], [(code(k.split(", ")), v) for k, v in VARIABLES.items()]),
        *python(),
        "## Errors\n",
        table(
            ["Class", "Code", "Is a", "Meaning"],
            [
                (*(f"`{x}`" for x in (name, e.code, e.__base__.__name__)), summary(e.__doc__))
                for name, e in errors.items()
            ],
        ),
        "## REST\n",
        table(
            ["Route", "Parameters", "What it does"],
            [(f"`{r.name}`", code(r.parameters), summary(r.summary)) for r in surface.routes()],
        ),
        "## MCP\n",
        table(
            ["Tool", "Arguments", "What it does"],
            [
                (f"`{name}`", code(tool.signature.parameters), summary(tool.function.__doc__))
                for name, tool in surface.tools().items()
            ],
        ),
        "## Procedures\n",
        table(
            ["Procedure", "Columns", "What it gives"],
            [
                (f"`custom.quoth.{p.name}({', '.join(p.parameters)})`", code(p.columns), p.summary)
                for p in procedures().values()
            ],
        ),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
