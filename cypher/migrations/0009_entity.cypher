// One entity of a name in a graph. Other people's Entity nodes have no quoth_key.
CREATE CONSTRAINT quoth_entity IF NOT EXISTS FOR (entity:Entity) REQUIRE entity.quoth_key IS UNIQUE
