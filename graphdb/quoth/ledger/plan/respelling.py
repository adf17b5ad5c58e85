"""Keeps a saying the same saying when its subject, predicate or object is spelled anew.

A cell takes a type, rows get their table's name, or a schema renames a predicate. The slot rules
are then shown the stored claims as they would be spelled today, so retractions and corrections
hold back what they held back before. The claim in the new spelling `RESTORES` the one in the old,
and supersedes it if it was active. Beliefs follow that link to verdicts and derivations.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple, Protocol

from quoth.format import nodes, slots
from quoth.format.encoding import Document, canonical
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.encoding import Attribution, Encoded, encode
from quoth.ledger.plan.planner import Ruling, SlotPlan
from quoth.ledger.plan.state import Needs, State, StoredClaim
from quoth.model.errors import Erased, InvalidInput
from quoth.model.statement import Statement


class Spelling(NamedTuple):
    """The parts of a statement that a producer may spell anew."""

    subject: str
    predicate: str
    object: Any
    quote: str | None = None


class Respelling(Protocol):
    """How a producer's way of spelling one source has changed."""

    def former(self, said: Spelling) -> Iterable[Spelling]:
        """Other ways in which a statement may have been stored. A wrong guess does no harm."""

    def current(self, stored: Spelling) -> Spelling:
        """How a stored claim of the source, or a correction of one, is spelled today.

        With no object, it says that the source still holds this, but that it gives no row.
        """


class Respeller(NamedTuple):
    """All that respells one write: its schemas' renamed predicates, and its producer's changes."""

    catalog: Catalog
    respelling: Respelling | None = None

    def need(self, encoded: Encoded, needs: Needs) -> None:
        """Ask for the claims that a statement may respell, and for what they say."""
        for slot, predicate in self.slots(encoded).items():
            needs.contents = True
            needs.slots.setdefault(slot, None if "key" in encoded.content else predicate)

    def slots(self, encoded: Encoded) -> dict[str, str]:
        """A statement's own slot and its former ones, with their predicates, if it may respell."""
        content, by = encoded.content, encoded.by
        names = self.catalog.former_names(by.rules.version, content["predicate"])
        if not (names or self.respelling):
            return {}
        said, found = _spelling(content), {encoded.slot: content["predicate"]}
        for each in (said, *self._former(said)):
            declared = by.rules.schema.predicate(each.predicate)
            own = {each.predicate: declared.cardinality} if declared and each is not said else {}
            for name, cardinality in (own | names).items():
                old = _respelled(content, each._replace(predicate=name))
                slot = slots.slot(cardinality, encoded.kind, old, by.source.name, by.extractor)
                found[slot] = name
        return found

    def topics(self, subject: str, predicate: str | None) -> set[tuple[str, str | None]]:
        """The subjects and predicates under which a rejected row's claims may be stored."""
        former = self._former(Spelling(subject, predicate or "", None))
        predicates = {predicate}
        for version in self.catalog.rules if predicate else ():
            predicates.update(self.catalog.former_names(version, predicate or ""))
        return set(product({subject, *(each.subject for each in former)}, predicates))

    def today(self, claim: StoredClaim, by: Attribution) -> Encoded | None:
        """A stored claim as it would be written today, if that is another spelling and valid."""
        if claim.said is None:
            return None
        content = self._current(
            claim.said.content, by, own=claim.said.source.name == by.source.name
        )
        return None if content is claim.said.content else self._encoded(claim, content, by)

    def outlasts(self, claim: StoredClaim) -> bool:
        """Whether a claim corrects one that today gives no row, such as a cell that holds n/a."""
        corrected = claim.said and claim.said.corrected
        if not (self.respelling and corrected and "object" in corrected):
            return False
        return self.respelling.current(_spelling(corrected)).object is None

    def carry_over(self, changes: ChangeSet, claim: StoredClaim, by: Attribution) -> StoredClaim:
        """Respell a claim that outlasts a load, such as a correction. Gives the one that stands."""
        if (said := claim.said) is None or claim.status != "active":
            return claim
        is_retyped = self.respelling and said.corrected and claim.schema != by.rules.version
        if self._current(said.content, by, own=True) is said.content and not is_retyped:
            return claim
        if (encoded := self.again(changes, claim, by)) is None:
            return claim
        try:
            by_name = claim.made_by_name
            return changes.create(encoded, supersedes=[claim], restores=claim, by_name=by_name)
        except (Erased, InvalidInput):
            # The new spelling is blocked, or a strict schema refuses the old quote.
            return claim

    def again(self, changes: ChangeSet, claim: StoredClaim, by: Attribution) -> Encoded | None:
        """A stored claim for a load to write again, unless it is derived or no longer valid.

        It takes the load's run and schema, and keeps its own source, extractor, agent and reason.
        """
        said, is_derived = claim.said, len(claim.fingerprint or "") > slots.FINGERPRINT
        if said is None or is_derived:
            return None
        key = nodes.source_version(changes.state.graph, said.source.name, said.source.digest)
        changes.state.sources.setdefault(key, said.cited)
        # A correction may cite any source, but it is spelled like the claim that it corrects.
        content = {**self._current(said.content, by, own=True), "name": None}
        return self._encoded(claim, content, replace(by, source=said.source, **said.receipt))

    def _former(self, said: Spelling) -> Iterable[Spelling]:
        return self.respelling.former(said) if self.respelling else ()

    def _current(self, content: Document, by: Attribution, *, own: bool) -> Document:
        """Today's spelling. A producer respells only its `own` source, and a schema all."""
        stored = _spelling(content)
        name = self.catalog.current_name(by.rules.version, stored.predicate)
        today = stored._replace(predicate=name)
        if self.respelling and own:
            today = self.respelling.current(today)
        if today.object is None:
            today = today._replace(object=stored.object)
        return content if canonical(today) == canonical(stored) else _respelled(content, today)

    def _encoded(self, claim: StoredClaim, content: Document, by: Attribution) -> Encoded | None:
        if self.catalog.follows(claim.schema, by.rules.version):
            return None
        try:
            statement = Statement.model_validate({**content, "kind": claim.kind})
            return encode(statement, by, self.catalog)
        except InvalidInput:
            return None


