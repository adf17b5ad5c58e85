// Finds a source by its id.
CREATE CONSTRAINT quoth_source IF NOT EXISTS FOR (source:Source) REQUIRE source.quoth_key IS UNIQUE
