// Lists the system claims of one predicate, in the order of writing.
CREATE INDEX quoth_system_predicate IF NOT EXISTS
FOR (claim:SystemClaim) ON (claim.graph, claim.predicate, claim.quoth_seq)
