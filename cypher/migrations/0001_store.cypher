// One node says which migrations the database has had.
CREATE CONSTRAINT quoth_store IF NOT EXISTS FOR (store:QuothStore) REQUIRE store.name IS UNIQUE
