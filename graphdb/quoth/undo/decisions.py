"""Undoes the aliases and preferences of a run. Its verdicts stay: only a later one lifts them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice

from quoth.beliefs.alias_commits import change_aliases
from quoth.beliefs.deciding import SCHEMA, Withdraw
from quoth.beliefs.records import ALIAS, DISTINCT, REVIEW
from quoth.ledger import Attribution, Note, Reader, Repository, writer_of
from quoth.model.claim import Claim
from quoth.model.errors import Conflict
from quoth.undo.steps import BATCH, Remedy


def decision_steps(reader: Reader, run: str, runs: list[str]) -> Iterator[Remedy]:
    """For each thing that the runs decided: put back what stood before, unless it has changed."""
    slots: dict[Hashable, list[Claim]] = defaultdict(list)
    for claim in reader.select("undo/decisions", run=run):
        if claim.predicate == REVIEW:
            yield Remedy(ends=claim, reason="only a later verdict lifts a verdict")
        else:
            slots[_slot(claim)].append(claim)
    standing = {
        _slot(claim): claim
        for predicate in {claims[0].predicate for claims in slots.values()}
        for claim in reader.select("ledger/read/system_predicate", predicate=predicate)
        if claim.status == "active" and claim.provenance.schema_version == SCHEMA
    }
    for slot, claims in slots.items():
        last, now = claims[-1], standing.get(slot)
        withdrawn = last.retracted_by is not None and last.retracted_by.run in runs
        before = next((claim for claim in claims[::-1] if claim.provenance.run not in runs), None)
        if _content(now) == _content(before):
            if not (withdrawn and before is None):
                yield Remedy(ends=last, reason="it has been undone already")
        elif _content(now) != _content(None if withdrawn else last):
            yield Remedy(ends=last, reason="it has been decided again since")
        else:
            yield Remedy(ends=now, restores=before)


def carry_out(repo: Repository, steps: Iterator[Remedy], by: Attribution) -> Iterator[Remedy]:
    """Write the steps that have no reason against them. Gives each back, with one if it failed."""
    # Aliases are withdrawn before any comes back, since the two may run in opposite directions.
    ordered = iter(sorted(steps, key=lambda step: step.restores is not None))
    while page := list(islice(ordered, BATCH)):
        yield from (step for step in page if step.reason)
        aliases = [step for step in page if not step.reason and step.claim.predicate == ALIAS]
        others = [step for step in page if not step.reason and step.claim.predicate != ALIAS]
        if others:
            notes = [_note(step.claim, by) for step in others]
            paired = zip(others, notes, strict=True)
            writer_of(repo).write(
                [note if step.restores else Withdraw(note) for step, note in paired]
            )
        yield from others
        yield from _aliases(repo, aliases, by) if aliases else ()


def _aliases(repo: Repository, steps: list[Remedy], by: Attribution) -> Iterator[Remedy]:
    changes = [
        (
            step.claim.subject,
            step.restores.fields["canonical"] if step.restores else None,
            step.claim.fields.get("source"),
        )
        for step in steps
    ]
    try:
        change_aliases(repo, changes, by)
    except Conflict as error:
        if len(steps) == 1:
            yield Remedy(
                ends=steps[0].claim, reason=str(error).removesuffix(" Nothing was written.")
            )
        else:
            for half in (steps[: len(steps) // 2], steps[len(steps) // 2 :]):
                yield from _aliases(repo, half, by)
    else:
        yield from steps


def _note(claim: Claim, by: Attribution) -> Note:
    return Note(by, claim.subject, claim.predicate, claim.object)


def _slot(claim: Claim) -> Hashable:
    other = claim.object if claim.predicate == DISTINCT else claim.fields.get("source")
    return claim.predicate, claim.subject, other


def _content(claim: Claim | None) -> object:
    return claim and (claim.object, claim.fields)
