"""A list of claims: one a record, with or without receipts and history."""

from quoth_loaders.formats.claims.reader import Claims

__all__ = ["Claims"]
