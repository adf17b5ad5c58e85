"""Every write, and the as-of read. This module is all that the rest of quoth may import.

To read, take `reader_of(snapshot)` and run named statements on it. To write, give operations, such
as a `Note`, to `writer_of(repo).write`.
"""

from quoth.ledger.caches import drop_views
from quoth.ledger.connection import open_writer
from quoth.ledger.graphs import Graph, create_graph, drop_graph, list_graphs, open_graph
from quoth.ledger.handles import discarding, reader_of, with_extra_operations, writer_of
from quoth.ledger.held.documents import source_id
from quoth.ledger.held.heads import DraftHead
from quoth.ledger.held.steps import Held, Placed, VersionHead
from quoth.ledger.importing import import_records
from quoth.ledger.loading import load, loaded, noted
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.encoding import Attribution
from quoth.ledger.plan.notes import Note, system_receipt, verdict_note
from quoth.ledger.plan.operations import Operation, Restore, Retract
from quoth.ledger.plan.planned import (
    UNWRITTEN,
    Mode,
    PlannedChange,
    Scope,
    Step,
    WholeReading,
    users_changes,
)
from quoth.ledger.plan.replay import Replay, Stale
from quoth.ledger.plan.respelling import Respelling, Spelling
from quoth.ledger.plan.runs import Describe
from quoth.ledger.plan.state import Needs, Watch
from quoth.ledger.read import commits
from quoth.ledger.read.feed import Feed, Update
from quoth.ledger.read.listing import chosen_kinds
from quoth.ledger.read.reader import PAGE, Anchor, Reader
from quoth.ledger.repository import AnyRepository, Repository
from quoth.ledger.snapshot import AnySnapshot, Snapshot
from quoth.ledger.transaction import Pending, Transaction
from quoth.ledger.write.applying import apply
from quoth.ledger.write.context import Enclosing, enclosing, inside
from quoth.ledger.write.drafting.holder import not_datable, not_draftable, shelf_of
from quoth.ledger.write.drafting.staleness import loaded_since, pages_of, stale_steps
from quoth.ledger.write.load.guard import Allowance
from quoth.ledger.write.load.memo import Forgotten, Memo, RowGroup, memo_of
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.receipts import SCRATCH, Attributor, source_of
from quoth.ledger.write.revert import restoration, retraction
from quoth.ledger.write.runs.open_run import OpenRun, found_unchanged, open_runs
from quoth.ledger.write.runs.processes import reap_runs
from quoth.ledger.write.runs.running import ended, new_run_id, running
from quoth.ledger.write.writer import Writer
from quoth.store.database import retrying

__all__ = [
    "PAGE",
    "SCRATCH",
    "UNWRITTEN",
    "Allowance",
    "Anchor",
    "AnyRepository",
    "AnySnapshot",
    "Attribution",
    "Attributor",
    "Catalog",
    "ChangeSet",
    "Describe",
    "DraftHead",
    "Enclosing",
    "Feed",
    "Forgotten",
    "Graph",
    "Held",
    "Load",
    "Memo",
    "Mode",
    "Needs",
    "Note",
    "OpenRun",
    "Operation",
    "Pending",
    "Placed",
    "PlannedChange",
    "Reader",
    "Replay",
    "Repository",
    "Respelling",
    "Restore",
    "Retract",
    "RowGroup",
    "Scope",
    "Snapshot",
    "Spelling",
    "Stale",
    "Step",
    "Transaction",
    "Update",
    "VersionHead",
    "Watch",
    "WholeReading",
    "Writer",
    "apply",
    "chosen_kinds",
    "commits",
    "create_graph",
    "discarding",
    "drop_graph",
    "drop_views",
    "enclosing",
    "ended",
    "found_unchanged",
    "import_records",
    "inside",
    "list_graphs",
    "load",
    "loaded",
    "loaded_since",
    "memo_of",
    "new_run_id",
    "not_datable",
    "not_draftable",
    "noted",
    "open_graph",
    "open_runs",
    "open_writer",
    "pages_of",
    "reader_of",
    "reap_runs",
    "restoration",
    "retraction",
    "retrying",
    "running",
    "shelf_of",
    "source_id",
    "source_of",
    "stale_steps",
    "system_receipt",
    "users_changes",
    "verdict_note",
    "with_extra_operations",
    "writer_of",
]
