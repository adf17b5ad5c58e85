// The active claims whose valid period begins or ends after one moment, and no later than another.
// $graph, $after, $through, $kinds, $as_of -> claim
CALL () {
  MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_from, commit)
  WHERE claim.valid_from > datetime($after) AND claim.valid_from <= datetime($through)
    AND claim.commit <= $as_of
  RETURN claim
  UNION
  MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_to, commit)
  WHERE claim.valid_to > datetime($after) AND claim.valid_to <= datetime($through)
    AND claim.commit <= $as_of
  RETURN claim
}
WITH claim WHERE claim.kind IN $kinds AND @active(claim)
RETURN claim
