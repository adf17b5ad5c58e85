"""What runs and agents did to claims."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader, Snapshot, chosen_kinds, reader_of
from quoth.model.claim import Claim
from quoth.model.errors import NotFound
from quoth.model.statement import Kinds
from quoth.trace import steps
from quoth.trace.results import Contribution, RunChange


@forwarded
def changes(
    snapshot: Snapshot,
    run: str,
    *,
    kind: Kinds = None,
    after: str | None = None,
) -> Iterator[RunChange]:
    """Each change that a run and its descendants made, in order of commit and receipt.

    Nothing is netted: a claim that the run made and then replaced shows both times. A merge gives
    one change for each claim that it replaced. Statuses are as of the snapshot. To go on from a
    receipt, give its id as `after`.
    """
    reader = reader_of(snapshot)
    kinds = [each for each in chosen_kinds(kind) if each != "system"]
    receipts = reader.rows("trace/receipts", runs=steps.family(reader, run))
    receipts.sort(key=lambda receipt: tuple(map(int, receipt["id"].split("."))))
    if after is not None:
        ids = [receipt["id"] for receipt in receipts]
        if after not in ids:
            raise NotFound(f"Run {run} has no receipt {after}.")
        del receipts[: ids.index(after) + 1]
    return (change for some in _in_pages(receipts) for change in _changes(reader, some, kinds))


@forwarded
def attribution(snapshot: Snapshot, run: str | None = None) -> list[Contribution]:
    """What each agent did, in the whole graph or in a run and its descendants; the busiest first.

    The agent is the one on the receipt, else that of its run, else None.
    """
    reader = reader_of(snapshot)
    if run is not None and not reader.rows("trace/position", run=run):
        raise steps.no_such_run(reader, run)
    runs = "trace/all" if run is None else "trace/family"
    return [Contribution(**row) for row in reader.rows(f"trace/agents:{runs}", run=run)]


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
    actions = iter(reader.rows("trace/actions", commits=commits, receipts=ids, kinds=kinds))
    while page := list(islice(actions, PAGE)):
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
