"""Builds a `Claim` from a row of `ledger/read/claim`."""

from functools import lru_cache
from typing import Any

from quoth.format import nodes
from quoth.format.encoding import Document
from quoth.model.claim import Claim
from quoth.model.provenance import Receipt


@lru_cache(maxsize=64)
def _receipt(*row: Any) -> Receipt:
    id, _, run, schema_version, agent, extractor, reason, source_id, name, digest, *moved = row
    # A claim that has just been written is given with the name that its writer used.
    path = moved[0] if moved else name
    return Receipt(
        id=id,
        source=path or "",
        first_name=None if name == path else name,
        source_id=source_id,
        source_digest=digest,
        run=run,
        schema_version=schema_version,
        agent=agent,
        extractor=extractor,
        reason=reason,
    )


def claim_of(row: Document) -> Claim:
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
