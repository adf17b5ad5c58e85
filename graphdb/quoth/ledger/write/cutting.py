"""Cuts planned changes into commits."""

from collections import deque
from collections.abc import Iterable, Iterator

from quoth.ledger.plan.planned import PlannedChange, Step
from quoth.model import limits
from quoth.model.provenance import Source

WHOLE = limits.TRANSACTION
"""Up to this many changes are one commit, so that nobody sees a part of them."""

BATCH = 5_000
"""The changes in each commit of a larger write, unless that would cut through a smaller source."""

CHARACTERS = 3_000
"""A step counts as one change for each this many characters, so that a commit fits in memory."""


def commits(steps: Iterable[Step]) -> Iterator[tuple[list[Step], bool]]:
    """The steps of each commit, and whether it is the last."""
    waiting = _Waiting()
    for step in steps:
        if isinstance(step, PlannedChange) and step.apart and waiting.size >= 1:
            yield from ((some, False) for some, _ in waiting.drain())
        waiting.add(step)
        while waiting.is_full():
            yield waiting.take(ends=False), False
    yield from waiting.drain()


class _Waiting:
    """Steps that are in no commit yet, each with its weight and the source that it is about."""

    def __init__(self) -> None:
        self._steps: deque[tuple[Step, float, str | None]] = deque()
        self.size = 0.0
        self._is_cut = False
        self._cut_through: str | None = None

    def add(self, step: Step) -> None:
        weight, source = 0.0, None
        if isinstance(step, Source):
            weight, source = max(0.01, len(step.text or "") / CHARACTERS), step.name
        elif isinstance(step, PlannedChange):
            weight, source = (0.01, None) if step.topics else (1, step.by.source.name)
            if step.left_out and not step.statement:
                weight = 0
            if said := step.statement:
                weight = max(weight, len(said.text) / CHARACTERS, len(said.inputs) / 4)
            if self._corrects_the_last(step):
                weight = 0
        self._steps.append((step, weight, source))
        self.size += weight

    def _corrects_the_last(self, change: PlannedChange) -> bool:
        """A row and the correction that comes back with it must be in one commit."""
        last = self._steps[-1][0] if change.by_name and self._steps else None
        if not isinstance(last, PlannedChange):
            return False
        return last.expected is not None and last.id in change.ends

    def is_full(self) -> bool:
        """Whether no step that is yet to come could change where the next commit ends."""
        if self.size <= BATCH + 1:
            return False
        goes_on = self._cut_through is not None and self._steps[0][2] == self._cut_through
        return goes_on or self.size > WHOLE + BATCH

    def drain(self) -> Iterator[tuple[list[Step], bool]]:
        while True:
            some = self.take(ends=True)
            yield some, not self._steps
            if not self._steps:
                return

    def take(self, *, ends: bool) -> list[Step]:
        """The next commit. `ends` says that no more steps will come."""
        count = self._count(ends)
        taken = [self._steps.popleft() for _ in range(count)]
        self.size -= sum(weight for _, weight, _ in taken)
        self._cut_through = next((source for _, _, source in reversed(taken) if source), None)
        self._is_cut = bool(self._steps)
        return [step for step, _, _ in taken]

    def _count(self, ends: bool) -> int:
        if ends and self._changes() <= (BATCH if self._is_cut else WHOLE):
            return len(self._steps)
        size, last, boundary, full = 0.0, None, 0, 0
        for index, (_, weight, source) in enumerate(self._steps):
            if source and last and source != last:
                boundary = index
            if size + weight > BATCH + 0.5 and index:
                full = full or index
                # A source that has been cut already gains nothing from a larger commit.
                if boundary or last == self._cut_through or size + weight > WHOLE + 0.5:
                    return boundary or full
            size, last = size + weight, source or last
        return len(self._steps) if ends else full or len(self._steps)

    def _changes(self) -> float:
        """Their weight, without the notes and small sources that go with any load."""
        small = sum(weight for _, weight, _ in self._steps if weight < 1)
        return self.size - min(small, BATCH) - 0.001
