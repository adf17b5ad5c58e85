"""Plans some rows of a load."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from quoth.format import slots
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.encoding import Attribution, Encoded
from quoth.ledger.plan.operations import (
    Supersede,
    carry_out,
    namesake,
    says_the_same,
)
from quoth.ledger.plan.planned import is_written
from quoth.ledger.plan.planner import Mention, Reloaded, Ruling, plan_slot
from quoth.ledger.plan.respelling import RespelledSlot, Respeller
from quoth.ledger.plan.runs import Describe
from quoth.ledger.plan.state import Needs, StoredClaim
from quoth.ledger.write.load.equivalents import Equivalents
from quoth.ledger.write.load.spool import Incoming
from quoth.ledger.write.load.tally import LoadTally
from quoth.model.errors import Erased, InvalidInput, QuothError
from quoth.model.load import Outcome, Planned
from quoth.model.provenance import Source
from quoth.model.run import Run
from quoth.model.statement import Statement

_DEPTH = 32
"""How many of a slot's ended claims a load reads. A longer row of corrections is read whole."""

_NOTHING_THERE = Ruling("created")


@dataclass(frozen=True)
class Policy:
    """What holds for every batch of a load. `reloaded` is as for `plan_slot`."""

    lists_changes: bool
    reloaded: Reloaded | None
    alone: Collection[str]
    respeller: Respeller
    equivalents: Equivalents | None = None
    unbarred: Collection[str] = ()


@dataclass
class Outcomes:
    """What a batch did. `seen` holds the ids of the claims that are not absent.

    `standing` pairs the number of a row with the place of the stored claim that equals it.
    """

    tally: LoadTally = field(default_factory=LoadTally)
    seen: set[str] = field(default_factory=set)
    standing: list[tuple[int, int]] = field(default_factory=list)
    confirmed: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))


@dataclass
class Batch:
    """The operation that plans part of a load, in the order of these fields."""

    policy: Policy
    others: list[tuple[Source | Run, str]] = field(default_factory=list)
    groups: list[list[Incoming]] = field(default_factory=list)
    withdrawn: list[Incoming] = field(default_factory=list)
    absent: list[tuple[str, Attribution]] = field(default_factory=list)

    def need(self, needs: Needs) -> None:
        needs.refutations = True
        for other, _ in self.others:
            needs.source(other) if isinstance(other, Source) else Describe(other).need(needs)
        for group in self.groups:
            needs.depth = max(needs.depth, _DEPTH + len(group))
            for row in group:
                needs.statement(row.encoded, slot=not row.alone)
                self.policy.respeller.need(row.encoded, needs)
                if self.policy.equivalents:
                    self.policy.equivalents.need(row.encoded, needs)
                for name in row.supersedes:
                    needs.claim(name)
        for row in self.withdrawn:
            needs.statement(row.encoded, slot=False)
        for id, by in self.absent:
            needs.ids.add(id)
            needs.contents |= self.policy.respeller.respelling is not None
            needs.receipt(by)

    def plan(self, changes: ChangeSet) -> Outcomes:
        planning = _Planning(changes, self.policy)
        for other, where in self.others:
            planning.other(other, where)
        for group in self.groups:
            for alike in planning.by_stored_slot(group):
                planning.group(alike)
        for row in map(planning.as_stored, self.withdrawn):
            claim = changes.state.names.get(row.encoded.content["name"])
            if claim and says_the_same(claim, row.encoded):
                planning.retract(claim, row.encoded.by, by_name=True)
        for id, by in self.absent:
            if id in planning.done.seen or not (claim := changes.state.claims.get(id)):
                continue
            if self.policy.respeller.outlasts(claim):
                planning.keep(claim, by)
            # What was written after a version was loaded is not absent from it.
            elif not (self.policy.reloaded and self.policy.reloaded.is_later_work(claim.commit)):
                planning.retract(claim, by, by_name=False)
        return planning.done


