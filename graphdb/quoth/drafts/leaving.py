"""Takes changes out of a draft, for a reviewer who wants the rest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from quoth.drafts.listing import Draft, get_draft, open_draft
from quoth.format.encoding import shown
from quoth.format.ids import ambiguous, could_be_id
from quoth.forwarding import forwarded
from quoth.ledger import (
    Held,
    PlannedChange,
    Repository,
    Step,
    discarding,
    pages_of,
    shelf_of,
    stale_steps,
    users_changes,
    writer_of,
)
from quoth.model import limits
from quoth.model.errors import Conflict, InvalidInput, NotFound


@forwarded
def leave_out(
    repo: Repository,
    name: str,
    ids: str | Sequence[str],
    *,
    revision: str | None = None,
    agent: str | None = None,
) -> Draft:
    """Take changes out of a draft, with whatever in it rests on them.

    A change is given by the id of its new claim, or of the claim that it retracts. On approval a
    row that was left out is recorded as retracted, so later loads suppress it too.
    """
    given = [ids] if isinstance(ids, str) else list(ids)
    if not given:
        raise InvalidInput("Name at least one change to leave out.")
    limits.check("The list", len(given), limits.TRANSACTION, "changes")
    writer = writer_of(repo)
    agent = writer_of(discarding(repo)).write([]).changes.agent or agent
    while True:
        commit = writer.now().commit
        head, held = open_draft(repo, name, revision)
        if head.closing:
            raise Conflict(f"Draft {name} is being approved or rejected, so it cannot be changed.")
        stale = {at for at, _, _ in stale_steps(writer, held.steps())}
        rest = _without(held, _chosen(held, given, name), stale, agent)
        if shelf_of(writer).rewrite(head, pages_of(rest), commit):
            return get_draft(repo, name)


def _chosen(held: Held, references: Iterable[str], name: str) -> set[str]:
    wanted: dict[str, set[str]] = {reference: set() for reference in references}
    lengths = {len(reference) for reference in wanted if could_be_id(reference)}
    for change in users_changes(step for _, step in held.steps()):
        for start in wanted.keys() & {change.id[:length] for length in lengths}:
            wanted[start].add(change.id)
    for reference, ids in wanted.items():
        if not ids:
            raise NotFound(f"Draft {name} has no change {shown(reference)}. Nothing was left out.")
        if len(ids) > 1:
            raise ambiguous(reference, sorted(ids)[:2])
    return set().union(*wanted.values())


def _without(
    held: Held, chosen: set[str], stale: set[int], agent: str | None
) -> Iterator[tuple[int, Step]]:
    unmade: set[str] = set()
    unended: set[str] = set()
    slots: set[str] = set()
    for at, step in held.steps():
        if not isinstance(step, PlannedChange):
            yield at, step
            continue
        said = step.statement
        if step.topics:
            # A verdict goes with the change that it came with.
            if (unmade | unended).isdisjoint(step.topics.claims):
                yield at, step
            continue
        follows = not unmade.isdisjoint([*step.ends, *(said.inputs if said else ())])
        follows |= step.restores in unmade or step.restores in unended
        if step.id not in chosen and not follows:
            # The slot will not be as this change expected, but only because of what is left out.
            is_moved = said and said.slot in slots and at not in stale
            yield at, replace(step, expected=None) if is_moved else step
            continue
        unended.update(step.ends)
        if said:
            unmade.add(said.id)
            slots.add(said.slot)
            if step.expected is not None and at not in stale and not follows:
                by = replace(step.by, agent=agent, reason="It was left out of a draft.")
                yield at, PlannedChange(step.by, said, left_out=True)
                yield at, PlannedChange(by, None, [said.id], by_name=True, left_out=True)
