// One cached vector of a passage for each model; also finds all of a graph's.
CREATE CONSTRAINT quoth_vector IF NOT EXISTS FOR (cache:QuothVector) REQUIRE cache.key IS UNIQUE
