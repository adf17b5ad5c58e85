"""`quoth skills`"""

import os
import shlex
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quoth_cli import options
from quoth_cli.output import emit, plain, remark

if TYPE_CHECKING:
    from quoth_server.skills import Tool

app = typer.Typer(help="Teach Claude Code and OpenCode to use quoth.")

_SAID = {
    "written": "Wrote {}",
    "unchanged": "Up to date: {}",
    "kept": "Kept {}, which differs from quoth's. --force replaces it.",
}


@app.command()
def install(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="FOLDER", exists=True, file_okay=False, help="The project. Default: here."
        ),
    ] = None,
    only: Annotated[
        Literal["claude", "opencode"] | None, typer.Option(help="Just this tool.")
    ] = None,
    user: Annotated[bool, typer.Option("--user", help="Install for all your projects.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that differs.")] = False,
    graph: options.Graph = None,
    json: options.Json = False,
) -> None:
    """Write a skill for Claude Code and a command for OpenCode, and show how to add the MCP server.

    It changes no configuration file. It exits with 1 if it kept a file that differs.

    Example: `quoth skills install --only claude`
    """
    from quoth.extras import installed, needs
    from quoth.model.names import graph_name
    from quoth_server import skills

    if user and folder:
        raise typer.BadParameter("Give either a folder or --user.")
    graph = graph or os.environ.get("QUOTH_GRAPH")
    graph = graph and graph_name(graph)
    tools: list[Tool] = [only] if only else ["claude", "opencode"]
    done = [skills.install(tool, None if user else folder or Path(), force=force) for tool in tools]
    for skill in done:
        if json:
            emit({**dict(skill), "mcp": skills.configuration(skill.tool, graph)})
        else:
            print(_SAID[skill.outcome].format(plain(str(skill.path))))
    if not json:
        for tool in tools:
            _show_setup(tool, graph, user)
    if not installed("mcp"):
        remark("\n" + needs("mcp", "The MCP server"))
    if any(name in os.environ for name in ("NEO4J_URI", "QUOTH_HOME")):
        remark("\nGive your agent's tool the NEO4J_* or QUOTH_HOME variables that are set here.")
    if any(skill.outcome == "kept" for skill in done):
        raise typer.Exit(1)


def _show_setup(tool: "Tool", graph: str | None, user: bool) -> None:
    from quoth_server import skills

    title, file, everywhere = {
        "claude": ("Claude Code", ".mcp.json", ["--scope", "user"]),
        "opencode": ("OpenCode 2", "opencode.json", ["--global"]),
    }[tool]
    line = [tool, "mcp", "add", "quoth", *(everywhere if user else []), "--"]
    print(f"\nTo add the MCP server to {title}, run:\n  {shlex.join(line + skills.command(graph))}")
    print(f"or put this in {file}:\n  {dumps(skills.configuration(tool, graph))}")
    if tool == "opencode":
        print('In OpenCode 1, "quoth" goes directly under "mcp".')
