"""The table of operations, which is also the public `Repository` and `Snapshot`.

REST's routes, the commands' options and the reference are made from `OPERATIONS`.
"""

from quoth.api.connection import connect, pin
from quoth.api.declaring import Operation, Role
from quoth.api.table import OPERATIONS, Repository, Snapshot

__all__ = ["OPERATIONS", "Operation", "Repository", "Role", "Snapshot", "connect", "pin"]
