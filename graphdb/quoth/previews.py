"""What a write would do to the beliefs, found by planning that very write and keeping nothing."""

from collections.abc import Callable
from typing import Any

from quoth.beliefs import Belief
from quoth.beliefs.comparing import Difference, held_differences
from quoth.beliefs.records import ALIAS, PREFER, REVIEW
from quoth.ledger import AnyRepository, PlannedChange, Snapshot, discarding, reader_of
from quoth.model.base import Frozen
from quoth.model.errors import Conflict, InvalidInput, NotFound

LISTED = 100

_DECISIONS = {ALIAS, REVIEW, *PREFER.values()}


class Shift(Frozen):
    """The beliefs of one subject and predicate that would be lost, and those gained."""

    lost: list[Belief]
    gained: list[Belief]


class Preview(Frozen):
    """`changes` counts the claims and decisions that a write would make or end.

    `beliefs` has the first of the `total` subjects and predicates whose beliefs would differ.
    `overturned` are beliefs that a person chose in a conflict, and that a rival would replace.
    `result` is what the write would return. If it would be refused, there is only the `refusal`.
    """

    refusal: str | None = None
    changes: int = 0
    total: int = 0
    beliefs: tuple[Shift, ...] = ()
    overturned: tuple[Belief, ...] = ()
    result: Any = None


def preview(repo: AnyRepository, write: Callable[[AnyRepository], object]) -> Preview:
    """Call `write` with a repository that commits nothing, and say what would then be believed."""
    if repo.now().draft:
        raise InvalidInput("A write into a draft has no preview. Review the draft instead.")
    trial = discarding(repo)
    try:
        result = write(trial)
    except (Conflict, InvalidInput, NotFound) as error:
        return Preview(refusal=str(error))
    after, total = trial.now(), 0
    shifts: list[Shift] = []
    overturned: list[Belief] = []
    for difference in held_differences(after, kind=None):
        total += 1
        if len(shifts) < LISTED:
            shifts.append(Shift(lost=difference.lost, gained=difference.gained))
        overturned += _overturned(difference)[: LISTED - len(overturned)]
    return Preview(
        changes=_count_changes(after),
        total=total,
        beliefs=tuple(shifts),
        overturned=tuple(overturned),
        result=result,
    )


def _overturned(difference: Difference) -> list[Belief]:
    winners = {id for belief in difference.gained for id in belief.claims}
    return [
        belief
        for belief in difference.lost
        if belief.decided_by in ("verdict", "correction")
        and any(winners.intersection(rival.claims) for rival in belief.rivals)
    ]


def _count_changes(after: Snapshot) -> int:
    """quoth's notes on runs and tokens do not count: a write that does nothing may make those."""
    held = reader_of(after).held
    assert held is not None
    return sum(
        not (step.topics and step.statement) or step.statement.content["predicate"] in _DECISIONS
        for _, step in held.steps()
        if isinstance(step, PlannedChange)
    )
