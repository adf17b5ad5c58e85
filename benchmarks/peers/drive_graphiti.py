"""Graphiti with an embedder and a language model that answer at once."""

import json
import logging
import re
import time
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from uuid import uuid4

from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.llm_client.client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk
from worker import Driven, serve

VECTOR = [0.125] * 8
BATCH = 5_000
THEN = datetime(2024, 1, 1, tzinfo=UTC)
LIVE = (
    "MATCH (:Entity {uuid: $uuid})-[fact:RELATES_TO]->() WHERE fact.invalid_at IS NULL "
    "RETURN count(fact)"
)


class Embedder(EmbedderClient):
    async def create(self, input_data):
        return VECTOR

    async def create_batch(self, input_data_list):
        return [VECTOR for _ in input_data_list]


class Model(LLMClient):
    """Says that every fact it is shown is contradicted. Each fact has a group to itself."""

    async def _generate_response(self, *_, **__):
        raise NotImplementedError

    async def generate_response(self, messages, *_, **__):
        shown = re.findall(r"""['"]idx['"]: (\d+)""", messages[-1].content)
        return {"duplicate_facts": [], "contradicted_facts": sorted(set(map(int, shown)))}


class Ranker(CrossEncoderClient):
    async def rank(self, query, passages):
        return [(passage, 1.0) for passage in passages]


def node(name, group):
    return EntityNode(name=name, group_id=group, name_embedding=VECTOR)


def edge(subject, predicate, object, valid_at=THEN, note="", **attributes):
    return EntityEdge(
        source_node_uuid=subject.uuid,
        target_node_uuid=object.uuid,
        name=predicate,
        fact=f"{subject.name} {predicate} {object.name}{note}",
        fact_embedding=VECTOR,
        group_id=subject.group_id,
        created_at=THEN,
        valid_at=valid_at,
        attributes=attributes,
    )


class Driver(Driven):
    async def connect(self, uri, username, password):
        # It logs an error for each index that its own start-up has just made.
        logging.disable(logging.ERROR)
        self.graphiti = Graphiti(uri, username, password, Model(None), Embedder(), Ranker())
        await self.graphiti.build_indices_and_constraints()
        await self.graphiti.driver.execute_query("CALL db.awaitIndexes()")
        self.nodes = {}

    async def _write(self, nodes, edges):
        await add_nodes_and_edges_bulk(self.graphiti.driver, [], [], nodes, edges, Embedder())

    async def load(self, path, group, first, last):
        """Seconds for some lines of a file. Entities are resolved in memory, and sent once."""
        start, known = time.perf_counter(), self.nodes.setdefault(group, {})
        with Path(path).open() as file:
            lines = islice(file, first, last)
            while rows := [json.loads(line) for line in islice(lines, BATCH)]:
                names = {row[end] for row in rows for end in ("subject", "object")}
                new = {name: node(name, group) for name in names - known.keys()}
                known.update(new)
                edges = [
                    edge(known[row.pop("subject")], object=known[row.pop("object")], **row)
                    for row in rows
                ]
                await self._write(list(new.values()), edges)
        return time.perf_counter() - start

    async def fact(self):
        group = uuid4().hex
        subject, object = node("service", group), node("queue", group)
        await self._write([subject, object], [edge(subject, "uses", object)])
        return subject, object

    async def successor(self, fact, number):
        subject, object = fact
        new = edge(subject, "uses", object, THEN + timedelta(days=number), f" version {number}")
        await self.graphiti.add_triplet(subject, new, object)

    async def live(self, fact):
        return (await self.graphiti.driver.execute_query(LIVE, uuid=fact[0].uuid)).records[0][0]


serve(Driver())
