// A commit number is used once in a graph.
CREATE CONSTRAINT quoth_commit IF NOT EXISTS
FOR (commit:Commit) REQUIRE (commit.graph, commit.number) IS UNIQUE
