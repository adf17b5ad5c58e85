// Finds the claims whose valid period ends between two moments. One with no date has no entry.
CREATE INDEX quoth_claim_valid_to IF NOT EXISTS
FOR (claim:Claim) ON (claim.graph, claim.valid_to, claim.commit)
