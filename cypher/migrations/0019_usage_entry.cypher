// Finds the uses and outcomes of a claim or source, however often it has been retrieved.
CREATE INDEX quoth_usage_entry IF NOT EXISTS FOR (claim:SystemClaim) ON (claim.graph, claim.entry_id)
