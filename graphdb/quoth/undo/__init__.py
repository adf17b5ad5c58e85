"""The run as the unit of undo."""

from quoth.undo.reversal import LeftAlone, Reversal, revert_run

__all__ = ["LeftAlone", "Reversal", "revert_run"]
