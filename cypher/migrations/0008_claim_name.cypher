// Finds a claim by the id that its file gave it.
CREATE INDEX quoth_claim_name IF NOT EXISTS FOR (claim:Claim) ON (claim.graph, claim.name)
