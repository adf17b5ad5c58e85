"""The embedded server: a real Neo4j that quoth fetches, starts in the background and reuses."""

from quoth.local.server import Address, Server

__all__ = ["Address", "Server"]
