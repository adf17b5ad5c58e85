"""Ends the runs that could not end themselves. It is a write, so earlier snapshots do not move."""

from quoth.forwarding import forwarded
from quoth.ledger import Describe, Repository, reap_runs, writer_of
from quoth.model.errors import Conflict
from quoth.model.run import Run
from quoth.trace.trees import tree


@forwarded
def reap(repo: Repository) -> list[str]:
    """Record as interrupted the runs whose process, on this machine, has died. Returns their ids.

    Starting a root run does this too, and so does `quoth trace`.
    """
    return reap_runs(writer_of(repo))


@forwarded
def interrupt(
    repo: Repository, run: str, *, reason: str = "It was declared interrupted."
) -> list[str]:
    """Record as interrupted a run and its descendants, where still running. Returns their ids.

    This is for runs whose machine is gone. It stops no process: one that is alive after all
    replaces this ending with its own.
    """
    ids = [step.id for step in tree(repo.now(), run) if step.status == "running"]
    if not ids:
        raise Conflict(f"Run {run} is not running, and nor is any run inside it.")
    writer_of(repo).write([Describe(Run(id=id, status="interrupted", error=reason)) for id in ids])
    return ids
