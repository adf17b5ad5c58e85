"""The slot rules: a pure function from incoming statements and a slot's claims to steps."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from quoth.ledger.plan.state import Held
from quoth.model.load import Outcome


class Mention(NamedTuple):
    print: str
    schema: str


class Settled(NamedTuple):
    """The commit that finished loading a version, and those that finished loading it `again`."""

    commit: int
    again: frozenset[int]

    def precedes(self, commit: int) -> bool:
        """Whether a commit is later work, and not another extraction of the same version."""
        return commit > self.commit and commit not in self.again


class Step(NamedTuple):
    """What becomes of one statement, and the claim that decides it.

    That is the equal claim, the predecessor, the claim under a later schema or, for a creation,
    the ended claim that it brings back.
    """

    outcome: Outcome
    claim: Held | None = None


class SlotPlan(NamedTuple):
    """A step for each statement, the claims to retract, and those that completeness must keep."""

    steps: list[Step]
    retract: Sequence[Held] = ()
    keep: Sequence[Held] = ()


def plan_slot(
    incoming: Sequence[Mention],
    held: Sequence[Held],
    follows: Callable[[str, str], bool],
    *,
    reload: bool = False,
    settled: Settled | None = None,
) -> SlotPlan:
    """Match the statements of one write with the active and newest claims of their slot.

    A `reload` does not undo corrections. `settled` says that this very version was loaded before:
    the later work that has replaced its claims stands.
    """
    steps: dict[int, Step] = {}
    old = {claim.id: claim for claim in held if claim.status == "active"}
    equal = _by(lambda claim: Mention(claim.print or "", claim.schema), old.values())
    for index, mention in enumerate(incoming):
        if twins := equal.get(mention):
            steps[index] = Step("unchanged", old.pop(twins.pop().id))
    if len(steps) == len(incoming):
        return SlotPlan(list(steps.values()))

    keep: list[Held] = []
    ended = [claim for claim in held if claim.status != "active" and not claim.restored_by]
    corrected = _by(_print, _corrected(incoming, held, ended, settled) if reload else ())
    for index, mention in enumerate(incoming):
        if index in steps:
            continue
        if twins := corrected.get(mention.print):
            steps[index] = Step("suppressed", twins.pop())
            keep += [claim for claim in old.values() if _stands(claim, settled)]
        elif later := [claim for claim in old.values() if follows(claim.schema, mention.schema)]:
            steps[index] = Step("outdated", later[0])
            keep += later

    kept = {claim.id for claim in keep}
    replaced = [claim for claim in old.values() if claim.id not in kept and claim.kind != "effect"]
    new = [index for index in range(len(incoming)) if index not in steps]
    if len(new) == len(replaced) == 1:
        steps[new.pop()] = Step("superseded", replaced.pop())
    returning = _by(_print, ended)
    for index in new:
        twins = returning.get(incoming[index].print)
        steps[index] = Step("created", twins.pop() if twins else None)
    return SlotPlan([steps[index] for index in range(len(incoming))], replaced if new else (), keep)


def _corrected(
    incoming: Sequence[Mention],
    held: Sequence[Held],
    ended: Sequence[Held],
    settled: Settled | None,
) -> list[Held]:
    """The ended claims that a load may not bring back: the source has said nothing new since."""
    if settled is not None and any(settled.precedes(claim.commit) for claim in held):
        return list(ended)
    prints = {mention.print for mention in incoming}
    last_stated: dict[str | None, int] = {}
    for claim in held:
        if not claim.made_by_name:
            last_stated[claim.print] = max(claim.commit, last_stated.get(claim.print, 0))
    news = max((commit for print, commit in last_stated.items() if print not in prints), default=0)
    return [
        claim
        for claim in ended
        if claim.ended_by_name and claim.commit >= max(news, last_stated.get(claim.print, 0))
    ]


def _stands(claim: Held, settled: Settled | None) -> bool:
    return claim.made_by_name or (settled is not None and settled.precedes(claim.commit))


def _print(claim: Held) -> object:
    return claim.print


def _by(key: Callable[[Held], object], claims: Iterable[Held]) -> dict[object, list[Held]]:
    """Claims grouped by a key, with the newest last."""
    groups = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: claim.place):
        groups[key(claim)].append(claim)
    return groups
