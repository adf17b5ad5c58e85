"""Beliefs laid out as an ordinary property graph in Neo4j, for questions and for other tools."""

from quoth.views.named import View, create_view, drop_view, list_views, sync_view
from quoth.views.questions.answers import Answer, Cause, Node, Path, Relationship
from quoth.views.questions.asking import query
from quoth.views.questions.description import Description, describe
from quoth.views.rules.deriving import Derived, derive

__all__ = [
    "Answer",
    "Cause",
    "Derived",
    "Description",
    "Node",
    "Path",
    "Relationship",
    "View",
    "create_view",
    "derive",
    "describe",
    "drop_view",
    "list_views",
    "query",
    "sync_view",
]
