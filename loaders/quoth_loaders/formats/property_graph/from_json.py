"""Graphs in JSON: APOC's four layouts, lists of nodes and relationships, and MCP's memory."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.files import File, as_json
from quoth_loaders.formats.foreign import may_be_json, objects
from quoth_loaders.formats.property_graph.entries import Entry, LinkEntry, NodeEntry
from quoth_loaders.json_text import has_repeats, parse_with_repeats, repeated_in
from quoth_loaders.messages import rejected, shown
from quoth_loaders.records.base import Bad
from quoth_loaders.records.nodes import id_of
from quoth_loaders.records.scanner import Scanner

_LISTS = {
    **dict.fromkeys(("nodes", "vertices"), "node"),
    **dict.fromkeys(("relationships", "rels", "edges", "links"), "relationship"),
    "entities": "entity",
    "relations": "relation",
}
"""The lists that a graph's object may hold, each with the `type` of its members."""

_IDS = ("id", "elementId", "element_id", "identity")
_ENDS = (
    ("start", "end"),
    ("source", "target"),
    ("from", "to"),
    ("startNode", "endNode"),
    ("start_node_id", "end_node_id"),
)
_TYPES = ("label", "type", "relation")
_SAMPLE = 4


def recognises(file: File) -> bool:
    """Nodes that have no labels are left to the claims format, and LangChain's to its own."""
    head = as_json(file).head
    if not any(f'"{sign}"' in head for sign in ("properties", "labels", "entityType", "from")):
        return False
    with suppress(InvalidInput):
        records = (each for each in _records(file) if isinstance(each[2], dict))
        for _, listed_as, record in islice(records, None if _has_lists(file) else _SAMPLE):
            kind = listed_as or record.get("type")
            if kind in ("entity", "relation"):
                return bool({"entityType", "relationType"} & record.keys())
            if kind == "node":
                is_labelled = "labels" in record or {"label", "properties"} <= record.keys()
                return is_labelled or (not listed_as and "id" in record)
            if kind == "relationship" and not listed_as:
                return isinstance(record.get("start"), dict)
    return False


def is_node_link(file: File) -> bool:
    """Whether NetworkX wrote it. If its edges have types, it is a list of claims too."""
    return may_be_json(file) and '"multigraph"' in file.head and _has_lists(file)


def entries(file: File) -> Iterator[Entry]:
    for where, listed_as, record in _records(file):
        try:
            if isinstance(record, Bad):
                raise InvalidInput(record.message)
            if not isinstance(record, dict):
                raise InvalidInput("A node or a relationship must be a JSON object.")
            match listed_as or record.get("type"):
                case "node":
                    yield _node(where, record)
                case "relationship":
                    yield from _relationship(where, record)
                case "entity":
                    yield _entity(where, record)
                case "relation":
                    yield from _relation(where, record)
                case _:
                    raise InvalidInput('Its "type" is not node, relationship, entity or relation.')
        except InvalidInput as error:
            yield rejected(where, error)


def _records(file: File) -> Iterator[tuple[str, str | None, Any]]:
    """Each record's place, the type that its list gives it if it is in one, and its JSON."""
    if not _has_lists(file):
        yield from ((where, None, record) for where, record in objects(file))
        return
    with as_json(file).text() as stream:
        scanner = Scanner(stream, file.name)
        while scanner.peek():
            for key in _lists(scanner):
                for number, id in enumerate(scanner.members(), 1):
                    where, record = f"{file.name}:{scanner.line} ({key} {number})", scanner.value()
                    if has_repeats(scanner.last) and (
                        twice := repeated_in(parse_with_repeats(scanner.last))
                    ):
                        record = Bad(f"The key {shown(twice)} has two values.", {})
                    elif id and isinstance(record, dict):
                        record = {"id": id} | record
                    yield where, _LISTS[key], record


def _has_lists(file: File) -> bool:
    with as_json(file).text() as stream, suppress(InvalidInput):
        scanner = Scanner(stream, file.name)
        with closing(_lists(scanner)) as lists:
            return next(lists, None) is not None
    return False


def _lists(scanner: Scanner) -> Generator[str, None, None]:
    """Stops before each list of nodes or relationships in the next object."""
    if scanner.peek() != "{":
        raise InvalidInput(f"Line {scanner.line} holds something other than a graph's object.")
    for key in scanner.members():
        if key in _LISTS and scanner.peek() in ("[", "{"):
            yield key
        else:
            scanner.value()


def _node(where: str, record: dict[str, Any], *, implied: bool = False) -> NodeEntry:
    id_key = next((key for key in _IDS if key in record), "name")
    label_key = next((key for key in ("labels", "label", "type") if key in record), "")
    labels = record.get(label_key) or []
    if (label_key, labels) == ("type", "node"):
        labels = []
    labels = [labels] if isinstance(labels, str) else labels
    if not isinstance(labels, list) or not all(isinstance(each, str) for each in labels):
        raise InvalidInput("A node's labels must be a list of texts.")
    properties = _properties(record, {*_IDS, label_key}, "node")
    id = _id(record.get(id_key), "A node has no id.")
    return NodeEntry(where, id, labels, properties, implied=implied)


def _relationship(where: str, record: dict[str, Any]) -> Iterator[Entry]:
    keys = next((pair for pair in _ENDS if pair[0] in record), _ENDS[0])
    ids = []
    for key in keys:
        if isinstance(end := record.get(key), dict):
            node = _node(where, end, implied=True)
            if node.properties:
                yield node
            end = node.id
        ids.append(_id(end, f"A relationship has no {shown(key)}."))
    # APOC's "type" says that this is a relationship. Other files' is the relationship's own.
    order = _TYPES if record.get("type") == "relationship" else ("type", *_TYPES)
    type_key = next((key for key in order if key in record), "")
    properties = _properties(record, {*_IDS, *keys, type_key}, "relationship")
    yield LinkEntry(where, ids[0], id_of(record.get(type_key)), ids[1], properties)


def _entity(where: str, record: dict[str, Any]) -> NodeEntry:
    label = id_of(record.get("entityType"))
    properties = _properties(record, {"entityType"}, "entity")
    lists = ["observations"] if isinstance(properties.get("observations"), list) else []
    name = _id(record.get("name"), "An entity has no name.")
    return NodeEntry(where, name, [label] if label else [], properties, lists=lists)


def _relation(where: str, record: dict[str, Any]) -> Iterator[Entry]:
    start, end = (_id(record.get(key), f'A relation has no "{key}".') for key in ("from", "to"))
    # The memory server lets a relation name an entity that it was never told of.
    yield from (NodeEntry(where, name, [], {"name": name}, implied=True) for name in (start, end))
    properties = _properties(record, {"from", "to", "relationType"}, "relation")
    yield LinkEntry(where, start, id_of(record.get("relationType")), end, properties)


def _id(value: Any, lacking: str) -> str:
    if not id_of(value):
        raise InvalidInput(lacking)
    return str(value)


def _properties(record: dict[str, Any], used: set[str], kind: str) -> dict[str, Any]:
    """Those under "properties", and whatever else stands beside the keys that were `used`."""
    if not isinstance(given := record.get("properties") or {}, dict):
        raise InvalidInput('"properties" must be a JSON object.')
    used = used | {"properties"}
    if record.get("type") == kind:
        used.add("type")
    return {key: value for key, value in record.items() if key not in used} | given
