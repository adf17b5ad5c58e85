"""The writer and a named view, under neo4j-graphrag's own pipeline, retriever and model client."""

import asyncio
import json
import re
from datetime import date

import pytest
from neo4j_graphrag.components.entity_relation_extractor import LLMEntityRelationExtractor
from neo4j_graphrag.components.lexical_graph import LexicalGraphBuilder
from neo4j_graphrag.components.types import (
    DocumentInfo,
    DocumentType,
    Neo4jGraph,
    Neo4jNode,
    Neo4jRelationship,
    TextChunk,
    TextChunks,
)
from neo4j_graphrag.embeddings import Embedder
from neo4j_graphrag.llm import OpenAILLM

from manual import python_of
from model_server import serving
from quoth import Provenance
from quoth.adapters.neo4j_graphrag import QuothWriter
from quoth.ledger import writer_of
from quoth.query import source
from quoth.store import apoc


class Lengths(Embedder):
    def embed_query(self, text):
        return [float(len(text))]


def answer(prompt):
    if "Where does Ada work?" in prompt:
        assert "(:Person)-[:WORKS_AT]->(:Company)" in prompt
        return "MATCH (:Person {name: 'Ada'})-[:WORKS_AT]->(company) RETURN company.name"
    person, company = re.search(r"(Ada) works at (\w+)", prompt).groups()
    return {
        "nodes": [
            {"id": "0", "label": "Person", "properties": {"name": person}},
            {"id": "1", "label": "Company", "properties": {"name": company}},
        ],
        "relationships": [{"start_node_id": "0", "end_node_id": "1", "type": "WORKS_AT"}],
    }


def test_the_page_runs_as_written(environment, repo, driver):
    if not apoc.is_managed(writer_of(repo).database):
        pytest.skip("needs a server that is set up as quoth's own")
    with serving() as model:
        model.answer = answer
        llm = OpenAILLM("stand-in", base_url=model.url, api_key="none")
        exec(
            python_of("adapters.md#neo4j-graphrag"),
            {"llm": llm, "embedder": Lengths(), "driver": driver},
        )


def extracted(path, *chunks):
    """The graph of a document. Each chunk is its text, and the properties of its two nodes."""
    builder = LexicalGraphBuilder()
    texts = [TextChunk(text=text, index=index) for index, (text, *_) in enumerate(chunks)]
    about = DocumentInfo(path=path, document_type=DocumentType.INLINE_TEXT)
    graph = asyncio.run(builder.run(TextChunks(chunks=texts), about)).graph
    for text, (_, *ends) in zip(texts, chunks, strict=True):
        nodes = [
            Neo4jNode(id=f"{text.uid}:{n}", label="Thing", properties=p) for n, p in enumerate(ends)
        ]
        graph.nodes[:0] = nodes
        graph.relationships += [builder.create_node_to_chunk_rel(node, text.uid) for node in nodes]
        link = Neo4jRelationship(start_node_id=nodes[0].id, end_node_id=nodes[1].id, type="KNOWS")
        graph.relationships.append(link)
    graph.nodes.reverse()
    return graph


def written(repo, graph, **how):
    return asyncio.run(QuothWriter(repo, **how).run(graph)).metadata


def test_a_documents_chunks_become_its_source_and_another_run_changes_nothing(repo, remotely):
    chunks = [
        ("First.", {"name": "Ada", "born": date(1815, 12, 10)}, {"title": "Notes"}),
        ("Second.", {"name": "Ada"}, {"name": "Charles"}),
    ]
    assert written(remotely(repo), extracted("a.md", *chunks))["created"] == 7
    text = source(repo.now(), "a.md").text
    found = {
        (c.predicate, c.object): text[slice(*c.span)] for c in repo.now().claims(subject="Ada")
    }
    assert text == "First.\n\nSecond."
    assert found == {
        ("is-a", "Thing"): "First.",
        ("born", "1815-12-10"): "First.",
        ("KNOWS", "Notes"): "First.",
        ("KNOWS", "Charles"): "Second.",
    }
    assert written(repo, extracted("a.md", *chunks), complete=True)["unchanged"] == 7


@pytest.mark.parametrize("label", ["Document", "Chunk"])
def test_an_entity_may_have_a_label_that_the_library_uses_itself(repo, label):
    found = {
        "nodes": [
            {"id": "0", "label": "Person", "properties": {"name": "Ada"}},
            {"id": "1", "label": label, "properties": {"name": "Note G"}},
        ],
        "relationships": [{"start_node_id": "0", "end_node_id": "1", "type": "WROTE"}],
    }
    chunks = TextChunks(chunks=[TextChunk(text="Ada wrote Note G.", index=0)])
    with serving() as model:
        model.answer = lambda _: found
        llm = OpenAILLM("stand-in", base_url=model.url, api_key="none")
        graph = asyncio.run(LLMEntityRelationExtractor(llm).run(chunks, DocumentInfo(path="a.md")))
    written(repo, graph)
    assert {(c.subject, c.predicate, c.object) for c in repo.now().claims(source="a.md")} == {
        ("Ada", "is-a", "Person"),
        ("Note G", "is-a", label),
        ("Ada", "WROTE", "Note G"),
    }


def test_texts_that_were_given_no_path_do_not_replace_each_other(repo):
    for friend in ("Charles", "Mary"):
        graph = extracted("document.txt", (friend, {"name": "Ada"}, {"name": friend}))
        written(repo, graph, complete=True)
    assert [claim.object for claim in repo.now().claims(predicate="KNOWS")] == ["Charles", "Mary"]


def test_an_extracted_node_needs_a_name_and_one_made_by_hand_has_its_id(repo):
    with pytest.warns(UserWarning, match="has no name"):
        report = written(repo, extracted("a.md", ("Text.", {"name": "Ada"}, {"age": 3})))
    assert (report["created"], report["rejected"]) == (1, 2)
    graph = Neo4jGraph(nodes=[Neo4jNode(id="ENG-1", label="Team")])
    written(repo, graph, provenance=Provenance(source="org-chart"))
    assert [claim.subject for claim in repo.now().claims(source="org-chart")] == ["ENG-1"]


def test_an_answer_that_the_library_mended_after_a_cut_retracts_nothing(repo):
    names = ["Ada", "Charles", "Mary", "Michael"]
    whole = json.dumps(
        {
            "nodes": [{"id": n, "label": "Person", "properties": {"name": n}} for n in names],
            "relationships": [
                {"start_node_id": "Ada", "end_node_id": n, "type": "KNOWS"} for n in names[1:]
            ],
        }
    )

    def read(answer, text="Ada knows Charles, Mary and Michael.", **how):
        model.answer = lambda _: answer
        chunks = TextChunks(chunks=[TextChunk(text=text, index=0)])
        graph = asyncio.run(LLMEntityRelationExtractor(llm).run(chunks, DocumentInfo(path="a.md")))
        return written(repo, graph, complete=True, **how)

    with serving() as model:
        llm = OpenAILLM("stand-in", base_url=model.url, api_key="none")
        read(whole)
        cuts = [found.end() for found in re.finditer(r"\}, ", whole)]
        for cut in [*cuts, len(whole) // 2]:
            with pytest.warns(UserWarning, match="refused or cut short"):
                assert read(whole[:cut])["retracted"] == 0
        assert len(list(repo.now().claims())) == 7
        assert read(whole[: cuts[-1]], max_retract=1)["retracted"] == 1
        assert read(whole[: cuts[-2]], "Ada knows Charles, but not Mary.")["retracted"] == 1
