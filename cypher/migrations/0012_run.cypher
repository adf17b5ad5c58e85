// One run of an id in a graph.
CREATE CONSTRAINT quoth_run IF NOT EXISTS FOR (run:Run) REQUIRE run.quoth_key IS UNIQUE
