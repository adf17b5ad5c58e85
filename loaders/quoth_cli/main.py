"""The `quoth` command. A command's module is imported only when it is used."""

import gc
import logging
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from quoth import QuothError, Unavailable
from quoth_cli import commands
from quoth_cli.options import Graph
from quoth_cli.output import complain

PANELS = {
    "Start here": ("demo", "load", "extract", "query", "context", "supersede", "draft", "serve"),
    "Writing": ("schema", "record", "retract", "revert", "review", "alias", "prefer", "derive"),
    "Reading": (
        *("beliefs", "claims", "show", "history", "entity", "paths", "conflicts", "stale"),
        *("diff", "log", "search", "feed", "check"),
    ),
    "Explaining": ("why", "impact", "trace", "blame", "fixture", "usage"),
    "Keeping": ("audit", "export", "import", "bundle", "erase", "graph", "view"),
    "Running": ("db", "browser", "token", "mcp", "skills"),
}


def _panels() -> dict[str, str]:
    """The heading of each command in the help. One that `PANELS` lacks goes under Reading."""
    placed = {name: panel for panel, names in PANELS.items() for name in names}
    names = (module.name.removesuffix("_") for module in iter_modules(commands.__path__))
    return placed | {name: "Reading" for name in names if name not in placed}


_PANEL_OF = _panels()


def _module(name: str) -> str:
    return "quoth_cli.commands." + ("import_" if name == "import" else name)


def _plain_help(command: Any, ctx: Any) -> Any:
    """Typer shows a flag as if it took a <bool>, and an argument by its name in Python."""
    for parameter in command.get_params(ctx) if ctx else ():
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
        elif parameter.param_type_name == "argument":
            parameter.metavar = parameter.metavar or parameter.name.upper()
    for inner in getattr(command, "commands", {}).values():
        _plain_help(inner, ctx)
    return command


class _Commands(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _plain_help(self, ctx)
        super().format_help(ctx, formatter)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PANEL_OF)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _PANEL_OF:
            # Typer suggests a near miss from the commands that it holds.
            self.commands.update(
                {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
            )
            return None
        module = import_module(_module(cmd_name))
        holder = typer.Typer(add_completion=False, rich_markup_mode="markdown")
        panel = _PANEL_OF[cmd_name]
        if hasattr(module, "app"):
            holder.add_typer(module.app, name=cmd_name, rich_help_panel=panel, no_args_is_help=True)
        else:
            holder.command(cmd_name, rich_help_panel=panel)(module.command)
        return _plain_help(typer.main.get_group(holder).commands[cmd_name], ctx)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except QuothError as error:
            complain(error)
            raise typer.Exit(3 if isinstance(error, Unavailable) else 1) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"quoth {version('quoth')}")
        raise typer.Exit


@app.callback()
def _root(
    graph: Graph = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A fact graph where every claim carries a receipt and nothing is edited.

    New here? Run `quoth demo`. Then load a table or extract from documents, and query the result.
    With no NEO4J_URI, quoth starts a Neo4j of its own.
    """
    if graph is not None:
        os.environ["QUOTH_GRAPH"] = graph


def main() -> None:
    # What was imported is never garbage, and a load makes millions of objects that hold no cycles.
    gc.freeze()
    gc.set_threshold(200_000)
    # A pipe on Windows would otherwise get a code page, which lacks most characters.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # The driver logs each failed attempt, which the error that follows sums up.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    app(prog_name="quoth")
