"""Finds what was changed behind quoth's back."""

from quoth.audit.findings import Audit, Finding
from quoth.audit.run import audit
from quoth.audit.tokens import head_token

__all__ = ["Audit", "Finding", "audit", "head_token"]
