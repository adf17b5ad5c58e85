"""LangChain's graph documents: the nodes and relationships that were extracted from a text."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import ConfigDict, Field, JsonValue, model_validator

from quoth.model.errors import InvalidInput
from quoth.model.load import Folder, Item, Rejected, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement
from quoth_loaders.files import File, as_json
from quoth_loaders.format import Format
from quoth_loaders.formats.foreign import (
    JSON_SUFFIXES,
    Shape,
    as_spelled_before,
    first_object,
    may_be_json,
    shapes,
)
from quoth_loaders.messages import rejected
from quoth_loaders.recorded import ColumnNames
from quoth_loaders.records.nodes import NAMED, has_digit, id_of, names_by_id

_UNTYPED = ("", "Node")
"""LangChain gives the type "Node" to a node that was given none."""


class _Element(Shape):
    model_config = ConfigDict(extra="allow")

    type: str = ""
    properties: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def fields(self) -> dict[str, Any]:
        """Other programs write this shape too, with properties beside the type."""
        return (self.model_extra or {}) | self.properties


class Node(_Element):
    id: str = ""


class Relationship(_Element):
    source: Node
    target: Node

    @model_validator(mode="before")
    @classmethod
    def _ends_may_be_ids(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        bare = [end for end in ("source", "target") if isinstance(value.get(end), str | int)]
        return value | {end: {"id": value[end]} for end in bare}


class Text(Shape):
    id: str | None = None
    page_content: str | None = None
    metadata: dict[str, JsonValue] = Field(default_factory=dict)


class Graph(Shape):
    nodes: list[Any]
    relationships: list[Any]
    source: Text | None = None


class GraphDocument(Format):
    """A relationship is a link, and a node's type an `is-a`. Their properties are fields."""

    schema = Schema(
        version="graph-document/1",
        description="LangChain's graph documents: nodes' types, and relationships of any type.",
        predicates={
            "is-a": Predicate(object={"type": "string"}, fields={ANY: {}}),
            ANY: Predicate(fields={ANY: {}}),
        },
    )
    suffixes = JSON_SUFFIXES

    @classmethod
    def recognises(cls, file: File) -> bool:
        head = as_json(file).head
        if not may_be_json(file) or not ('"nodes"' in head or '"page_content"' in head):
            return False
        first = first_object(file)
        links = first.get("relationships")
        if "nodes" not in first or not isinstance(links, list):
            return False
        return all(
            isinstance(link, dict) and {"source", "target", "type"} <= link.keys()
            for link in links[:1]
        )

    def provenance(self, default: Provenance) -> Provenance:
        default = super().provenance(default)
        if name := self.options.source:
            folder = Folder(name=name, digest=self.file.digest, uri=self.file.uri)
            return default.model_copy(update={"source": folder})
        return default

    def items(self) -> Iterator[Item]:
        of_file = self.recorded.names(self.options.source or self.file.name, fields=True)
        graphs = self.recorded.with_names(
            shapes(self.file, Graph), lambda each: self._name(each[1]), fields=True
        )
        for (where, graph, _), names in graphs:
            try:
                if isinstance(graph, Rejected):
                    yield graph
                else:
                    has_text = graph.source and graph.source.page_content
                    yield from self._graph(where, graph, names if has_text else of_file)
            except InvalidInput as error:
                yield rejected(where, error)

    def _graph(self, where: str, graph: Graph, names: ColumnNames) -> Iterator[Item]:
        receipt = None
        if graph.source and graph.source.page_content:
            yield (source := self._source(graph.source))
            receipt = Provenance(source=source)
        earlier, called = names.earlier(_property_names(graph)), _names_of_nodes(graph)
        nodes: dict[tuple[str, str], dict[str, Any]] = {}
        for member, values in (("node", graph.nodes), ("relationship", graph.relationships)):
            for number, value in enumerate(values, 1):
                place = f"{where} ({member} {number})"
                try:
                    link = Relationship.model_validate(value) if member != "node" else None
                    ends = [link.source, link.target] if link else [Node.model_validate(value)]
                    for node in ends:
                        self._add(node, nodes.setdefault((node.id.strip(), node.type.strip()), {}))
                    if link and (statement := self._link(link, called, earlier)):
                        yield Row(statement, receipt, place)
                except InvalidInput as error:
                    yield rejected(place, error)
        for (id, type), given in nodes.items():
            if (name := called.get(id, id)) != id:
                self.remarks[NAMED] += 1
            if name and (type not in _UNTYPED or given):
                fields = self._spelled("is-a", given, earlier)
                typed = Statement(
                    subject=name, predicate="is-a", object=type or None, fields=fields
                )
                yield Row(typed, receipt, where)

    def _add(self, node: Node, fields: dict[str, Any]) -> None:
        """A node may be written several times, as at each of its relationships."""
        for name, value in node.fields.items():
            if fields.setdefault(name, value) != value:
                self.remarks["properties of a node were given again, and the first was kept"] += 1

    def _spelled(
        self, predicate: str, fields: dict[str, Any], earlier: dict[str, str]
    ) -> dict[str, Any]:
        schema = self.defined.get(self.options.schema_version or "")
        declared = schema.predicate(predicate) if schema else None
        return as_spelled_before(fields, earlier, declared.fields if declared else (), self.remarks)

    def _name(self, graph: Graph | Rejected) -> str | None:
        """The name of a graph's own source. A fault in it is reported when the graph is read."""
        if isinstance(graph, Graph) and graph.source and graph.source.page_content:
            with suppress(InvalidInput):
                return self._source(graph.source).name
        return None

    def _source(self, text: Text) -> Source:
        """Chunks of one document share its name, so each is told apart by its id or digest."""
        digest = Source(name="text", text=text.page_content).digest or ""
        origin = " ".join(str(text.metadata.get("source") or "").split())[-200:]
        own = text.id or text.metadata.get("id") or digest[:12]
        prefix = f"{self.options.source}/" if self.options.source else ""
        return Source(name=f"{prefix}{origin or 'text'}#{own}", text=text.page_content)

    def _link(
        self, link: Relationship, called: dict[str, str], earlier: dict[str, str]
    ) -> Statement | None:
        subject, predicate, object = (
            t.strip() for t in (link.source.id, link.type, link.target.id)
        )
        if not (subject and predicate and object):
            self.remarks["relationships have a blank end or type, and were passed over"] += 1
            return None
        return Statement(
            subject=called.get(subject, subject),
            predicate=predicate,
            object=called.get(object, object),
            fields=self._spelled(predicate, link.fields, earlier),
        )


def _ends(graph: Graph) -> list[Any]:
    links = [link for link in graph.relationships if isinstance(link, dict)]
    return [link.get(end) for link in links for end in ("source", "target")]


def _property_names(graph: Graph) -> Iterator[str]:
    for element in (*graph.nodes, *graph.relationships, *_ends(graph)):
        if isinstance(element, dict):
            yield from element.keys() - {"id", "type", "properties", "source", "target"}
            if isinstance(properties := element.get("properties"), dict):
                yield from properties


def _names_of_nodes(graph: Graph) -> dict[str, str]:
    """LangChain's own ids are names already, and its relationships hold whole nodes."""
    ends = _ends(graph)
    bare = set(map(id_of, ends))
    names = names_by_id([*graph.nodes, *ends])
    return {id: name for id, name in names.items() if id in bare or has_digit(id)}
