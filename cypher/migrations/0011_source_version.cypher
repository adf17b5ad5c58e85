// One source of a name and digest in a graph; also finds all the versions of a name.
CREATE CONSTRAINT quoth_source_version IF NOT EXISTS
FOR (source:Source) REQUIRE source.quoth_version IS UNIQUE
