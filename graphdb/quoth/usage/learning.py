"""What outcomes teach about an entry. It is all computed on reading; nothing here is stored."""

from collections.abc import Collection, Sequence
from typing import Literal

from quoth.format.encoding import canonical
from quoth.ledger import Reader
from quoth.model.claim import Claim
from quoth.usage import entries, signals
from quoth.usage.signals import Folded
from quoth.usage.values import Standing, Tally

LEARNING_RATE = 0.2
"""Each outcome moves the learned confidence this part of the way towards its own worth."""

WORTH = {"success": 1.0, "partial": 0.5, "failure": 0.0}
UNDECIDED = 0.5

ENOUGH_OUTCOMES = 5
VALIDATED = 0.75
MISLEADING = 0.4
LOAD_BEARING_WORKS = 3


def standing(uses: Sequence[Folded], confidence: float | None) -> Standing:
    """Add up one entry's uses. Learning starts from the extractor's `confidence`, if any."""
    outcomes = [use.outcome for use in sorted(uses, key=lambda use: use.judged) if use.outcome]
    learned = UNDECIDED if confidence is None else confidence
    for outcome in outcomes:
        learned += LEARNING_RATE * (WORTH[outcome] - learned)
    rate = sum(WORTH[outcome] for outcome in outcomes) / len(outcomes) if outcomes else None
    verdict: Literal["validated", "misleading"] | None = None
    if rate is not None and len(outcomes) >= ENOUGH_OUTCOMES:
        verdict = "validated" if rate >= VALIDATED else "misleading" if rate <= MISLEADING else None
    works = len({use.work for use in uses})
    return Standing(
        uses=len(uses),
        works=works,
        successes=outcomes.count("success"),
        partials=outcomes.count("partial"),
        failures=outcomes.count("failure"),
        success_rate=rate,
        learned_confidence=learned if outcomes else None,
        verdict=verdict,
        load_bearing=works >= LOAD_BEARING_WORKS and verdict != "misleading",
    )


def tallies(reader: Reader, groups: dict[str, list[Folded]]) -> dict[str, Tally]:
    """The tally of each group of `signals.by_entry`."""
    found = entries.describe(reader, groups)
    return {
        id: Tally(entry=found[id], standing=standing(uses, found[id].confidence))
        for id, uses in groups.items()
    }


def standings(reader: Reader, ids: Collection[str]) -> dict[str, Standing]:
    """The standing of those of these entries that have been used, in any version."""
    versions = entries.versions(reader, ids)
    found = tallies(reader, signals.by_entry(signals.read(reader, ids=versions), versions))
    return {id: found[newest].standing for id in ids if (newest := versions[id][-1]) in found}


def standings_for_search(
    reader: Reader, ids: Collection[str]
) -> dict[str, tuple[Standing, Standing | None]]:
    """For each of these that was used: its standing, and that of the versions that say the same.

    Two versions of a source never do. Two of a claim do if only their fields or evidence differ.
    """
    versions = entries.versions(reader, ids)
    groups = signals.by_entry(signals.read(reader, ids=versions), versions)
    found = tallies(reader, groups)
    uses = {id: groups[versions[id][-1]] for id in ids if versions[id][-1] in groups}
    pairs = {(id, use.entry) for id in uses for use in uses[id] if use.entry != id}
    sayings = {claim.id: _saying(claim) for claim in reader.fetch(set().union(*pairs))}
    both = {}
    for id, all_uses in uses.items():
        tally = found[versions[id][-1]]
        own = [use for use in all_uses if sayings.get(use.entry, use.entry) == sayings.get(id, id)]
        both[id] = tally.standing, standing(own, tally.entry.confidence) if own else None
    return both


def own_standings(reader: Reader, ids: Collection[str]) -> dict[str, Standing]:
    """The standing that each of these has earned by what it says, if it has earned any."""
    return {id: own for id, (_, own) in standings_for_search(reader, ids).items() if own}


def _saying(claim: Claim) -> object:
    return claim.subject, claim.predicate, canonical(claim.object), claim.valid_from, claim.valid_to


def weight(of: Standing | None) -> float:
    """What search multiplies a score by: between 0.5 and 1.5, and 1 with no outcomes.

    Two imaginary partial outcomes keep a single real one from deciding too much.
    """
    if of is None:
        return 1.0
    count = of.successes + of.partials + of.failures
    return 0.5 + (of.successes + of.partials / 2 + 1) / (count + 2)
