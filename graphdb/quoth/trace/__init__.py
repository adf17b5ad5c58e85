"""Runs as a process tree: who did what, inside which step, at whose request."""

from quoth.trace.scratches import scratch

__all__ = ["scratch"]
