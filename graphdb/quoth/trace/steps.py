"""Reads runs from the system claims that describe them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from quoth.format.encoding import shown
from quoth.format.nodes import moment
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader
from quoth.model.errors import NotFound
from quoth.trace.results import Step


@dataclass(frozen=True, slots=True)
class FoundStep:
    """A step, when it began as far as is known, and the ids of its start and end claims."""

    step: Step
    began: datetime
    start: str | None
    end: str | None


def no_such_run(reader: Reader, run: str) -> NotFound:
    return NotFound(
        f"There is no run {shown(run)} in graph {reader.graph} as of commit {reader.commit}. "
        "`quoth trace` lists the runs."
    )


@forwarded
def family(reader: Reader, run: str) -> list[str]:
    """The ids of a run and its descendants."""
    ids: list[str] = reader.rows("trace/ids:trace/family", run=run)[0]["ids"]
    if not ids:
        raise no_such_run(reader, run)
    return ids


def read(reader: Reader, ids: Iterable[str]) -> Iterator[FoundStep]:
    """The runs with these ids, in this order. Unknown ids are left out."""
    remaining, reverts = iter(ids), _reverts(reader)
    while page := list(islice(remaining, PAGE)):
        rows = {row["id"]: row for row in reader.rows("trace/steps", runs=page)}
        yield from (_found(rows[id], reverts.get(id)) for id in page if id in rows)


def read_one(reader: Reader, run: str) -> FoundStep:
    for found in read(reader, [run]):
        return found
    raise no_such_run(reader, run)


def with_descendants(reader: Reader, runs: list[Step]) -> list[Step]:
    """These runs, each with its count of `descendants` and `failed_steps`."""
    counts: dict[str, tuple[int, int]] = {}
    if parents := [run.id for run in runs if run.children]:
        for row in reader.rows("trace/beneath", runs=parents):
            # A step that failed may have been run again since.
            once_failed = read(reader, row["failed"]) if row["failed"] else ()
            failed = sum(each.step.status == "failed" for each in once_failed)
            counts[row["id"]] = row["descendants"], failed
    names = ("descendants", "failed_steps")
    return [
        run.model_copy(update=dict(zip(names, counts.get(run.id, (0, 0)), strict=True)))
        for run in runs
    ]


def _reverts(reader: Reader) -> dict[str, str]:
    """For each run that stands reverted, the run that reverted it."""
    reverts: dict[str, str] = {}
    for row in reader.rows("trace/reverts"):
        if row["id"] not in reverts:
            reverts[row["reverted"]] = row["id"]
    return reverts


def _found(row: dict[str, Any], reverted_by: str | None) -> FoundStep:
    start, end = row["started"] or {}, row["ended"] or {}
    started_at = moment(start["at"]) if start.get("at") else None
    # A start that follows the end means that the run was started again, and has not ended. It must
    # follow in time as well as by commit, since an import may record a run's end before its start.
    later = started_at and end and start["commit"] > end["commit"]
    if later and started_at and started_at > moment(end["at"] or end["recorded_at"]):
        end = {}
    ended_at = moment(end["at"]) if end.get("at") else None
    step = Step(
        **{name: row[name] for name in _AS_READ},
        name=start.get("title"),
        agent=start.get("agent") or row["agent"],
        status=end.get("object") or ("running" if started_at else None),
        started_at=started_at,
        ended_at=ended_at,
        seconds=(ended_at - started_at).total_seconds() if started_at and ended_at else None,
        error=end.get("error"),
        failed_checks=sum(commit >= start.get("commit", 0) for commit in row["failed_checks"]),
        reverted_by=reverted_by,
    )
    return FoundStep(step, started_at or moment(row["first_seen"]), start.get("id"), end.get("id"))


_AS_READ = (
    *("id", "parent", "commit", "children"),
    *("attested", "superseded", "retracted", "confirmed"),
)
