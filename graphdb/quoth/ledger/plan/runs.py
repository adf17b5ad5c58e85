"""Records what is learned of a run. Its start and its end can arrive in either order."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from quoth.format.record import Range
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.planned import Mode
from quoth.ledger.plan.state import Needs
from quoth.model.provenance import Source
from quoth.model.run import Check, Run
from quoth.model.times import stamp


def _stamp(moment: datetime | None) -> str | None:
    return stamp(moment) if moment else None


class Describe:
    """The operation that records a run's parent, start and end, as far as they are known."""

    def __init__(self, run: Run) -> None:
        self.run = run
        by = system_receipt("quoth/run/1", run.id, run.agent)
        start = {
            "title": run.name,
            "agent": run.agent,
            "at": _stamp(run.started_at),
            "inputs": run.inputs,
            "details": run.details or None,
        }
        self._notes: list[Note] = []
        if any(value is not None for value in start.values()):
            # An end event may repeat the title or inputs. It must not replace the start event's.
            mode: Mode = "update" if run.started_at else "default"
            self._notes.append(Note(by, run.id, "started", None, start, mode=mode, runs=[run.id]))
        if run.status not in (None, "running"):
            end = {"at": _stamp(run.ended_at), "error": run.error, "outputs": run.outputs}
            self._notes.append(Note(by, run.id, "ended", run.status, end, runs=[run.id]))

    def need(self, needs: Needs) -> None:
        needs.runs.add(self.run.id)
        if self.run.parent:
            needs.runs.add(self.run.parent)
            needs.ancestors_of.update([self.run.id, self.run.parent])
        for note in self._notes:
            note.need(needs)

    def plan(self, changes: ChangeSet) -> None:
        if self.run.parent:
            changes.adopt(self.run.id, self.run.parent)
        changes.run(self.run.id)
        for note in self._notes:
            note.plan(changes)


def reading(
    run: Run,
    predicate: Literal["consulted", "called"],
    claims: Sequence[str] = (),
    sources: Sequence[Source] = (),
) -> Note:
    """That a run read these. It holds links and no text, so erasing them leaves nothing here."""
    by = system_receipt("quoth/step/1", run.id, run.agent)
    return Note(by, run.id, predicate, mode="event", runs=[run.id], claims=claims, sources=sources)


def checked(run: Run, check: Check) -> Note:
    """That a run's outputs were held against a contract."""
    by = system_receipt("quoth/step/1", run.id, run.agent)
    fields = {"title": check.name, "contract": check.contract, "faults": list(check.faults)}
    verdict = "passed" if check.passed else "failed"
    return Note(by, run.id, "checked", verdict, fields, mode="event", runs=[run.id])


def confirmation(run: str, stretches: list[Range]) -> Note:
    """That a run found unchanged the claims in these sorted stretches of places."""
    fields = {
        "first": stretches[0][0],
        "last": stretches[-1][1],
        "count": sum(last - first + 1 for first, last in stretches),
        "places": stretches,
    }
    return Note(system_receipt("quoth/load/1", run), run, "confirmed", None, fields, mode="event")
