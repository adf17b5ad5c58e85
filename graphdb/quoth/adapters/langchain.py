"""A LangChain graph store: `LLMGraphTransformer` writes to it, and `GraphCypherQAChain` asks it."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from quoth import views
from quoth.adapters.elements import Link, Thing
from quoth.adapters.property_graphs import Passage, write
from quoth.context import context
from quoth.context.assembling import Mode
from quoth.ledger import Repository, Snapshot
from quoth.model.load import Report
from quoth.model.provenance import Provenance

if TYPE_CHECKING:
    from langchain_neo4j.graphs.graph_document import GraphDocument

__all__ = ["QuothGraph", "QuothRetriever"]

_UNTYPED = "Node"
"""The type that LangChain gives to a node that has none."""


class QuothGraph:
    """Takes the place of `Neo4jGraph`. It can only add claims, and its questions can only read.

    Questions are about the graph `as_of` a commit or moment, or else as it is at each one. With
    `why`, each row also has `quoth_claims`: the ids of the claims behind it. A row that rests on a
    disputed belief has `quoth_disputed`.

    `provenance` fills in the receipts of what is written. `complete` says that each call to
    `add_graph_documents` has every chunk of its documents, so what they no longer say is retracted.
    A reading that looks refused or cut short is rejected, unless `max_retract` allows its loss.
    """

    def __init__(
        self,
        repo: Repository,
        *,
        as_of: int | datetime | None = None,
        valid_at: datetime | None = None,
        why: bool = False,
        provenance: Provenance | None = None,
        complete: bool = False,
        max_retract: int | str | None = None,
    ) -> None:
        self._repo, self._valid_at, self._why = repo, valid_at, why
        self._pinned = None if as_of is None else repo.as_of(as_of)
        self._provenance, self._complete, self._max_retract = provenance, complete, max_retract

    def add_graph_documents(
        self,
        graph_documents: "Iterable[GraphDocument]",
        include_source: bool = False,
        baseEntityLabel: bool = False,
    ) -> Report:
        """Record the nodes and relationships as claims.

        Their source is always kept and their names indexed, so the two flags change nothing.
        """
        passages = [_passage(document) for document in graph_documents]
        self.refresh_schema()
        return write(
            self._repo,
            passages,
            self._provenance,
            library="langchain",
            complete=self._complete,
            max_retract=self._max_retract,
        )

    def query(self, query: str, params: dict[str, Any] | None = None) -> list[dict[str, Any]]:
        """The rows of a Cypher question. A node is given as a dictionary of its properties."""
        answer = views.query(
            self._snapshot(), query, params, why=self._why, valid_at=self._valid_at
        )
        rows = [_plain(record) for record in answer.records()]
        for row, claims in zip(rows, answer.claims, strict=False):
            row["quoth_claims"] = claims
        for row in compress(rows, answer.disputed):
            row["quoth_disputed"] = True
        return rows

    @property
    def get_schema(self) -> str:
        """The labels, types and properties, as text for a prompt."""
        return str(self._description)

    @property
    def get_structured_schema(self) -> dict[str, Any]:
        """The same in LangChain's form. Nodes with no label are under the empty one."""
        labels, types = self._description.labels, self._description.types

        def properties(owner: Any) -> list[dict[str, str]]:
            return [{"property": each.name, "type": each.type} for each in owner.properties]

        return {
            "node_props": {label.name or "": properties(label) for label in labels},
            "rel_props": {type.name: properties(type) for type in types if type.properties},
            "relationships": [
                {"start": ends.start or "", "type": type.name, "end": ends.end or ""}
                for type in types
                for ends in type.ends
            ],
            "metadata": {"constraint": [], "index": []},
        }

    schema, structured_schema = get_schema, get_structured_schema

    def refresh_schema(self) -> None:
        """Have the schema read again when it is next needed."""
        self.__dict__.pop("_description", None)

    @cached_property
    def _description(self) -> views.Description:
        return views.describe(self._snapshot(), valid_at=self._valid_at)

    def _snapshot(self) -> Snapshot:
        return self._pinned or self._repo.now()


class QuothRetriever(BaseRetriever):
    """Gives a question's context as one document, or none if nothing was found.

    Its content is the context's text, so that the budget holds and corrections stay beside their
    passages. Its metadata has the rest, such as `citations`. The fields are `context`'s arguments.
    """

    repo: Repository
    budget: int = 2000
    mode: Mode = "text"
    as_of: int | datetime | None = None
    work: str | None = None
    record: bool | None = None

    def _get_relevant_documents(self, query: str, *, run_manager: Any) -> list[Document]:
        how = self.model_dump(include={"mode", "as_of", "work", "record"})
        found = context(self.repo, query, self.budget, **how)
        metadata = found.model_dump(mode="json", exclude={"text"})
        return [Document(found.text, metadata=metadata)] if found.citations else []


def _passage(graph: "GraphDocument") -> Passage:
    text = graph.source
    origin = text and (text.metadata.get("source") or text.id)
    links = graph.relationships
    nodes = [*graph.nodes, *(end for link in links for end in (link.source, link.target))]
    return Passage(
        str(origin) if origin else None,
        text.page_content if text else None,
        [Thing(str(n.id), () if n.type == _UNTYPED else [n.type], n.properties) for n in nodes],
        [Link(str(r.source.id), r.type, str(r.target.id), r.properties) for r in links],
    )


def _plain(value: Any) -> Any:
    """A value as a model should see it: as dictionaries and lists, with no bookkeeping."""
    match value:
        case views.Relationship():
            return {
                "start": value.start,
                "type": value.type,
                "end": value.end,
                "properties": dict(value),
            }
        case views.Path():
            return {"nodes": _plain(value.nodes), "relationships": _plain(value.relationships)}
        case views.Node() | dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return [_plain(each) for each in value]
    return value
