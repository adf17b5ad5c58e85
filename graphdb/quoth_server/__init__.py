"""The REST API, the MCP server, the agent skills and Studio, all on quoth's public API."""
