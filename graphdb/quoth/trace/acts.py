"""What runs and agents did to claims."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from quoth.ledger import door
from quoth.ledger.read import listing
from quoth.ledger.read.reader import PAGE, Reader
from quoth.ledger.snapshot import Snapshot
from quoth.model.claim import Claim
from quoth.model.statement import Kind
from quoth.trace import steps
from quoth.trace.results import Contribution, RunChange


def changes(
    snapshot: Snapshot, run: str, *, kind: Kind | Collection[Kind] | None = None
) -> Iterator[RunChange]:
    """Each change that a run and its descendants made, in order of commit and receipt.

    Nothing is netted: a claim that the run made and then replaced shows both times. A merge gives
    one change for each claim that it replaced. Statuses are as of the snapshot.
    """
    reader = door.reader(snapshot)
    kinds = [each for each in listing.kinds(kind) if each != "system"]
    receipts = reader.rows("read/run_receipts", runs=steps.family(reader, run))
    receipts.sort(key=lambda receipt: tuple(map(int, receipt["id"].split("."))))
    return (change for some in _in_pages(receipts) for change in _changes(reader, some, kinds))


def attribution(snapshot: Snapshot, run: str | None = None) -> list[Contribution]:
    """What each agent did, in the whole graph or in a run and its descendants; the busiest first.

    The agent is the one on the receipt, else that of its run, else None.
    """
    reader = door.reader(snapshot)
    if run is not None and not reader.rows("read/run_position", run=run):
        raise steps.no_such_run(reader, run)
    runs = "read/run_all" if run is None else "read/run_family"
    return [Contribution(**row) for row in reader.rows(f"read/run_agents:{runs}", run=run)]


def _in_pages(receipts: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    page, size = [], 0
    for receipt in receipts:
        page.append(receipt)
        if (size := size + receipt["size"]) >= PAGE:
            yield page
            page, size = [], 0
    if page:
        yield page


def _changes(
    reader: Reader, receipts: list[dict[str, Any]], kinds: list[str]
) -> Iterator[RunChange]:
    commits = sorted({receipt["commit"] for receipt in receipts})
    ids = [receipt["id"] for receipt in receipts]
    acts = iter(reader.rows("read/run_acts", commits=commits, receipts=ids, kinds=kinds))
    while page := list(islice(acts, PAGE)):
        wanted = {id for act in page for id in act.values() if id}
        claims = {claim.id: claim for claim in reader.fetch(wanted)}
        yield from (_change(claims.get(act["before"]), claims.get(act["after"])) for act in page)


def _change(before: Claim | None, after: Claim | None) -> RunChange:
    if after:
        return RunChange(
            outcome="superseded" if before else "created",
            before=before,
            after=after,
            commit=after.commit,
            receipt=after.provenance,
        )
    assert before and before.retracted_by and before.ended_commit
    return RunChange(
        outcome="retracted", before=before, commit=before.ended_commit, receipt=before.retracted_by
    )
