"""Walks down and up the tree of runs, with no recursion."""

from collections import Counter, defaultdict

from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, reader_of
from quoth.model.limits import not_negative
from quoth.trace import steps
from quoth.trace.results import Climb, Step


@forwarded
def tree(snapshot: Snapshot, run: str, *, depth: int | None = None) -> list[Step]:
    """A run and its descendants: each before its children, and siblings in order of starting.

    The list is flat, so any depth can be sent as JSON. `depth` leaves out the levels below it.
    """
    not_negative(depth=depth)
    reader = reader_of(snapshot)
    found = steps.read(reader, steps.family(reader, run))
    children: dict[str | None, list[Step]] = defaultdict(list)
    for each in sorted(found, key=lambda f: (f.began, f.step.commit, f.step.id), reverse=True):
        children[None if each.step.id == run else each.step.parent].append(each.step)

    shown: list[tuple[Step, int]] = []
    visited: list[Step] = []
    hidden: Counter[str] = Counter()
    waiting = [(children[None][0], 0)]
    while waiting:
        step, level = waiting.pop()
        visited.append(step)
        if depth is None or level <= depth:
            shown.append((step, level))
        else:
            hidden[shown[-1][0].id] += 1
        waiting.extend((child, level + 1) for child in children.get(step.id, ()))

    descendants: Counter[str | None] = Counter()
    failed: Counter[str | None] = Counter()
    for step in reversed(visited):
        descendants[step.parent] += descendants[step.id] + 1
        failed[step.parent] += failed[step.id] + (step.status == "failed")
    return [
        step.model_copy(
            update={
                "depth": level,
                "hidden": hidden[step.id],
                "descendants": descendants[step.id],
                "failed_steps": failed[step.id],
            }
        )
        for step, level in shown
    ]


@forwarded
def climb(snapshot: Snapshot, id: str) -> Climb:
    """From a claim, up through the runs that it was attested in, to the request that began them."""
    reader, attested = reader_of(snapshot), snapshot.get(id)
    run: str | None = attested.provenance.run
    (above,) = reader.rows("trace/ids:trace/ancestors", run=run)
    known = {found.step.id: found for found in steps.read(reader, above["ids"])}
    path = []
    while run in known:
        path.append(known.pop(run))
        run = path[-1].step.parent
    path.reverse()
    start = path[0].start
    return Climb(
        claim=attested,
        steps=tuple(each.step.model_copy(update={"depth": i}) for i, each in enumerate(path)),
        request=snapshot.get(start).fields.get("inputs") if start else None,
    )


def first_failure(snapshot: Snapshot, run: str) -> str | None:
    """The id of the first step beneath a run that failed with no failed step beneath it."""
    beneath = tree(snapshot, run)[1:]
    return next((s.id for s in beneath if s.status == "failed" and not s.failed_steps), None)
