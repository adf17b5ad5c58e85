"""GraphML, as NetworkX, LightRAG, APOC, TinkerPop and Gephi write it."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import isfinite
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from quoth.model.errors import InvalidInput
from quoth_loaders.files import File
from quoth_loaders.formats.property_graph.entries import Entry, LinkEntry, NodeEntry
from quoth_loaders.json_text import parse
from quoth_loaders.messages import rejected, shown

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_PARSERS: dict[str, Callable[[str], Any]] = {
    "boolean": lambda text: _TRUTHS[text.strip().lower()],
    **dict.fromkeys(("int", "integer", "long"), int),
    **dict.fromkeys(("float", "double"), float),
}
_NODE_TYPES = ("entity_type", "type")
_EDGE_TYPES = ("relation", "relationship", "type")
"""Properties that give the label or the type where there is none. They stay properties too."""


class _Key(NamedTuple):
    """A declared property. `owner` is "node", "edge" or "all"."""

    name: str
    type: str = "string"
    is_list: bool = False
    owner: str = "all"
    default: str | None = None


def recognises(file: File) -> bool:
    return file.suffix == ".graphml" or (
        file.head.lstrip().startswith("<")
        and file.suffix in ("", ".xml")
        and "<graphml" in file.head
    )


def entries(file: File, remarks: Counter[str]) -> Iterator[Entry]:
    keys: dict[str, _Key] = {}
    counts: Counter[str] = Counter()
    for tag, element, parent in _elements(file):
        if tag == "key":
            keys[element.get("id", "")] = _key(element)
        elif tag == "hyperedge":
            remarks["hyperedges were left out"] += 1
        else:
            counts[tag] += 1
            where = f"{file.name} ({tag} {counts[tag]})"
            directed = element.get("directed", str(parent.get("edgedefault") != "undirected"))
            if tag == "edge" and directed.lower() == "false":
                remarks["edges have no direction, and point from their source to their target"] += 1
            try:
                properties = _properties(tag, element, keys, remarks)
                yield (_node if tag == "node" else _edge)(where, element, properties)
            except InvalidInput as error:
                yield rejected(where, error)


def _elements(file: File) -> Iterator[tuple[str, Element, Element]]:
    """Each key, node and edge as it ends, with its tag and its parent. It is then let go."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    parents: list[Element] = []
    try:
        # XML names its own encoding, so the parser gets bytes unless the user has named one.
        with file.binary() if file.encoding == "utf-8" else file.text() as stream:
            for event, element in iterparse(stream, ("start", "end")):
                tag = _tag(element)
                if event == "start":
                    if not parents and tag != "graphml":
                        raise InvalidInput(f"{file.name} is XML, but not GraphML.")
                    parents.append(element)
                    continue
                parents.pop()
                is_part = tag in ("key", "node", "edge", "hyperedge")
                if is_part and _tag(parents[-1]) in ("graphml", "graph"):
                    yield tag, element, parents[-1]
                    parents[-1].remove(element)
    except DefusedXmlException:
        raise InvalidInput(
            f"{file.name} declares XML entities, which quoth never expands."
        ) from None
    except (ParseError, LookupError) as error:
        raise InvalidInput(f"{file.name} is not valid XML: {error}.") from None
    except ValueError as error:
        # Expat reads no encoding of several bytes a character but UTF-8 and UTF-16.
        raise InvalidInput(
            f"{file.name} cannot be read as it stands ({error}). Name its encoding with --encoding."
        ) from None


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _key(element: Element) -> _Key:
    return _Key(
        element.get("attr.name") or element.get("id", ""),
        element.get("attr.list") or element.get("attr.type", "string"),
        "attr.list" in element.attrib,
        element.get("for", "all"),
        next((child.text for child in element if _tag(child) == "default"), None),
    )


def _properties(
    tag: str, element: Element, keys: dict[str, _Key], remarks: Counter[str]
) -> dict[str, Any]:
    texts = {key: key.default for key in keys.values() if key.default and key.owner in (tag, "all")}
    for child in element:
        if _tag(child) == "data" and not len(child):
            id = child.get("key", "")
            texts[keys.get(id) or _Key(id)] = child.text or ""
        else:
            remarks["drawings, ports and other nested XML were left out"] += 1
    properties = {}
    for key, text in texts.items():
        try:
            value = _value(key, text)
        except (KeyError, ValueError):
            raise InvalidInput(
                f"{shown(key.name)} is declared as {key.type}, but holds {shown(text)}."
            ) from None
        if isinstance(value, float) and not isfinite(value):
            remarks["numbers are not finite, and were left out"] += 1
        elif value is not None:
            properties[key.name] = value
    return properties


def _value(key: _Key, text: str) -> Any:
    if not (key.is_list or key.type in _PARSERS):
        return text
    if not text.strip():
        return None
    return parse(text) if key.is_list else _PARSERS[key.type](text)


def _node(where: str, element: Element, properties: dict[str, Any]) -> NodeEntry:
    if not (id := element.get("id", "")).strip():
        raise InvalidInput("A node has no id.")
    written = properties.pop("labels", "") if str(properties.get("labels"))[:1] == ":" else ""
    labels = [label for label in element.get("labels", written).split(":") if label]
    if not labels and (label := properties.pop("labelV", None) or _first(properties, _NODE_TYPES)):
        labels = [str(label)]
    return NodeEntry(where, id, labels, properties)


def _edge(where: str, element: Element, properties: dict[str, Any]) -> LinkEntry:
    start, end = element.get("source"), element.get("target")
    if not (start and end):
        raise InvalidInput("An edge lacks its source or its target.")
    type = element.get("label") or properties.pop("labelE", None) or properties.get("label")
    if type == properties.get("label"):
        properties.pop("label", None)
    type = type or _first(properties, _EDGE_TYPES)
    return LinkEntry(where, start, str(type) if type else None, end, properties)


def _first(properties: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next(filter(None, map(properties.get, names)), None)
