"""Follows beliefs outward from the seeds, toward the words of the question that are not matched.

It is a beam search over paths. A path is worth the weight of the words that it matches, less a
cost for each step. A fact is worth as much as the best path that holds it, so that a whole chain
ranks together, even where a link in it has none of the words.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import log, sqrt
from typing import NamedTuple

from quoth.beliefs import Belief
from quoth.beliefs.surroundings import Mention, Surroundings
from quoth.context.seeding import Seeds
from quoth.context.words import Unmatched

HOPS = 4

BEAM = 12
"""The paths that are followed further at each hop."""

STEPS = 50
"""The claims that are turned into beliefs at each hop."""

STEP_COST = 0.25
"""A step costs this, times the logarithm of the entity's number of links with that predicate."""

BACKWARD_COST = 1.0
"""For going from an object to a subject, where no word of the question asks for that."""

MANY = 10
"""With this many links of one predicate, a fact is marked "one of many": not all may fit."""

_CLAIMS_A_SAYING, _LONGEST_VALUE = 3, 1_000


@dataclass(frozen=True)
class Trail:
    """A path of beliefs that has reached the entity `at`, or has ended in a value."""

    worth: float
    unmatched: Unmatched
    at: str | None
    beliefs: tuple[Belief, ...] = ()
    one_of_many: bool = False


def walk(seeds: Seeds, surroundings: Surroundings) -> list[Trail]:
    """Every path that was tried and is worth something, best first."""
    whole = seeds.unmatched
    starts = [
        Trail(whole.gain(name=spelling), whole.without(spelling), entity)
        for entity, spelling in seeds.entities.items()
    ]
    trails, seeded = list[Trail](), list(_from_claims(seeds, surroundings))
    for _ in range(HOPS):
        longer = [*_extended(_best(starts), seeds, surroundings), *seeded]
        trails += longer
        starts, seeded = longer, []
    return sorted((trail for trail in trails if trail.worth > 0), key=lambda each: -each.worth)


def _best(trails: Iterable[Trail]) -> list[Trail]:
    """The best paths that can go on.

    Paths that have matched the same words take turns with the others. Otherwise those that took a
    word too early would crowd out the one that comes to it later.
    """
    best: dict[tuple[str, Unmatched], Trail] = {}
    for trail in sorted(trails, key=lambda each: -each.worth):
        if trail.at is not None and trail.worth > 0:
            best.setdefault((trail.at, trail.unmatched), trail)
    before, turns = Counter[Unmatched](), list[tuple[float, Trail]]()
    for trail in best.values():
        before[trail.unmatched] += 1
        turns.append((trail.worth / sqrt(before[trail.unmatched]), trail))
    return [trail for _, trail in sorted(turns, key=lambda turn: -turn[0])[:BEAM]]


def _from_claims(seeds: Seeds, surroundings: Surroundings) -> Iterator[Trail]:
    """Paths of one fact, in each direction, from the claims that the question found."""
    whole, believed = seeds.unmatched, surroundings.believed([*seeds.claims, *seeds.near_claims])
    best = max((whole.gain(name=name) for name in seeds.entities.values()), default=0)
    for mentions in (seeds.claims, seeds.near_claims):
        for rank, mention in enumerate(mentions):
            for belief in believed[mention.id]:
                for end in _ends(belief):
                    gain = whole.gain(name=end)
                    start = Trail(gain, whole.without(end), end)
                    trail = _stepped(start, belief, STEP_COST * log(2))
                    # It may have been found by its quote, its fields or its meaning.
                    least = max(best, 1) / (rank + 2)
                    yield replace(trail, worth=max(trail.worth, least))


class _Step(NamedTuple):
    """A claim by which a path may go on. It would add `gain` and take away `cost`."""

    trail: Trail
    mention: Mention
    gain: float
    cost: float
    one_of_many: bool


def _extended(trails: list[Trail], seeds: Seeds, surroundings: Surroundings) -> Iterator[Trail]:
    """Each path with one more fact, for the most promising steps of all."""
    if not trails:
        return
    around, steps = (
        surroundings.around({trail.at: None for trail in trails if trail.at}),
        list[_Step](),
    )
    for trail in trails:
        mentions, spellings, is_hub = around[trail.at or ""]
        if is_hub:
            mentions = [*seeds.of_hub(spellings), *mentions]
        steps += _steps(trail, mentions, spellings)
    steps = sorted(steps, key=lambda step: step.cost - step.gain)[:STEPS]
    believed = surroundings.believed([step.mention for step in steps])
    for trail, mention, _, cost, one_of_many in steps:
        for belief in believed[mention.id]:
            if trail.at in _ends(belief) and all(
                belief.claims != each.claims for each in trail.beliefs
            ):
                is_only = belief.single and belief.subject == trail.at
                yield _stepped(trail, belief, cost, one_of_many and not is_only)


def _steps(trail: Trail, mentions: list[Mention], spellings: list[str]) -> Iterator[_Step]:
    """A step for each saying that the path has not taken yet."""
    taken = {id for belief in trail.beliefs for id in belief.claims}
    alike: dict[tuple[bool, str], dict[str, list[Mention]]] = {}
    for each in dict.fromkeys(mentions):
        outgoing = each.subject in spellings
        if each.id not in taken and (outgoing or each.object in spellings):
            other = (each.object or "") if outgoing else each.subject
            alike.setdefault((outgoing, each.predicate), {}).setdefault(other, []).append(each)
    for (outgoing, predicate), others in alike.items():
        gains = {other: trail.unmatched.gain(predicate, other) for other in others}
        for place, other in enumerate(
            sorted(gains, key=gains.__getitem__, reverse=True)[:STEPS], 1
        ):
            cost = STEP_COST * log(1 + len(others) * place)
            if not (gains[other] or outgoing):
                cost += BACKWARD_COST
            # One of a saying's claims may be believed where another is not.
            for each in others[other][:_CLAIMS_A_SAYING]:
                yield _Step(trail, each, gains[other], cost, len(others) >= MANY)


def _stepped(trail: Trail, belief: Belief, cost: float, one_of_many: bool = False) -> Trail:
    outgoing = belief.subject == trail.at
    other = str(belief.object)[:_LONGEST_VALUE] if outgoing else belief.subject
    gain, unmatched = trail.unmatched.gain(belief.predicate, other), trail.unmatched
    if gain or not outgoing:
        unmatched = unmatched.without(belief.predicate, other)
    else:
        gain, unmatched = unmatched.guess
    goes_on = belief.entity or not outgoing
    at = (belief.object if outgoing else belief.subject) if goes_on else None
    return Trail(trail.worth + gain - cost, unmatched, at, (*trail.beliefs, belief), one_of_many)


def _ends(belief: Belief) -> list[str]:
    return [belief.subject, belief.object] if belief.entity else [belief.subject]
