"""Several changes, buffered and then written as one commit."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, TypeVar

from quoth.format import nodes
from quoth.format.built_in import built_in
from quoth.format.record import CommitRecord
from quoth.format.rules import Rules
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.encoding import Attribution, Encoded, encode
from quoth.ledger.plan.notes import verdict_note
from quoth.ledger.plan.operations import Define, Operation, RecordInSlot, Retract, Supersede
from quoth.ledger.plan.planned import is_written
from quoth.ledger.read.claims import claim_of
from quoth.ledger.write.commit import Written
from quoth.ledger.write.receipts import Attributor, source_of, users_rules
from quoth.ledger.write.runs.open_run import found_unchanged
from quoth.ledger.write.writer import Writer
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.correction import Correction, corrected
from quoth.model.errors import InvalidInput, SchemaViolation
from quoth.model.load import Outcome
from quoth.model.provenance import Provenance, Receipt
from quoth.model.schema import SCRATCH_SCHEMA, Schema
from quoth.model.statement import Statement


class Pending:
    """A change in a transaction.

    Later changes of the same transaction can refer to it by `id`. After the commit, `claim` is the
    result, and `id` is that claim's: an unchanged statement gets the id of the claim it equals.
    `outcome` then says whether the change "created", "superseded" or "retracted" a claim, or left
    it "unchanged".
    """

    def __init__(self, id: str) -> None:
        self.id = id
        self._claim: Claim | None = None
        self._outcome: Outcome = "unchanged"

    @property
    def outcome(self) -> Outcome:
        self._committed()
        return self._outcome

    @property
    def claim(self) -> Claim:
        return self._committed()

    def _committed(self) -> Claim:
        if self._claim is None:
            raise InvalidInput("The transaction has not been committed, so it has no claims yet.")
        return self._claim


_P = TypeVar("_P", Pending, None)


def resulting_claims(writer: Writer, written: Written) -> list[Claim | None]:
    """The claim that each operation gave the id of, as of its commit."""
    state, claims = written.changes.state, {}
    if written.record:
        fresh = _just_written(written.changes, written.record)
        claims = {claim.id: claim for claim in fresh if state.claims[claim.id].status == "active"}
    if missing := {id for id in written.results if id and id not in claims}:
        claims.update({c.id: c for c in writer.now().back_to(written.commit).fetch(missing)})
    return [claims.get(id) for id in written.results]


class Transaction:
    """Changes are checked as they are added, and written when the `with` block ends without error.

    Nothing is locked meanwhile. `commit` is the graph's head once they are written.
    """

    def __init__(self, writer: Writer, provenance: Provenance | None) -> None:
        self.commit: int | None = None
        self._writer = writer
        self._provenance = provenance
        self._defining: tuple[Rules, ...] = ()
        self._changes: list[tuple[Operation, Pending | None]] = []
        self._open = True

    def define(self, schema: Schema) -> None:
        """As `Repository.define`."""
        rules = users_rules(schema, self._writer, self._defining)
        self._add(Define(rules), None)
        self._defining += (rules,)

    def record(self, statement: Statement, provenance: Provenance | None = None) -> Pending:
        """As `Repository.record`."""
        made = self._encoded(statement, provenance)
        catalog = Attributor(self._writer, self._defining).catalog
        return self._add(RecordInSlot(made, catalog), Pending(made.id))

    def supersede(
        self,
        id: str | Sequence[str],
        statement: Statement | Correction,
        provenance: Provenance | None = None,
        *,
        wrong: bool = False,
    ) -> Pending:
        """As `Repository.supersede`."""
        ids = [id] if isinstance(id, str | Claim) or not isinstance(id, Iterable) else list(id)
        for each in ids:
            expect(each, str, "a claim's id")
        if not ids:
            raise InvalidInput("Name at least one claim to supersede.")
        limits.check("A merge", len(ids), limits.INPUTS, "claims")
        if isinstance(statement, Correction):
            olds = list(dict.fromkeys(map(self._writer.now().get, ids)))
            ids = [claim.id for claim in olds]
            statement, provenance = corrected(olds, statement, self._given(provenance))
        made = self._encoded(statement, provenance)
        verdicts = self._verdicts(self._contradicted(ids, statement), made.by) if wrong else []
        return self._add(Supersede(ids, made), Pending(made.id), verdicts)

    def retract(
        self, id: str, provenance: Provenance | None = None, *, wrong: bool = False
    ) -> Pending:
        """As `Repository.retract`."""
        expect(id, str, "a claim's id")
        given = self._given(provenance)
        if given.source is None and (own := self._writer.now().get(id).provenance).source:
            provenance = given.model_copy(update={"source": source_of(own)})
        # Where no schema is named, the claim's own is put in under the lock.
        attributor = Attributor(self._writer, self._defining)
        by = attributor.attribute(provenance, self._provenance, built_in(SCRATCH_SCHEMA))
        verdicts = self._verdicts([self._writer.now().get(id)], by) if wrong else []
        retraction = Retract(id, by, own_schema=by.rules is built_in(SCRATCH_SCHEMA))
        return self._add(retraction, Pending(id), verdicts)

    def _contradicted(self, ids: list[str], statement: Statement) -> list[Claim]:
        """The claims that say something else. A verdict on another would drop the new one too."""
        saying = attrgetter("subject", "predicate", "object", "valid_from", "valid_to")
        olds = dict.fromkeys(map(self._writer.now().get, ids))
        if not (others := [claim for claim in olds if saying(claim) != saying(statement)]):
            raise InvalidInput(
                "The new claim has the same subject, predicate, object and valid period, so the "
                "verdict `wrong` would drop it too. Leave out the verdict, or retract the claim."
            )
        return others

    @staticmethod
    def _verdicts(claims: list[Claim], by: Attribution) -> list[Operation]:
        return [verdict_note("wrong", by.run, by.agent, by.reason, claim.id) for claim in claims]

    def _given(self, provenance: Provenance | None) -> Provenance:
        """A change's own receipt over the transaction's."""
        parts: dict[str, Any] = {}
        for each in filter(None, (self._provenance, provenance)):
            source = source_of(each)
            given: dict[str, Any] = {"source": source if isinstance(each, Receipt) else each.source}
            given |= {name: getattr(each, name) for name in Provenance.model_fields.keys() - given}
            parts |= {name: value for name, value in given.items() if value is not None}
        return Provenance(**parts)

    def _encoded(self, statement: Statement, provenance: Provenance | None) -> Encoded:
        expect(statement, Statement, "a Statement")
        try:
            made = self._checked(statement, provenance)
        except SchemaViolation:
            # Someone else may have dropped the graph, and defined this version anew.
            self._writer.catalog(fresh=True)
            made = self._checked(statement, provenance)
        # The caller can still change the statement's lists and dictionaries before the commit.
        made.content = json.loads(made.text)
        return made

    def _checked(self, statement: Statement, provenance: Provenance | None) -> Encoded:
        attributor = Attributor(self._writer, self._defining)
        by = attributor.attribute(provenance, self._provenance)
        return encode(statement, by, attributor.catalog)

    def _add(self, operation: Operation, pending: _P, verdicts: Sequence[Operation] = ()) -> _P:
        if not self._open:
            raise InvalidInput("This transaction has ended. Start another.")
        limits.check("A transaction", len(self._changes) + 1, limits.TRANSACTION, "changes")
        self._changes.append((operation, pending))
        self._changes += [(verdict, None) for verdict in verdicts]
        return pending

    def _write(self, at: datetime | None) -> None:
        written = self._writer.write([operation for operation, _ in self._changes], at=at)
        self.commit = written.commit
        for (operation, _), id in zip(self._changes, written.results, strict=True):
            if not isinstance(operation, RecordInSlot) or id == operation.encoded.id:
                continue
            if is_written(equal := written.changes.state.claims[id]):
                found_unchanged(self._writer, operation.encoded.by.run, equal.place)
        claims = resulting_claims(self._writer, written)
        for (operation, pending), claim in zip(self._changes, claims, strict=True):
            if pending and claim:
                if isinstance(operation, Retract):
                    pending._outcome = "retracted"
                elif claim.id == pending.id:
                    pending._outcome = "superseded" if claim.supersedes else "created"
                pending.id, pending._claim = claim.id, claim


def _just_written(changes: ChangeSet, record: CommitRecord) -> Sequence[Claim]:
    """The claims of a commit as they were made, with no need to read them back."""
    receipts = {receipt.id: receipt for receipt in changes.receipts.values()}
    rows = []
    for entry in record.claims:
        envelope = entry.envelope
        receipt = receipts[envelope["receipt"]]
        by, source = receipt.by, receipt.source
        outgoing = [
            ("DERIVED_FROM", id, at) for at, id in enumerate(envelope.get("derived_from", ()))
        ]
        if "restores" in envelope:
            outgoing.append(("RESTORES", envelope["restores"], 0))
        rows.append(
            {
                "claim": nodes.claim_node(entry, changes.state.graph),
                "receipt": (
                    *(receipt.id, record.recorded_at, by.run, by.rules.version, by.agent),
                    *(by.extractor, by.reason, source.id, by.source.name, source.digest),
                ),
                "outgoing": outgoing,
                "supersedes": envelope.get("supersedes", ()),
                "ending": None,
            }
        )
    return [claim_of(row) for row in rows]
