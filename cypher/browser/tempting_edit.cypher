// The edit that the guide invites, where the guard is there to refuse it
// $id, $graph
MATCH (c:Claim {graph: $graph})
WHERE c.id STARTS WITH $id
SET c.confidence = 0.9