class _Planning:
    def __init__(self, changes: ChangeSet, policy: Policy) -> None:
        self.changes, self.state, self.policy = changes, changes.state, policy
        self.done = Outcomes()

    def other(self, item: Source | Run, where: str) -> None:
        try:
            if isinstance(item, Source):
                self.changes.source(item)
            else:
                Describe(item).plan(self.changes)
        except Erased:
            self.done.tally.counts["suppressed"] += 1
        except QuothError as error:
            self.done.tally.refuse(where, error)
        else:
            self.done.tally.counts["sources" if isinstance(item, Source) else "runs"] += 1

    def as_stored(self, row: Incoming) -> Incoming:
        """The row in the spelling that the graph has for it, if that is another."""
        equivalents = self.policy.equivalents
        known = equivalents.known(row.encoded, self.state) if equivalents else row.encoded
        return row if known is row.encoded else replace(row, encoded=known, number=0)

    def by_stored_slot(self, group: list[Incoming]) -> Iterable[list[Incoming]]:
        """The rows `as_stored`, by slot: another spelling may have another one."""
        by_slot: dict[str, list[Incoming]] = {}
        for row in map(self.as_stored, group):
            by_slot.setdefault(row.encoded.slot, []).append(row)
        return by_slot.values()

    def group(self, group: list[Incoming]) -> None:
        rejected = self.done.tally.counts["rejected"]
        rows, mentions, taken = [], [], set()
        for row in group:
            try:
                if claim := self._by_name(row):
                    taken.add(claim.id)
                else:
                    mentions.append(
                        Mention(self.changes.fingerprint(row.encoded), row.encoded.by.rules.version)
                    )
                    rows.append(row)
            except QuothError as error:
                self._refuse(row, error)
        if not rows:
            return
        slot = RespelledSlot(self.state, [row.encoded for row in rows], self.policy.respeller)
        if not (stored := slot.claims):
            for row in rows:
                self._apply(row, _NOTHING_THERE)
            return
        alone = self.policy.alone
        rivals = [old for old in stored if old.id not in taken and old.name not in alone]
        for old in rivals:
            if old.id in self.policy.unbarred:
                old.ended_by_name = False
        if any(old.refuted for old in rivals):
            mentions = [
                mention._replace(saying=slots.saying(row.encoded.content, mention.fingerprint))
                for row, mention in zip(rows, mentions, strict=True)
            ]
        follows = self.state.catalog.follows
        plan = plan_slot(mentions, rivals, follows, loading=True, reloaded=self.policy.reloaded)
        plan = slot.resolved(plan)
        last_written = max((old.commit for old in rivals), default=0)
        is_taken = rows[0].encoded.single and any(old.status == "active" for old in rivals)
        for row, ruling in zip(rows, plan.rulings, strict=True):
            self._apply(row, ruling)
            wrong = ruling.claim if ruling.outcome == "suppressed" and not is_taken else None
            if wrong and wrong.lapsed and wrong.lapsed.commit > last_written:
                self._correct_again(row.encoded, wrong, wrong.lapsed.correction)
        for claim in plan.keep:
            self.keep(claim, rows[0].encoded.by)
        if self.done.tally.counts["rejected"] == rejected:
            for claim in plan.retract:
                self.retract(claim, rows[0].encoded.by, by_name=False)

    def keep(self, claim: StoredClaim, by: Attribution) -> None:
        standing = self.policy.respeller.carry_over(self.changes, claim, by)
        self.done.seen.update((claim.id, standing.id))

    def retract(self, claim: StoredClaim, by: Attribution, *, by_name: bool) -> None:
        if claim.status == "active" and claim.kind != "effect":
            self.changes.retract(claim, by, by_name=by_name)
            self._count("retracted", None, [claim])

    def _correct_again(self, returning: Encoded, wrong: StoredClaim, old: StoredClaim) -> None:
        """A corrected row has come back, so its correction does too.

        The row is written and at once superseded by name, as it was the first time.
        """
        changes, by, wrong.lapsed = self.changes, returning.by, None
        mended = self.policy.respeller.again(changes, old, by)
        if not mended or (mended.by.source.name, mended.by.extractor) != (
            by.source.name,
            by.extractor,
        ):
            return
        try:
            changes.check(mended)
            is_same = wrong.fingerprint == changes.fingerprint(returning)
            back = changes.create(returning, restores=wrong if is_same else None, in_slot=True)
        except (Erased, InvalidInput):
            return
        # A successor that restores a claim refutes nothing, as with a revert.
        restores = None if wrong.refuted else old
        standing = changes.create(mended, supersedes=[back], restores=restores, by_name=True)
        self.done.seen.add(standing.id)

    def _by_name(self, row: Incoming) -> StoredClaim | None:
        """Settle a row by its name or its links, if those decide it."""
        known = namesake(self.changes, row.encoded) if "name" in row.encoded.content else None
        if known and known.status == "active":
            self._apply(row, Ruling("unchanged", known))
        elif known and (row.historic or known.ended_by_name):
            self._count("unchanged" if row.historic else "suppressed", row)
        elif row.supersedes and not known:
            known = self.state.claims[Supersede(row.supersedes, row.encoded).plan(self.changes)]
            self._count("superseded", row, [self.state.find(name) for name in row.supersedes])
        elif row.alone:
            known = self.changes.create(row.encoded, restores=known)
            self._count("created", row)
        else:
            return None
        return known

    def _apply(self, row: Incoming, ruling: Ruling) -> None:
        try:
            claim = carry_out(self.changes, row.encoded, ruling)
        except QuothError as error:
            self._refuse(row, error)
            return
        self.done.seen.add(claim.id)
        # A row's inputs may be named, and a name may come to mean another claim.
        number = 0 if row.encoded.inputs else row.number
        if ruling.outcome == "unchanged" and is_written(claim):
            self.done.confirmed[row.encoded.by.run].append(claim.place)
            self.done.standing += [(number, claim.place)] if number else []
        elif ruling.outcome in ("created", "superseded"):
            self.changes.last_change.row = number
        ends = [ruling.claim] if ruling.claim and ruling.outcome == "superseded" else ()
        self._count(ruling.outcome, row, ends)

    def _refuse(self, row: Incoming, error: QuothError) -> None:
        self.done.seen.update(claim.id for claim in self.state.slots.get(row.encoded.slot, ()))
        if known := self.state.names.get(row.encoded.content.get("name", "")):
            self.done.seen.add(known.id)
        if isinstance(error, Erased):
            self._count("suppressed", None)
        else:
            self.done.tally.refuse(row.where, error)

    def _count(
        self, outcome: Outcome, row: Incoming | None, ends: Sequence[StoredClaim] = ()
    ) -> None:
        self.done.tally.counts[outcome] += 1
        if ends:
            self.done.seen.update(claim.id for claim in ends)
            self.done.tally.note_corrections(ends)
        if self.policy.lists_changes and outcome != "unchanged":
            self.done.tally.planned.append(
                Planned(
                    outcome=outcome,
                    statement=row and _statement(row),
                    ends=tuple(claim.id for claim in ends),
                    where=row and row.where,
                )
            )


def _statement(row: Incoming) -> Statement:
    content = {name: value for name, value in row.encoded.content.items() if name != "entity"}
    return Statement.model_validate(
        {**content, "kind": row.encoded.kind, "derived_from": row.encoded.inputs}
    )
