"""A keyed table: one claim a cell, with the row's key as subject and the column as predicate."""

from quoth_loaders.formats.table.reader import Table

__all__ = ["Table"]
