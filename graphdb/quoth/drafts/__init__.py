"""Drafts: changes that wait beside a graph until someone approves or rejects them.

Write to one, and read through it, with `Repository.draft`.
"""

from quoth.drafts.approving import approve_draft, reject_draft
from quoth.drafts.leaving import leave_out
from quoth.drafts.listing import Draft, get_draft, list_drafts
from quoth.drafts.obstacles import NotApprovable, Obstacle

__all__ = [
    "Draft",
    "NotApprovable",
    "Obstacle",
    "approve_draft",
    "get_draft",
    "leave_out",
    "list_drafts",
    "reject_draft",
]
