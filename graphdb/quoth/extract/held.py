"""Adds what a draft holds to what an extraction reads of the graph."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from quoth.extract.readings import EarlierClaim, Holding, LastReading, Recipe
from quoth.ledger import Held, Placed, users_changes
from quoth.model.statement import Statement

_RUNS = "extract-"


def last_reading(held: Held, name: str, extractor: str, last: LastReading) -> LastReading:
    notes = [
        note
        for note in held.notes(name, "extracted", "gone", "failed")
        if note.fields.get("extractor") == extractor
    ]
    since, run = 0, None
    if whole := next((note for note in reversed(notes) if note.pair[1] != "failed"), None):
        said, since, run = whole.fields, whole.commit, whole.change.by.run
        recipe = None
        if whole.pair[1] == "extracted":
            recipe = Recipe(extractor, said["schema_version"], said["model"], said["prompt_digest"])
        last = LastReading(recipe, said.get("text_digest"), True, False, None)
    later = {it.change.by.run for it in _changes(held, name, extractor) if it.commit > since}
    has_failed = bool(notes) and notes[-1] is not whole
    was_killed = any(each.startswith(_RUNS) for each in later - {run})
    arrived = [each.digest for each in held.version_heads([name]) if each.commit > since]
    return replace(
        last,
        cited=last.cited or bool(later),
        unfinished=last.unfinished or has_failed or was_killed,
        arrived=arrived[-1] if arrived else last.arrived,
    )


def earlier_claims(
    held: Held,
    name: str,
    extractor: str,
    stored: Sequence[EarlierClaim],
    renamed: Callable[[str], str],
) -> Iterator[EarlierClaim]:
    claims = list(stored)
    for change in users_changes(each.change for each in _changes(held, name, extractor)):
        if new := change.statement:
            said = {part: value for part, value in new.content.items() if part != "entity"}
            said |= {"predicate": renamed(said["predicate"]), "kind": new.kind}
            statement = Statement(**said)
            claims.append(EarlierClaim(new.id, statement, change.by.rules.version, "active", None))
    endings = held.acting_on([claim.id for claim in claims])
    for claim in claims:
        if not (ending := endings.get(claim.id)):
            yield claim
        elif ending.change.by_name and ending.change.statement:
            yield claim._replace(state="corrected", revert=None)


def holdings(held: Held, name: str, stored: Sequence[Holding]) -> list[Holding]:
    """The counts are the graph's: they serve only the guard, which in a draft only reports."""
    found = {each.extractor: each for each in stored}
    read = [it for it in held.changes("source", [name]) if it.change.by.run.startswith(_RUNS)]
    for each in sorted([*read, *held.notes(name, "extracted", "gone")], key=lambda it: it.place):
        is_note = bool(each.change.topics)
        extractor = each.fields.get("extractor") if is_note else each.change.by.extractor
        if extractor and is_note and each.pair[1] == "gone":
            found.pop(extractor, None)
        elif extractor:
            found.setdefault(extractor, Holding(name, extractor, 0))
    return list(found.values())


def _changes(held: Held, name: str, extractor: str) -> list[Placed]:
    return [it for it in held.changes("source", [name]) if it.change.by.extractor == extractor]
