"""The commits of an erasure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from quoth.ledger.format import nodes
from quoth.ledger.format.encoding import Document
from quoth.ledger.format.record import salted
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.drafts import Attribution
from quoth.ledger.plan.rules import Rules
from quoth.ledger.plan.state import Needs
from quoth.model.schema import Schema


@cache
def erasure_rules() -> Rules:
    what = {"enum": ["claim", "source", "entity"]}
    predicates = {
        "erased": {"object": what, "fields": {"why": {"type": "string"}}, "required": ["why"]},
        "blocked": {"cardinality": "latest", "object": what},
    }
    return Rules.of(Schema.model_validate({"version": "quoth/erase/1", "predicates": predicates}))


@dataclass(frozen=True)
class Erase:
    """Retracts claims that are active, and removes the payloads of these stored nodes."""

    by: Attribution
    claims: Sequence[tuple[Document, bool]] = ()
    receipts: Sequence[Document] = ()
    sources: Sequence[Document] = ()

    def need(self, needs: Needs) -> None:
        needs.receipt(self.by)
        needs.ids.update(node["id"] for node, _ in self.claims)

    def plan(self, changes: ChangeSet) -> None:
        for node, entity in self.claims:
            claim = changes.state.find(node["id"])
            if claim.print is None:
                continue
            if claim.status == "active":
                changes.retract(claim, self.by, by_name=True)
            _erase(changes, "claim", node, nodes.claim_payload(node, entity))
        for node in self.receipts:
            _erase(changes, "receipt", node, nodes.receipt_payload(node))
        for node in self.sources:
            _erase(changes, "source", node, nodes.source_payload(node))


def _erase(changes: ChangeSet, what: str, node: Document, payload: Document) -> None:
    changes.erase(what, node["id"], salted(node["quoth_salt"], payload))
