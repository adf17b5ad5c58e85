"""Turns commit records into the parameters of the statements that write them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from quoth.format import nodes
from quoth.format.encoding import Document
from quoth.format.record import CommitRecord, Sealed

_COLUMNS = (
    *("id", "subject", "predicate", "object", "kind", "commit", "valid_from", "valid_to"),
    *("quoth_seq", "quoth_slot", "quoth_print", "quoth_salt", "quoth_digest"),
)
_ABOUT = ("about_claims", "about_runs", "about_sources")
_LINKS = ("restores", "derived_from", "produced_by", "child_of", *_ABOUT)


def statements(
    graph: str,
    records: Sequence[CommitRecord],
    head: Document,
    expected: Document,
) -> Iterator[tuple[str, Document]]:
    """The statements that write these commits and set these properties of the head, in order.

    The first gives no row unless the head is as `expected`. Only erasures need a second.
    """
    items = [item for record in records for item in record.claims]
    receipts = [item.envelope["id"] for record in records for item in record.receipts]
    links: dict[str, list[list[Any]]] = {name: [] for name in _LINKS}
    rows = _rows(graph, records, links)
    previous = records[0].previous
    expected = {**expected, "previous": previous, "first": not (previous or expected.get("closed"))}
    name = "ledger/write/commit" + (":ledger/write/link" if any(links.values()) else "")
    parameters = {"graph": graph, "head": head, "expected": expected, "rows": rows, "links": links}
    yield name, parameters | _claim_columns(graph, items, receipts)
    erased: dict[str, list[Document]] = {"claims": [], "sources": [], "receipts": []}
    for record in records:
        for node, id, payload_digest in record.erases:
            erased[f"{node}s"].append({"id": id, "payload_digest": payload_digest})
    if any(erased.values()):
        yield "ledger/write/erase", {"graph": graph, **erased}


def head_after(record: CommitRecord) -> Document:
    """What the head node says once this is the last commit."""
    return {
        "head": record.number,
        "hash": record.hash,
        "written_at": record.written_at,
        "clock": record.clock,
    }


def _rows(
    graph: str, records: Sequence[CommitRecord], links: dict[str, list[list[Any]]]
) -> Document:
    rows: dict[str, list[Document]] = defaultdict(list)
    for record in records:
        number = record.number
        rows["commits"].append(nodes.commit_node(record, graph))
        rows["schemas"] += [nodes.schema_node(text, graph, number) for text in record.schemas]
        rows["runs"] += [nodes.run_node(run, graph, number) for run in record.runs]
        links["child_of"] += [[child, parent, number] for child, parent in record.child_of]
        for source in record.sources:
            rows["sources"].append(nodes.source_node(source, graph))
            if effect := source.envelope.get("produced_by"):
                links["produced_by"].append([source.envelope["id"], effect])
        for receipt in record.receipts:
            index = len(rows["receipts"])
            node = nodes.receipt_node(receipt, graph, record.recorded_at)
            rows["receipts"].append({"node": node, "source": receipt.envelope["source"]})
            rows["retracts"] += [
                {"ends": id, "by": index, "commit": number, "by_name": by_name}
                for id, by_name in receipt.envelope.get("retracts", ())
            ]
        for claim in record.claims:
            _link(claim.envelope, rows["supersedes"], links)
    names = ("commits", "schemas", "runs", "sources", "receipts", "supersedes", "retracts")
    return {name: rows[name] for name in names}


def _link(claim: Document, supersedes: list[Document], links: dict[str, list[list[Any]]]) -> None:
    id = claim["id"]
    for old in claim.get("supersedes", ()):
        supersedes.append(
            {"ends": old, "by": id, "commit": claim["commit"], "by_name": "by_name" in claim}
        )
    if "restores" in claim:
        links["restores"].append([id, claim["restores"]])
    if "derived_from" in claim:
        links["derived_from"] += [[id, to, at] for at, to in enumerate(claim["derived_from"])]
    if claim["kind"] == "system":
        for name in _ABOUT:
            links[name] += [[id, topic] for topic in claim.get(name, ())]


def _claim_columns(graph: str, items: Sequence[Sealed], receipt_ids: Sequence[str]) -> Document:
    """The parameters that hold claims and their entities. The receipts are in the order sent."""
    receipts = {id: index for index, id in enumerate(receipt_ids)}
    rest = [nodes.claim_node(item, graph) for item in items]
    claims: Document = {name: [node.pop(name, None) for node in rest] for name in _COLUMNS}
    for node in rest:
        del node["graph"]
    entities: dict[str, int] = {}
    ends = [
        [None if name is None else entities.setdefault(name, len(entities)) for name in names]
        for names in map(nodes.entity_names, items)
    ]
    claims.update(
        rest=rest,
        receipt=[receipts[item.envelope["receipt"]] for item in items],
        subject_entity=[subject for subject, _ in ends],
        object_entity=[object for _, object in ends],
    )
    keys = [nodes.entity_key(graph, name) for name in entities]
    return {"claims": claims, "entities": {"key": keys, "name": list(entities)}}
