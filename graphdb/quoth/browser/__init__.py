"""Neo4j Browser as a way in: stored procedures, the guard, a style, saved queries and a guide."""

from quoth.browser.plugins import Installed, install_procedures, installed, set_guard
from quoth.browser.queries import SavedQuery, saved_queries

__all__ = [
    "Installed",
    "SavedQuery",
    "install_procedures",
    "installed",
    "saved_queries",
    "set_guard",
]
