// One head node for each graph. Writers lock it.
CREATE CONSTRAINT quoth_graph IF NOT EXISTS FOR (head:QuothGraph) REQUIRE head.name IS UNIQUE
