// A claim has at most one successor.
CREATE CONSTRAINT quoth_one_successor IF NOT EXISTS
FOR ()-[link:SUPERSEDES]-() REQUIRE (link.graph, link.ends) IS UNIQUE
