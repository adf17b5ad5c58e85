"""Builds a `Claim` from a row of `read/view`, or from the commit that has just written it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from quoth.ledger.format import nodes
from quoth.ledger.format.encoding import Document
from quoth.ledger.format.record import CommitRecord
from quoth.ledger.plan.changes import ChangeSet
from quoth.model.claim import Claim
from quoth.model.provenance import Receipt


@lru_cache(maxsize=64)
def _receipt(*row: Any) -> Receipt:
    id, _, run, schema_version, agent, extractor, reason, source_id, source, digest = row
    return Receipt(
        id=id,
        source=source or "",
        source_id=source_id,
        source_digest=digest,
        run=run,
        schema_version=schema_version,
        agent=agent,
        extractor=extractor,
        reason=reason,
    )


def claim(row: Document) -> Claim:
    node = row["claim"]
    values: Document = {"subject": "", "predicate": "", "fields": {}, "status": "active"}
    values.update(nodes.claim_content(node))
    inputs = []
    for type, other, position in row["outgoing"]:
        if type == "DERIVED_FROM":
            inputs.append((position, other))
        else:
            values["restores" if type == "RESTORES" else "superseded_by"] = other
    if row["ending"]:
        commit, receipt = row["ending"]
        values.update(ended_commit=commit, ended_at=receipt[1], status="superseded")
        if "superseded_by" not in values:
            values.update(status="retracted", retracted_by=_receipt(*receipt))
    if len(values["fields"]) > 1:
        values["fields"] = dict(sorted(values["fields"].items()))
    return Claim(
        id=node["id"],
        kind=node["kind"],
        commit=node["commit"],
        recorded_at=row["receipt"][1],
        provenance=_receipt(*row["receipt"]),
        supersedes=tuple(sorted(row["supersedes"])),
        derived_from=tuple(other for _, other in sorted(inputs)),
        quote_match=node.get("quote_match"),
        erased="quoth_payload" in node,
        **values,
    )


def just_written(changes: ChangeSet, record: CommitRecord) -> Sequence[Claim]:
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
    return [claim(row) for row in rows]
