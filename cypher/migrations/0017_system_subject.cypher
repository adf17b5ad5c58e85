// Finds system claims by subject, since they make no entities.
CREATE INDEX quoth_system_subject IF NOT EXISTS FOR (claim:SystemClaim) ON (claim.graph, claim.subject)
