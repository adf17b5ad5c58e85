"""The slot rules: a pure function from incoming statements and a slot's claims to rulings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from quoth.ledger.plan.state import StoredClaim
from quoth.model.load import Outcome


class Mention(NamedTuple):
    """An incoming statement. A load gives its `saying` where the slot holds a refuted claim."""

    fingerprint: str
    schema: str
    saying: str | None = None


class Reloaded(NamedTuple):
    """Says that the version being loaded is the one that its source had last.

    Its first load ended with the commit `finished`. `commits` are those of all its loads.
    """

    finished: int
    commits: frozenset[int]

    def is_later_work(self, commit: int) -> bool:
        """Whether a commit came after the version was loaded, and was not itself a load of it."""
        return commit > self.finished and commit not in self.commits


class Ruling(NamedTuple):
    """What becomes of one statement, and the stored claim that decides it.

    By outcome, `claim` is the equal claim (unchanged), the predecessor (superseded), the ended
    claim that may not come back (suppressed), the claim under a later schema (outdated), or the
    ended claim that the statement brings back, if there is one (created). A statement that
    `respells` its predecessor has the same saying in a new spelling.
    """

    outcome: Outcome
    claim: StoredClaim | None = None
    respells: bool = False


class SlotPlan(NamedTuple):
    """A ruling for each statement, the claims to retract, and those that completeness must keep."""

    rulings: list[Ruling]
    retract: Sequence[StoredClaim] = ()
    keep: Sequence[StoredClaim] = ()


def plan_slot(
    incoming: Sequence[Mention],
    stored: Sequence[StoredClaim],
    follows: Callable[[str, str], bool],
    *,
    loading: bool = False,
    reloaded: Reloaded | None = None,
) -> SlotPlan:
    """Match the statements of one write with a slot's active claims and its newest ended ones.

    `follows` tells whether one schema version follows another. While `loading`, a statement does
    not undo a correction. If the version is `reloaded`, it undoes no later work of any sort.
    """
    rulings: dict[int, Ruling] = {}

    # 1. A statement that equals an active claim changes nothing.
    unmatched = {claim.id: claim for claim in stored if claim.status == "active"}
    equal = _grouped(unmatched.values(), lambda claim: (claim.fingerprint, claim.schema))
    for index, mention in enumerate(incoming):
        if twins := equal.get((mention.fingerprint, mention.schema)):
            rulings[index] = Ruling("unchanged", unmatched.pop(twins.pop().id))
    if len(rulings) == len(incoming):
        return SlotPlan(list(rulings.values()))

    # 2. A statement is held back by a correction, or by a claim under a later schema version.
    keep: list[StoredClaim] = []
    ended = [claim for claim in stored if claim.status != "active" and not claim.restored_by]
    barred = _grouped(_barred(incoming, stored, ended, reloaded) if loading else (), _fingerprint)
    refuted = _refuted(stored, ended)
    for index, mention in enumerate(incoming):
        if index in rulings:
            continue
        active = unmatched.values()
        if twins := barred.get(mention.fingerprint):
            rulings[index] = Ruling("suppressed", twin := twins.pop())
            # A row that was left out of a draft ended as it began, and so replaced nothing.
            was_left_out = twin.refuted is not None and twin.refuted.commit == twin.commit
            keep += [claim for claim in active if was_left_out or _outlasts_a_load(claim, reloaded)]
        elif mention.saying in refuted:
            rulings[index] = Ruling("suppressed", refuted[mention.saying])
            keep += active
        elif later := [claim for claim in active if follows(claim.schema, mention.schema)]:
            rulings[index] = Ruling("outdated", later[0])
            keep += later

    # 3. The other statements replace the other active claims. No rule ends an effect.
    kept = {claim.id for claim in keep}
    old = [claim for claim in unmatched.values() if claim.id not in kept and claim.kind != "effect"]
    new = [index for index in range(len(incoming)) if index not in rulings]
    if len(new) == len(old) == 1:
        rulings[new.pop()] = Ruling("superseded", old.pop())
    returning = _grouped(ended, _fingerprint)
    for index in new:
        twins = returning.get(incoming[index].fingerprint)
        rulings[index] = Ruling("created", twins.pop() if twins else None)
    return SlotPlan([rulings[index] for index in range(len(incoming))], old if new else (), keep)


def _barred(
    incoming: Sequence[Mention],
    stored: Sequence[StoredClaim],
    ended: Sequence[StoredClaim],
    reloaded: Reloaded | None,
) -> list[StoredClaim]:
    """The ended claims whose exact content a load may not bring back.

    Those are the claims that were superseded, retracted or reverted by name, unless the source
    has stated anything since: another content, or this one again by a direct `record`.
    """
    if reloaded is not None and any(reloaded.is_later_work(claim.commit) for claim in stored):
        return list(ended)
    last_stated: dict[str | None, int] = {}
    for claim in stored:
        if not claim.made_by_name:
            before = last_stated.get(claim.fingerprint, 0)
            last_stated[claim.fingerprint] = max(claim.commit, before)
    repeated = {mention.fingerprint for mention in incoming}
    last_other = max((at for said, at in last_stated.items() if said not in repeated), default=0)
    return [
        claim
        for claim in ended
        if claim.ended_by_name
        and claim.commit >= max(last_other, last_stated.get(claim.fingerprint, 0))
    ]


def _refuted(
    stored: Sequence[StoredClaim], ended: Sequence[StoredClaim]
) -> dict[str | None, StoredClaim]:
    """By saying, the claims that a person refuted after the source last stated anything here."""
    last_stated = max((claim.commit for claim in stored if not claim.made_by_name), default=0)
    return {
        claim.refuted.saying: claim
        for claim in ended
        if claim.refuted and claim.refuted.commit >= last_stated
    }


def _outlasts_a_load(claim: StoredClaim, reloaded: Reloaded | None) -> bool:
    return claim.made_by_name or (reloaded is not None and reloaded.is_later_work(claim.commit))


def _fingerprint(claim: StoredClaim) -> object:
    return claim.fingerprint


def _grouped(
    claims: Iterable[StoredClaim], key: Callable[[StoredClaim], object]
) -> dict[object, list[StoredClaim]]:
    """Claims grouped by a key, with the newest last."""
    groups = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: claim.place):
        groups[key(claim)].append(claim)
    return groups
