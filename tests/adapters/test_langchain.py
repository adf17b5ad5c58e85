"""The graph store, under LangChain's own transformer and chain. Only the model is a stand-in."""

import re

import pytest
from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_neo4j import GraphCypherQAChain
from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship

from manual import python_of
from quoth import InvalidInput, MissingReceipt, Provenance, Schema
from quoth.adapters.langchain import QuothGraph
from quoth.query import source

WHERE = "MATCH (:Person {name: 'Ada'})-[:WORKS_AT]->(company) RETURN company.name"


class Model(BaseChatModel):
    """Extracts who works where, writes `cypher` when shown the schema, or repeats the rows."""

    cypher: str = WHERE

    @property
    def _llm_type(self):
        return "stand-in"

    def bind_tools(self, tools, **_):
        return self.bind(tool=tools[0].__name__)

    def _generate(self, messages, stop=None, run_manager=None, tool=None):
        prompt = messages[-1].content
        if tool:
            person, company = re.search(r"(\w+) works at (\w+)", prompt).groups()
            ends = {"source_node_id": person, "source_node_type": "Person", "type": "works at"}
            ends |= {"target_node_id": company, "target_node_type": "Company"}
            graph = {"nodes": [{"id": person, "type": "Person"}], "relationships": [ends]}
            answer = AIMessage("", tool_calls=[{"name": tool, "args": graph, "id": "1"}])
        else:
            shown_schema = "(:Person)-[:WORKS_AT]->(:Company)" in prompt
            answer = AIMessage(self.cypher if shown_schema else prompt.rpartition("Information")[2])
        return ChatResult(generations=[ChatGeneration(message=answer)])


def chunk(text, origin="a.md", company="Acme", **properties):
    ada = Node(id="Ada", type="Person", properties=properties)
    link = Relationship(
        source=ada,
        target=Node(id=company, type="Company"),
        type="WORKS_AT",
        properties={"as": "CTO"},
    )
    document = text and Document(text, metadata={"source": origin} if origin else {})
    return GraphDocument(nodes=[ada], relationships=[link], source=document)


def employers(repo):
    return sorted((c.provenance.source, c.object) for c in repo.now().claims(predicate="WORKS_AT"))


def test_the_page_runs_as_written(environment):
    exec(python_of("adapters.md#langchain"), {"llm": Model()})


def test_chunks_of_one_document_are_one_source_and_each_claim_points_at_its_chunk(repo, remotely):
    chunks = [chunk("Première."), chunk("Other.", "b.md"), chunk("Second.", company="Globex")]
    report = QuothGraph(remotely(repo)).add_graph_documents(chunks)
    assert (report.created, report.sources) == (8, 2)
    text = source(repo.now(), "a.md").text
    claims = repo.now().claims(source="a.md", predicate="WORKS_AT")
    assert {c.object: text[slice(*c.span)] for c in claims} == {
        "Acme": "Première.",
        "Globex": "Second.",
    }
    assert QuothGraph(repo).add_graph_documents(chunks).unchanged == 8


def test_only_a_complete_store_retracts_and_only_from_the_documents_given(repo):
    for each in (chunk("One."), chunk("Two.", company="Globex"), chunk("Three.", "b.md")):
        QuothGraph(repo).add_graph_documents([each])
    assert employers(repo) == [("a.md", "Acme"), ("a.md", "Globex"), ("b.md", "Acme")]
    store = QuothGraph(repo, complete=True, provenance=Provenance(source="b.md"))
    store.add_graph_documents([chunk("Four.", company="Initech")])
    assert employers(repo) == [("a.md", "Initech"), ("b.md", "Acme")]


def test_properties_can_be_asked_for_and_the_inferred_schema_grows(repo):
    store = QuothGraph(repo)
    store.add_graph_documents([chunk("One.", born=1815)])
    assert store.get_structured_schema["rel_props"] == {
        "WORKS_AT": [{"property": "as", "type": "STRING"}]
    }
    with pytest.warns(UserWarning, match="only the first"):
        store.add_graph_documents(
            [chunk("Two.", "b.md", city="London"), chunk("3.", "b.md", city="Bath")]
        )
    assert [schema.follows for schema in repo.now().schemas()] == [
        None,
        "inferred/property-graph/1",
    ]
    assert "city" in store.get_schema
    assert store.query("MATCH (p)-[r]->() WHERE p.born < $year RETURN p, r", {"year": 1900}) == [
        {
            "p": {"name": "Ada", "born": 1815, "city": "London"},
            "r": {"start": "Ada", "type": "WORKS_AT", "end": "Acme", "properties": {"as": "CTO"}},
        }
    ]


def test_a_users_schema_and_receipt_are_kept_to(repo):
    repo.define(Schema(version="v1", predicates={"WORKS_AT": {"fields": {"as": {}}}}))
    given = Provenance(source="by-hand", run="r1", schema_version="v1", extractor="small")
    with pytest.warns(UserWarning, match="born"):
        QuothGraph(repo, provenance=given).add_graph_documents([chunk(None, born=1815)])
    (claim,) = repo.now().claims()
    assert {name: getattr(claim.provenance, name) for name, _ in given} == dict(given)


def test_texts_with_no_name_stay_apart_and_a_graph_with_no_text_is_refused(repo):
    store = QuothGraph(repo, complete=True)
    with pytest.raises(MissingReceipt):
        store.add_graph_documents([chunk(None)])
    assert repo.now().commit == 0
    store.add_graph_documents([chunk("One.", None)])
    store.add_graph_documents([chunk("Two.", None, company="Globex")])
    assert len(employers(repo)) == 2


def test_a_model_that_writes_a_change_is_refused(repo):
    store = QuothGraph(repo)
    store.add_graph_documents([chunk("One.")])
    model = Model(cypher="MATCH (n:Person) DETACH DELETE n")
    chain = GraphCypherQAChain.from_llm(
        model, graph=store, validate_cypher=True, allow_dangerous_requests=True
    )
    with pytest.raises(InvalidInput):
        chain.invoke("Remove everyone.")
    assert store.query(WHERE) == [{"company.name": "Acme"}]


def test_the_empty_graph_of_a_refusal_retracts_nothing_and_other_documents_are_written(repo):
    store = QuothGraph(repo, complete=True)
    store.add_graph_documents([chunk("Ada works at Acme."), chunk("Two.", "b.md")])

    def empty(text):
        document = Document(text, metadata={"source": "a.md"})
        return GraphDocument(nodes=[], relationships=[], source=document)

    with pytest.warns(UserWarning, match="a.md: .* refused or cut short"):
        report = store.add_graph_documents(
            [empty("Ada still works at Acme."), chunk("Three.", "b.md", company="Globex")]
        )
    assert [each.where for each in report.rejections] == ["a.md"]
    assert employers(repo) == [("a.md", "Acme"), ("b.md", "Globex")]
    store.add_graph_documents([empty("This page is blank.")])
    assert employers(repo) == [("b.md", "Globex")]


def test_code_written_for_neo4j_graph_finds_its_names(repo):
    store = QuothGraph(repo)
    store.add_graph_documents([chunk("One.")], baseEntityLabel=True, include_source=True)
    assert "(:Person)-[:WORKS_AT]->(:Company)" in store.schema
    assert store.structured_schema["relationships"] == [
        {"start": "Person", "type": "WORKS_AT", "end": "Company"}
    ]
