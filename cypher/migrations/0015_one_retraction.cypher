// A claim is retracted at most once.
CREATE CONSTRAINT quoth_one_retraction IF NOT EXISTS
FOR ()-[link:RETRACTS]-() REQUIRE (link.graph, link.ends) IS UNIQUE
