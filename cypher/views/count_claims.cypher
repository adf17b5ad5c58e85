// How many claims were written up to a place in the order of writing, counting no further than a limit.
// $graph, $last, $limit -> claims
MATCH (claim:Claim {graph: $graph})
USING INDEX SEEK claim:Claim(graph, quoth_seq)
WHERE claim.quoth_seq >= 0 AND claim.quoth_seq <= $last
WITH claim LIMIT $limit
RETURN count(*) AS claims
