// The active system claims with this subject and predicate, in the order of writing.
// $graph, $subject, $predicate, $as_of -> claim
MATCH (claim:SystemClaim {graph: $graph, subject: $subject})
USING INDEX SEEK claim:SystemClaim(graph, subject)
WHERE claim.commit <= $as_of AND claim.predicate = $predicate AND @active(claim)
RETURN claim ORDER BY claim.quoth_seq
