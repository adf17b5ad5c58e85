"""A `KGWriter` for neo4j-graphrag's pipelines, which records what they extract as claims."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from pydantic import validate_call

from quoth import extras
from quoth.adapters.elements import Link, Thing, naming_property
from quoth.adapters.property_graphs import Passage, write
from quoth.ledger import Repository
from quoth.model.provenance import Provenance

extras.require("neo4j-graphrag", "The writer for neo4j-graphrag")

from neo4j_graphrag.components.kg_writer import KGWriter, KGWriterModel  # noqa: E402
from neo4j_graphrag.components.types import LexicalGraphConfig, Neo4jGraph, Neo4jNode  # noqa: E402

__all__ = ["QuothWriter"]

_UNNAMED = ("document.txt", "inline_text")
"""The path and type that the library gives to every text that was given no path."""


class QuothWriter(KGWriter):
    """Takes the place of `Neo4jWriter`. A document and its chunks become the claims' source.

    `provenance` fills in the receipts. With `complete`, what a document no longer says is
    retracted, unless its reading looks refused or cut short; `max_retract` allows such a loss.
    The result's `metadata` is the load's report.
    """

    def __init__(
        self,
        repo: Repository,
        *,
        provenance: Provenance | None = None,
        complete: bool = False,
        max_retract: int | str | None = None,
    ) -> None:
        self._max_retract = max_retract
        self._repo, self._provenance, self._complete = repo, provenance, complete

    @validate_call
    async def run(
        self, graph: Neo4jGraph, lexical_graph_config: LexicalGraphConfig | None = None
    ) -> KGWriterModel:
        """Record the graph. Embeddings are left out."""
        report = await asyncio.to_thread(
            write,
            self._repo,
            _passages(graph, lexical_graph_config or LexicalGraphConfig()),
            self._provenance,
            library="neo4j-graphrag",
            complete=self._complete,
            max_retract=self._max_retract,
        )
        return KGWriterModel(status="SUCCESS", metadata=report.model_dump(mode="json"))


def _passages(graph: Neo4jGraph, lexical: LexicalGraphConfig) -> list[Passage]:
    """A passage for each chunk, in order, and one for the entities that are linked to none."""
    nodes = {node.id: node for node in graph.nodes}
    within = _chunks_of_entities(graph, lexical)
    layout = {n.id for n in graph.nodes if n.label in lexical.lexical_graph_node_labels}
    layout -= within.keys()
    documents = _targets(graph, lexical.chunk_to_document_relationship_type)
    chunks = [n for n in graph.nodes if n.id in layout and n.label == lexical.chunk_node_label]
    chunks.sort(key=lambda chunk: _index(chunk.properties.get(lexical.chunk_index_property)))
    passages: dict[str | None, Passage] = defaultdict(lambda: Passage(None, None))
    for chunk in chunks:
        text = chunk.properties.get(lexical.chunk_text_property)
        path = _path(nodes.get(documents.get(chunk.id, "")))
        passages[chunk.id] = Passage(path, text if isinstance(text, str) else None)
    names: dict[str, str] = {}
    for node in graph.nodes:
        if node.id in layout:
            continue
        passage = passages[within.get(node.id)]
        # An extracted node's id differs from run to run, so it cannot stand in for a name.
        if name := _name(node.properties) or (None if node.id in within else node.id):
            names[node.id] = name
            passage.things.append(Thing(name, [node.label], node.properties))
        else:
            passage.faults.append(f"A node labelled {node.label} has no name, title or id.")
    for link in graph.relationships:
        start, end = names.get(link.start_node_id), names.get(link.end_node_id)
        if link.type in lexical.lexical_graph_relationship_types and not (start and end):
            continue
        chunk_id = within.get(link.start_node_id) or within.get(link.end_node_id)
        if start and end:
            passages[chunk_id].links.append(Link(start, link.type, end, link.properties))
        else:
            passages[chunk_id].faults.append(f"An end of a relationship {link.type} has no name.")
    return list(passages.values())


def _chunks_of_entities(graph: Neo4jGraph, lexical: LexicalGraphConfig) -> dict[str, str]:
    """The id of the chunk from which each node was extracted.

    A model may label an entity "Document" or "Chunk", and the library links no such node to its
    chunk. But it does begin the node's id with the chunk's.
    """
    chunks = {node.id for node in graph.nodes if node.label == lexical.chunk_node_label}
    split_ids = ((node.id, *node.id.partition(":")) for node in graph.nodes)
    by_id = {id: prefix for id, prefix, colon, _ in split_ids if colon and prefix in chunks}
    linked = _targets(graph, lexical.node_to_chunk_relationship_type)
    return by_id | {id: chunk for id, chunk in linked.items() if chunk in chunks}


def _targets(graph: Neo4jGraph, type: str) -> dict[str, str]:
    return {r.start_node_id: r.end_node_id for r in graph.relationships if r.type == type}


def _index(value: Any) -> int:
    return value if isinstance(value, int) else 0


def _path(document: Neo4jNode | None) -> str | None:
    known = document.properties if document else {}
    path = known.get("path")
    return str(path) if path and (path, known.get("document_type")) != _UNNAMED else None


def _name(properties: Mapping[str, Any]) -> str | None:
    return (key := naming_property(properties)) and str(properties[key]).strip()
