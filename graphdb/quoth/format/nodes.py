"""The properties that each node is given, and the way back from a claim's to its content."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from quoth.format import slots
from quoth.format.encoding import Document, canonical, digest, present
from quoth.format.record import CommitRecord, Sealed, place
from quoth.model.times import stamp

_PLAIN = frozenset(("subject", "predicate", "object", "key", "name", "quote", "span", "rule"))
_TIMES = frozenset(("valid_from", "valid_to"))
_RESERVED = _PLAIN | _TIMES | {"id", "graph", "kind", "status", "commit", "quote_match"}
NOT_CONTENT = (_RESERVED - _PLAIN - _TIMES) | {
    f"quoth_{name}" for name in ("seq", "slot", "print", "salt", "digest")
}
"""The properties that every claim has, listed so that a reader passes them by quickly."""
_ENTITY_PREFIX = 200


def moment(value: Any) -> datetime:
    """A stored time, whether it comes as text or as Neo4j's own type."""
    native: datetime = (
        datetime.fromisoformat(value) if isinstance(value, str) else value.to_native()
    )
    return native.astimezone(UTC)


def is_plain(value: object) -> bool:
    """Whether a property can hold this value, and give back the same type."""
    kind = type(value)
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return kind is str or kind is float


def _is_field(name: str) -> bool:
    return name not in _RESERVED and not name.startswith("quoth_")


def entity_key(graph: str, name: str) -> str:
    """An index key is short, so a long name goes in by its start and its digest."""
    if len(name) <= _ENTITY_PREFIX:
        return f"{graph}/{name}|"
    return f"{graph}/{name[:_ENTITY_PREFIX]}|{digest(name)}"


def source_version(graph: str, name: str, digest: str | None) -> str:
    """A source's lookup key. With no digest, the start of the keys of all its versions."""
    return f"{graph}/{name}\n" if digest is None else f"{graph}/{name}\n{digest}\n"


def _sealed(item: Sealed, graph: str) -> Document:
    envelope = item.envelope
    node = {
        "graph": graph,
        "id": envelope["id"],
        "commit": envelope["commit"],
        "quoth_digest": item.digest,
    }
    if item.payload is None:
        node["quoth_payload"] = envelope["payload"]
    else:
        node["quoth_salt"] = item.salt
    return node


def claim_node(item: Sealed, graph: str) -> Document:
    """A claim's properties but for `status`, with times as stamps."""
    envelope = item.envelope
    node = _sealed(item, graph)
    node["kind"] = envelope["kind"]
    node["quoth_seq"] = place(envelope["commit"], envelope["position"])
    if "quote_match" in envelope:
        node["quote_match"] = envelope["quote_match"]
    if item.payload is None:
        return node
    node["quoth_slot"] = slots.graph_prefix(graph) + item.payload["slot"]
    node["quoth_print"] = item.payload["print"]
    nested: Document = {}
    for name, value in item.payload["content"].items():
        if name == "fields":
            for field, given in value.items():
                # Neo4j keeps every property name for good, so odd ones stay out of its store.
                usable = 0 < len(field) <= 64 and field.isprintable()
                if usable and is_plain(given) and _is_field(field):
                    node[field] = given
                else:
                    nested.setdefault("fields", {})[field] = given
        elif name == "object" and not is_plain(value):
            nested["object"] = value
        elif name != "entity":
            node[name] = value
    if nested:
        node["quoth_json"] = canonical(nested)
    return node


def claim_content(node: Mapping[str, Any]) -> Document:
    """The content in a claim's properties. Whether the object is an entity is told by its link."""
    content: Document = json.loads(node["quoth_json"]) if "quoth_json" in node else {}
    for name, value in node.items():
        if name in _PLAIN:
            content[name] = value
        elif name in NOT_CONTENT:
            continue
        elif name in _TIMES:
            content[name] = stamp(moment(value))
        elif _is_field(name):
            content.setdefault("fields", {})[name] = value
    return content


def claim_payload(node: Mapping[str, Any], entity: bool) -> Document:
    """The payload of a claim that is not erased. `entity` says that it has an OBJECT link."""
    content = claim_content(node)
    if entity:
        content["entity"] = True
    slot = node["quoth_slot"][slots.GRAPH_PREFIX :]
    return {"content": content, "print": node["quoth_print"], "slot": slot}


def receipt_payload(node: Mapping[str, Any]) -> Document:
    return present(reason=node.get("reason"))


def source_payload(node: Mapping[str, Any]) -> Document:
    return {name: node[name] for name in ("name", "digest", "uri", "text") if name in node}


def entity_names(item: Sealed) -> tuple[str | None, str | None]:
    """The entities that a claim links to as its subject and object."""
    if item.payload is None or item.envelope["kind"] == "system":
        return None, None
    content = item.payload["content"]
    return content["subject"], content["object"] if "entity" in content else None


def receipt_node(item: Sealed, graph: str, recorded_at: str) -> Document:
    named = ("run", "schema_version", "agent", "extractor")
    return {
        **_sealed(item, graph),
        **{name: item.envelope[name] for name in named if name in item.envelope},
        **(item.payload or {}),
        "recorded_at": recorded_at,
    }


def source_node(item: Sealed, graph: str) -> Document:
    node = {**_sealed(item, graph), "quoth_key": f"{graph}/{item.envelope['id']}"}
    if payload := item.payload:
        node.update(payload)
        node["quoth_version"] = source_version(graph, payload["name"], payload.get("digest", ""))
    return node


def run_node(run: str, graph: str, commit: int) -> Document:
    return {"graph": graph, "id": run, "commit": commit, "quoth_key": f"{graph}/{run}"}


def schema_node(definition: str, graph: str, commit: int) -> Document:
    schema = json.loads(definition)
    return present(
        graph=graph,
        version=schema["version"],
        follows=schema.get("follows"),
        definition=definition,
        commit=commit,
        quoth_key=f"{graph}/{schema['version']}",
    )


def commit_node(record: CommitRecord, graph: str) -> Document:
    """A commit lists what it made that has no link to it, so that its record can be read back."""
    header = dict(record.header)
    return present(
        quoth_contents=header.pop("contents"),
        **header,
        graph=graph,
        hash=record.hash,
        schemas=[json.loads(definition)["version"] for definition in record.schemas],
        runs=record.runs,
        children=[child for child, _ in record.child_of],
        sources=[item.envelope["id"] for item in record.sources],
        erases=[" ".join(erased) for erased in record.erases],
    )
