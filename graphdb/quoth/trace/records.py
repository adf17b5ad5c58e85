"""One run's whole record, and the list of runs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.limits import not_negative
from quoth.model.provenance import Source
from quoth.model.run import Check
from quoth.trace import steps
from quoth.trace.results import Authority, RunRecord, Scratch, Step
from quoth.trace.scratches import CREATED, REMOVED

_COMMITS_AT_ONCE = 2_000
_RUNS_AT_ONCE = 100


@forwarded
def get_run(snapshot: Snapshot, run: str) -> RunRecord:
    """All that is recorded of a run. Raises `NotFound` if it had not been mentioned yet."""
    reader = reader_of(snapshot)
    found = steps.read_one(reader, run)
    notes = reader.rows("trace/notes", run=run)

    def noted(predicate: str) -> list[dict[str, Any]]:
        return [note for note in notes if note["predicate"] == predicate]

    def sources(predicate: str) -> list[Source]:
        return [Source(**source) for note in noted(predicate) for source in note["sources"]]

    fields: dict[str, Any] = {}
    for claim in reader.fetch(filter(None, [found.start, found.end])):
        fields.update(claim.fields)
    removed = {note["subject"] for note in noted(REMOVED)}
    return RunRecord(
        **dict(steps.with_descendants(reader, [found.step])[0]),
        inputs=fields.get("inputs"),
        outputs=fields.get("outputs"),
        details=fields.get("details", {}),
        consulted_claims=tuple(
            dict.fromkeys(id for note in noted("consulted") for id in note["claims"])
        ),
        consulted_sources=tuple(dict.fromkeys(sources("consulted"))),
        calls=tuple(sources("called")),
        checks=tuple(
            Check(
                name=claim.fields["title"],
                contract=claim.fields["contract"],
                passed=claim.object == "passed",
                faults=claim.fields["faults"],
            )
            for claim in reader.fetch(note["id"] for note in noted("checked"))
        ),
        authorised_by=tuple(
            Authority(name=note["object"], token=note["token"]) for note in noted("authorised-by")
        ),
        scratch_graphs=tuple(
            Scratch(graph=note["subject"], removed=note["subject"] in removed)
            for note in noted(CREATED)
        ),
    )


@forwarded
def list_runs(
    snapshot: Snapshot,
    *,
    roots: bool = True,
    agent: str | None = None,
    bookkeeping: bool = True,
    after: str | None = None,
    limit: int | None = None,
) -> Iterator[Step]:
    """Runs, the most recently mentioned first. With `roots`, only those that have no parent.

    Without `bookkeeping`, a run is left out if it is only the id on notes such as a verdict or a
    retrieval. To page, give the last id seen as `after`.
    """
    not_negative(limit=limit)
    reader = reader_of(snapshot)
    before = (reader.commit + 1, 0)
    if after is not None:
        if not (rows := reader.rows("trace/position", run=after)):
            raise steps.no_such_run(reader, after)
        before = (rows[0]["commit"], rows[0]["position"])
    size = min(limit or 1_000, _RUNS_AT_ONCE)
    return islice(_runs(reader, before, size, roots=roots, agent=agent, notes=bookkeeping), limit)


def _runs(
    reader: Reader, before: tuple[int, int], size: int, **wanted: bool | str | None
) -> Iterator[Step]:
    for last in range(min(before[0], reader.commit), 0, -_COMMITS_AT_ONCE):
        first = last - _COMMITS_AT_ONCE + 1
        rows = reader.rows("trace/page", first=first, last=last, **wanted)
        ids = (row["id"] for row in rows if (row["commit"], row["position"]) < before)
        while page := list(islice(ids, size)):
            found = [each.step for each in steps.read(reader, page)]
            found = [step for step in found if wanted["agent"] in (None, step.agent)]
            # Only roots get a count of descendants: one for every run would walk a tree many times.
            yield from steps.with_descendants(reader, found) if wanted["roots"] else found
