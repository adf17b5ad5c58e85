"""How each tool is told to start the MCP server."""

import sys
from typing import Any

from quoth_server.skills.files import Tool


def command(graph: str | None) -> list[str]:
    """The server's command line. It names this Python, since the tool's PATH may lack quoth."""
    chosen = ["--graph", graph] if graph else []
    # Without -P, a module in the user's project could be imported in place of one of ours.
    return [sys.executable, "-P", "-m", "quoth_cli", "mcp", *chosen]


def configuration(tool: Tool, graph: str | None = None) -> dict[str, Any]:
    """What to put in Claude Code's .mcp.json, or in OpenCode's opencode.json."""
    program, *arguments = command(graph)
    if tool == "claude":
        return {"mcpServers": {"quoth": {"type": "stdio", "command": program, "args": arguments}}}
    return {"mcp": {"servers": {"quoth": {"type": "local", "command": [program, *arguments]}}}}
