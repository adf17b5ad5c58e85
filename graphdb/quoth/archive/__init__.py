"""A graph's history as a file, and back."""

from quoth.archive.export import Archive, export_graph
from quoth.archive.restore import import_graph

__all__ = ["Archive", "export_graph", "import_graph"]
