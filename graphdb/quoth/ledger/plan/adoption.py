"""Records the commit from which sources can be withdrawn, and derived claims need their inputs.

The beliefs of earlier commits are worked out without those two rules, and so do not change.
"""

from quoth.format.built_in import BELIEF_RULES
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.state import Needs

_SYSTEM_SOURCE = system_receipt(BELIEF_RULES, "").source


def need_for_adoption(needs: Needs) -> None:
    """Only the read itself shows whether a graph is marked, so every read asks for this."""
    needs.source(_SYSTEM_SOURCE)


def adopt_rules(changes: ChangeSet) -> None:
    """Add the mark to a planned commit, if it has a receipt and the graph has no mark yet."""
    if changes.receipts and BELIEF_RULES not in changes.state.catalog.rules:
        by = system_receipt(BELIEF_RULES, next(iter(changes.receipts.values())).by.run)
        Note(by, "rules", "adopted", mode="event").plan(changes)