class RespelledSlot:
    """The slot of some incoming statements, as the slot rules should see it.

    `claims` are its own and those of its former slots. One in a former spelling is a stand-in,
    with the fingerprint and schema version that it would have today.
    """

    def __init__(self, state: State, incoming: Sequence[Encoded], respeller: Respeller) -> None:
        self._state, self._incoming, self._respeller = state, incoming, respeller
        self._stand_ins: set[str] = set()
        self._new_sayings: dict[str, str] = {}
        """By a stand-in's id, the saying that it has today, if that is not the stored one."""
        self._corrections: list[StoredClaim] = []
        self.claims = state.slots.get(incoming[0].slot, [])
        if former := respeller.slots(incoming[0]):
            stored = {claim.id: claim for slot in former for claim in state.slots.get(slot, ())}
            own = {claim.id for claim in self.claims}
            seen = (self._seen(claim, claim.id in own) for claim in stored.values())
            self.claims = [claim for claim in seen if claim]

    def _seen(self, claim: StoredClaim, own: bool) -> StoredClaim | None:
        row, said = self._incoming[0], claim.said
        if said is None or claim.fingerprint is None:
            return claim if own or claim.status != "active" else None
        inputs = claim.fingerprint[slots.FINGERPRINT :]
        if own and self._only_the_quote_differs(said.content):
            return replace(claim, fingerprint=row.fingerprint + inputs)
        today = self._respeller.today(claim, row.by)
        if today is None or not (own or today.slot == row.slot):
            return claim if own else None
        if correction := self._state.claims.get(said.correction or ""):
            self._corrections.append(correction)
        self._stand_ins.add(claim.id)
        saying = slots.saying(today.content, claim.fingerprint)
        if saying != slots.saying(said.content, claim.fingerprint):
            self._new_sayings[claim.id] = saying
        return replace(
            claim,
            fingerprint=today.fingerprint + inputs,
            schema=row.by.rules.version,
            refuted=claim.refuted and claim.refuted._replace(saying=saying),
        )

    def _only_the_quote_differs(self, stored: Document) -> bool:
        """Where a producer respells, a quote is only the spelling of its value: 9.50 for 9.5."""
        row, *others = self._incoming
        if others or not self._respeller.respelling:
            return False
        blank = {"quote": None, "entity": None}
        same_sort = isinstance(stored.get("object"), bool) == isinstance(
            row.content.get("object"), bool
        )
        return same_sort and stored | blank == row.content | blank

    def resolved(self, plan: SlotPlan) -> SlotPlan:
        """A plan for the stand-ins, as a plan for the stored claims."""
        stored, retracted = self._state.claims, {claim.id for claim in plan.retract}
        corrections = (claim for claim in self._corrections if claim.id not in retracted)
        return SlotPlan(
            [self._resolved(*each) for each in zip(plan.rulings, self._incoming, strict=True)],
            [stored[claim.id] for claim in plan.retract],
            [stored[claim.id] for claim in (*plan.keep, *corrections)],
        )

    def _resolved(self, ruling: Ruling, encoded: Encoded) -> Ruling:
        stored, same = self._state.claims, []
        claim = ruling.claim and stored[ruling.claim.id]
        if ruling.outcome == "unchanged" and claim and claim.id in self._stand_ins:
            return Ruling("superseded", claim, respells=True)
        if self._new_sayings:
            saying = slots.saying(encoded.content, encoded.fingerprint)
            same = [stored[id] for id, its in self._new_sayings.items() if its.startswith(saying)]
        if claim is None:
            unlinked = (each for each in same if not each.restored_by)
            return Ruling("created", max(unlinked, key=lambda each: each.place, default=None))
        return Ruling(ruling.outcome, claim, ruling.outcome == "superseded" and claim in same)


def _spelling(content: Document) -> Spelling:
    return Spelling._make(content.get(part) for part in Spelling._fields)


def _respelled(content: Document, spelling: Spelling) -> Document:
    parts = {**content, **spelling._asdict()}
    return {part: value for part, value in parts.items() if value is not None}
