"""Drafts: changes that wait beside a graph until someone approves or rejects them.

Write to one, and read through it, with `Repository.draft`.
"""

from quoth.drafts.approving import approve_draft, reject_draft
from quoth.drafts.changes import DraftChange, PredicateCounts, draft_changes
from quoth.drafts.leaving import leave_out
from quoth.drafts.listing import Draft, get_draft, list_drafts
from quoth.drafts.obstacles import NotApprovable, Obstacle
from quoth.drafts.overturning import Overturned
from quoth.drafts.reviewing import DraftReview, show_draft

__all__ = [
    "Draft",
    "DraftChange",
    "DraftReview",
    "NotApprovable",
    "Obstacle",
    "Overturned",
    "PredicateCounts",
    "approve_draft",
    "draft_changes",
    "get_draft",
    "leave_out",
    "list_drafts",
    "reject_draft",
    "show_draft",
]
