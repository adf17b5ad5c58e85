// Lists claims in the order of writing, a page at a time.
CREATE INDEX quoth_claim_order IF NOT EXISTS FOR (claim:Claim) ON (claim.graph, claim.quoth_seq)
