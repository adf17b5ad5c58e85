// One schema of a version in a graph.
CREATE CONSTRAINT quoth_schema IF NOT EXISTS FOR (schema:Schema) REQUIRE schema.quoth_key IS UNIQUE
