"""The run that the calling code is inside."""

import os
from contextvars import ContextVar
from typing import NamedTuple


class Enclosing(NamedTuple):
    run: str
    agent: str | None


enclosing_run: ContextVar[Enclosing | None] = ContextVar("quoth_run", default=None)


def enclosing() -> Enclosing | None:
    """The innermost open run of this task, else the one that this process was started in."""
    if (found := enclosing_run.get()) is None and (run := os.environ.get("QUOTH_RUN")):
        return Enclosing(run, os.environ.get("QUOTH_AGENT") or None)
    return found
