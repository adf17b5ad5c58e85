"""Finds quoth's public surface by looking at the code itself."""

import dataclasses
import inspect
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import typer
from pydantic import BaseModel

import quoth
from quoth.api import Operation
from quoth_cli.main import app
from quoth_server.mcp import tools as mcp_tools
from quoth_server.rest import create_app

ROOT = Path(__file__).resolve().parents[1]
CAPABILITIES = "graphs query review undo erase audit archive trace explain search usage browser"
MODULES = (
    "quoth",
    *(f"quoth.{name}" for name in CAPABILITIES.split()),
    *("quoth.extract", "quoth.adapters.langchain", "quoth.adapters.neo4j_graphrag"),
    *(
        "quoth.beliefs",
        "quoth.checks",
        "quoth.context",
        "quoth.drafts",
        "quoth.views",
        "quoth.tokens",
    ),
    *("quoth.local", "quoth_loaders", "quoth_server.rest", "quoth_server.mcp"),
)
INTERNAL = {quoth.Receipt: {"stored_name"}}
"""Members of public classes that only quoth's own packages use."""


class Route(NamedTuple):
    name: str
    summary: str
    parameters: list[str]


def members(module):
    """A module's public names and their values."""
    imported = import_module(module)
    return {name: getattr(imported, name) for name in imported.__all__}


def is_error(value):
    return inspect.isclass(value) and issubclass(value, quoth.QuothError)


def fields(cls):
    """The attributes of a value, which are also its keys in JSON."""
    if issubclass(cls, BaseModel):
        return [*cls.model_fields, *cls.model_computed_fields]
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls) if not field.name.startswith("_")]
    return list(getattr(cls, "_fields", ()))


def methods(cls):
    """The public methods and properties that a class defines, or has from the ledger's."""
    bases = reversed(cls.__mro__[:-1]) if cls in (quoth.Repository, quoth.Snapshot) else [cls]
    kinds = property | cached_property | classmethod | staticmethod | Operation
    return {
        name: getattr(cls, name)
        for base in bases
        for name, value in vars(base).items()
        if not name.startswith(("_", "model_"))
        and name not in INTERNAL.get(cls, ())
        and (inspect.isfunction(value) or isinstance(value, kinds))
    }


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [each.replace(annotation=each.empty) for each in found if each.name != "self"]


def commands(group=None, prefix="quoth"):
    """Every command that can be run, by its full name."""
    group = group or typer.main.get_command(app)
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "list_commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def openapi():
    # Describing the routes does not use the repository.
    application = create_app(None, token="x" * 16)
    api = next(route.app for route in application.routes if route.path == "/api").openapi()
    # The routes that only Studio's pages use are no promise.
    paths = {
        path: {method: each for method, each in operations.items() if "Studio" not in each["tags"]}
        for path, operations in api["paths"].items()
    }
    return {**api, "paths": paths}


def routes():
    for path, operations in openapi()["paths"].items():
        for method, operation in operations.items():
            # Only Studio's forms use `preview`.
            names = [p["name"] for p in operation.get("parameters", ()) if p["name"] != "preview"]
            summary = operation.get("description", "")
            yield Route(f"{method.upper()} /api{path}", summary, names)


def tools():
    return {tool.name: tool for tool in mcp_tools.tools(None)}


def variables():
    """The environment variables that the source reads."""
    sources = (path for root in ("graphdb", "loaders") for path in (ROOT / root).rglob("*.py"))
    found = (re.findall(r"\b(?:QUOTH|NEO4J)_\w*[A-Z]\b", path.read_text()) for path in sources)
    return set().union(*found) - {"NEO4J_HOME", "NEO4J_CONF"}


def names():
    """Each thing that the reference lists, with its parts: flags, parameters or fields."""
    for name, command in commands():
        flags = (flag for each in command.params for flag in each.opts + each.secondary_opts)
        yield name, [flag for flag in flags if flag.startswith("-")]
    for module in MODULES:
        for name, value in members(module).items():
            inner = methods(value) if inspect.isclass(value) else {}
            for path, each in {name: value, **{f"{name}.{k}": v for k, v in inner.items()}}.items():
                parts = (
                    [p.name for p in parameters(each)]
                    if callable(each) and inspect.isroutine(each)
                    else []
                )
                yield f"{module}.{path}", fields(each) if inspect.isclass(each) else parts
    yield from ((route.name, route.parameters) for route in routes())
    yield from ((f"tool {name}", [*each.signature.parameters]) for name, each in tools().items())
    yield from ((name, []) for name in sorted(variables()))


if __name__ == "__main__":
    for name, parts in names():
        print(f"{name}:", *parts)
