// Finds a slot's active and newest claims, however long its history.
CREATE INDEX quoth_claim_slot IF NOT EXISTS
FOR (claim:Claim) ON (claim.quoth_slot, claim.status, claim.quoth_seq)
