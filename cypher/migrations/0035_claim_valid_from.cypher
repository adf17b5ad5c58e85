// Finds the claims whose valid period begins between two moments. One with no date has no entry.
CREATE INDEX quoth_claim_valid_from IF NOT EXISTS
FOR (claim:Claim) ON (claim.graph, claim.valid_from, claim.commit)
