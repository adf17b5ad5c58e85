// The notes of where a source lay, and of its failed readings. They are about no version of it.
// $graph, $name -> claim
MATCH (claim:SystemClaim {graph: $graph, subject: $name})
USING INDEX SEEK claim:SystemClaim(graph, subject)
WHERE claim.predicate IN ['placed', 'moved', 'failed']
RETURN claim
