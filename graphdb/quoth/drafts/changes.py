"""A draft's changes, and what they would do to beliefs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from quoth.beliefs import Belief
from quoth.beliefs.comparing import Difference, held_differences
from quoth.beliefs.evidence import comparable
from quoth.beliefs.records import REVIEW, Records
from quoth.beliefs.verdicts import verdicts
from quoth.drafts.listing import open_draft
from quoth.forwarding import forwarded
from quoth.ledger import Held, Repository, Snapshot, users_changes, writer_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.limits import countable
from quoth.model.load import Outcome

BeliefChange = Literal["gained", "lost", "changed"]

SHOWN = 50


class DraftChange(Frozen):
    """The claims that a change ends, and the one that it makes. `id` is what `leave_out` takes.

    `belief` is None if no belief changes with it, as when a claim only gains a quote. `verdict` is
    one that was given before, and that reaches the new claim.
    """

    id: str
    outcome: Outcome
    source: str
    before: list[Claim]
    after: Claim | None
    belief: BeliefChange | None
    verdict: str | None


class PredicateCounts(Frozen):
    """A belief has `changed` if it has another period or, where one value holds, another value."""

    predicate: str
    gained: int = 0
    lost: int = 0
    changed: int = 0


@forwarded
def draft_changes(
    repo: Repository, name: str, *, revision: str | None = None, offset: int = 0, limit: int = SHOWN
) -> list[DraftChange]:
    """A page of a draft's changes. Those that change a belief come first, source by source.

    With `revision`, a draft that has changed since an earlier page is refused.
    """
    return Effects(repo, open_draft(repo, name, revision)[1]).changes(offset, limit)


class _Row(NamedTuple):
    id: str
    outcome: Outcome
    source: str
    ends: tuple[str, ...]


class Effects:
    """What a draft's steps would do to the graph as it stands: `before` has none, `after` all."""

    def __init__(self, repo: Repository, held: Held) -> None:
        reader = writer_of(repo).own.now()
        self.before, self.after = Snapshot(reader), Snapshot(replace(reader, held=held))
        self._reader, self._held = replace(reader, held=held), held

    @cached_property
    def differences(self) -> list[Difference]:
        return list(held_differences(self.after, kind=None))

    @cached_property
    def verdicts(self) -> dict[str, str]:
        """The earlier verdict on each new claim that one reaches."""
        if not Records(self._reader.without_held()).has_verdicts:
            return {}
        ended = {id for row in self._rows for id in row.ends}
        own = {note.change.id for note in self._held.notes(None, REVIEW)}
        found = verdicts(self.after, [row.id for row in self._rows if row.id not in ended])
        return {id: verdict for id, (review, verdict) in found.items() if review not in own}

    def predicates(self) -> list[PredicateCounts]:
        """The counts of each predicate whose beliefs would change, the largest first."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for difference in self.differences:
            for change, beliefs in _classified(difference):
                counts[beliefs[0].predicate][change] += 1
        ranked = sorted(counts, key=lambda name: (-counts[name].total(), name))
        return [PredicateCounts(predicate=name, **counts[name]) for name in ranked]

    def changes(self, offset: int, limit: int) -> list[DraftChange]:
        countable(offset=offset, limit=limit)
        by_claim = {
            id: change
            for difference in self.differences
            for change, beliefs in _classified(difference)
            for belief in beliefs
            for id in belief.claims
        }

        def belief_of(row: _Row) -> BeliefChange | None:
            found = {by_claim[id] for id in (row.id, *row.ends) if id in by_claim}
            return "changed" if len(found) > 1 else next(iter(found), None)

        ranked = sorted(self._rows, key=lambda row: (belief_of(row) is None, row.source))
        page = ranked[offset : offset + limit]
        ids = {id for row in page for id in (row.id, *row.ends)}
        claims = {claim.id: claim for claim in self._reader.fetch(ids)}
        paths = self._reader.paths({row.source for row in page})
        return [
            DraftChange(
                id=row.id,
                outcome=row.outcome,
                source=paths[row.source],
                before=[claims[id] for id in row.ends],
                after=None if row.outcome == "retracted" else claims[row.id],
                belief=belief_of(row),
                verdict=self.verdicts.get(row.id),
            )
            for row in page
        ]

    @cached_property
    def _rows(self) -> list[_Row]:
        changes = users_changes(step for _, step in self._held.steps())
        return [_Row(it.id, it.outcome, it.by.source.name, tuple(it.ends)) for it in changes]


def _classified(difference: Difference) -> Iterator[tuple[BeliefChange, list[Belief]]]:
    """Pairs a lost belief with a gained one that has its object, or else that takes its place."""
    lost, gained = defaultdict(list), list[Belief]()
    for belief in difference.lost:
        lost[belief.kind, comparable(belief.object)].append(belief)
    for belief in difference.gained:
        if same := lost.get((belief.kind, comparable(belief.object))):
            yield "changed", [same.pop(), belief]
        else:
            gained.append(belief)
    left = [belief for some in lost.values() for belief in some]
    for belief in gained:
        if belief.single and left and left[-1].kind == belief.kind:
            yield "changed", [left.pop(), belief]
        else:
            yield "gained", [belief]
    for belief in left:
        yield "lost", [belief]
