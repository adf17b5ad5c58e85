"""Finds what was changed behind quoth's back."""

from quoth.audit.tokens import head_token

__all__ = ["head_token"]
