"""neo4j-agent-memory with no embeddings. Only its preferences can be superseded."""

from uuid import uuid4

from neo4j_agent_memory.config.settings import Neo4jConfig
from neo4j_agent_memory.graph.client import Neo4jClient
from neo4j_agent_memory.graph.schema import SchemaManager
from neo4j_agent_memory.memory.long_term import LongTermMemory
from worker import Driven, serve

LIVE = "MATCH (p:Preference {category: $category}) WHERE p.valid_until IS NULL RETURN count(p) AS n"


class AgentMemory(Driven):
    async def connect(self, uri, username, password):
        self.client = Neo4jClient(Neo4jConfig(uri=uri, username=username, password=password))
        await self.client.connect()
        await SchemaManager(self.client).setup_all()
        self.memory = LongTermMemory(self.client)

    async def fact(self):
        return await self.memory.add_preference(uuid4().hex, "a queue", generate_embedding=False)

    async def successor(self, old, number):
        text = f"queue {number}"
        new = await self.memory.add_preference(old.category, text, generate_embedding=False)
        await self.memory.supersede_preference(old.id, new.id)

    async def live(self, old):
        return (await self.client.execute_read(LIVE, {"category": old.category}))[0]["n"]


serve(AgentMemory())
