// Finds a claim by its id, or by the start of it.
CREATE CONSTRAINT quoth_claim IF NOT EXISTS FOR (claim:Claim) REQUIRE (claim.graph, claim.id) IS UNIQUE
