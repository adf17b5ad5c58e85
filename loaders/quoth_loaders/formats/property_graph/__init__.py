"""Property graphs: a live Neo4j, APOC's export, nodes and relationships, GraphML, MCP's memory."""

from quoth_loaders.formats.property_graph.reader import PropertyGraph

__all__ = ["PropertyGraph"]
