"""Which process holds each open run, so that a later one can record that it died.

A `hosted` claim is active for as long as its run is open. Those of one machine share a slot, so
finding them costs the same however many runs have ended.
"""

import os
import socket
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from quoth.format import slots
from quoth.format.encoding import digest
from quoth.forwarding import forwarded
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.runs import Describe
from quoth.ledger.plan.state import Needs
from quoth.ledger.write.writer import Writer
from quoth.model.run import Run

_SAME_START = 2.0
"""Seconds by which two readings of one process's start may differ."""


@cache
def _machine() -> str:
    """Names the set of processes that this one can see: a container is a machine of its own."""
    marks = [socket.gethostname()]
    with suppress(OSError):
        marks.append(Path("/etc/machine-id").read_text(encoding="ascii"))
    with suppress(OSError):
        marks.append(str(Path("/proc/self/ns/pid").readlink()))
    return "machine-" + digest("\n".join(marks))[:16]


def _identity(pid: int) -> dict[str, Any]:
    """A process id and, since ids are reused, its start time: by the clock, and since boot."""
    import psutil

    born = psutil.Process(pid).create_time()
    return {"pid": pid, "born": born, "uptime": born - psutil.boot_time()}


def _has_died(then: dict[str, Any]) -> bool:
    import psutil

    # A process that cannot be inspected may be another user's, and alive.
    with suppress(psutil.Error):
        if psutil.pid_exists(then["pid"]):
            if psutil.Process(then["pid"]).status() == psutil.STATUS_ZOMBIE:
                return True
            # Setting the clock moves one of the two readings; which one depends on the system.
            now = _identity(then["pid"])
            return all(abs(now[mark] - then[mark]) > _SAME_START for mark in ("born", "uptime"))
    return not psutil.pid_exists(then["pid"])


def hosted(run: str) -> Note:
    """That this process holds a run open."""
    by = system_receipt("quoth/host/1", run)
    return Note(by, _machine(), "hosted", None, _identity(os.getpid()), mode="event")


@dataclass
class Release:
    """The operation that ends a `hosted` claim, and gives whether it was still active.

    Only if it was is `ending` recorded, so that of several who notice a death, one records it.
    """

    run: str
    hosted: str
    ending: Describe | None = None

    def __post_init__(self) -> None:
        self._encoded = Note(
            system_receipt("quoth/host/1", self.run), _machine(), "released"
        ).encoded

    def need(self, needs: Needs) -> None:
        needs.ids.add(self.hosted)
        needs.statement(self._encoded, slot=False)
        if self.ending:
            self.ending.need(needs)

    def plan(self, changes: ChangeSet) -> bool:
        stored = changes.state.claims.get(self.hosted)
        if stored is None or stored.status != "active":
            return False
        changes.create(self._encoded, supersedes=[stored], by_name=True)
        if self.ending:
            self.ending.plan(changes)
        return True


@forwarded
def reap_runs(writer: Writer) -> list[str]:
    """Record as interrupted the open runs whose process, on this machine, has died."""
    slot = Note(system_receipt("quoth/host/1", "any"), _machine(), "hosted").encoded.slot
    rows = writer.now().rows("ledger/write/hosted", slot=slots.graph_prefix(writer.graph) + slot)
    releases = [
        Release(row["run"], row["id"], None if row["overtaken"] else _death(row))
        for row in rows
        if _has_died(row)
    ]
    if not releases:
        return []
    done = writer.own.write(releases).results
    return [each.run for each, won in zip(releases, done, strict=True) if won and each.ending]


def _death(row: dict[str, Any]) -> Describe:
    # When it died is not known, so the run gets no time of ending.
    noticed = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
    error = f"Its process ({row['pid']}) was found dead at {noticed} UTC."
    return Describe(Run(id=row["run"], status="interrupted", error=error))
