"""Everyday questions of a snapshot: entities, paths, conflicts, commits, sources and totals."""

from quoth.query.commits import Commit, log
from quoth.query.counts import Totals, totals
from quoth.query.disagreements import Disagreement, conflicts
from quoth.query.entities import Entity, Role, entity, entity_claims
from quoth.query.origins import SourceVersion, SourceVersions, source, sources
from quoth.query.timelines import Period, Timeline, entity_history
from quoth.query.walks import Path, Paths, paths

__all__ = [
    "Commit",
    "Disagreement",
    "Entity",
    "Path",
    "Paths",
    "Period",
    "Role",
    "SourceVersion",
    "SourceVersions",
    "Timeline",
    "Totals",
    "conflicts",
    "entity",
    "entity_claims",
    "entity_history",
    "log",
    "paths",
    "source",
    "sources",
    "totals",
]
