// The different [kind, subject, predicate] of the next claims between two places in the order of
// writing, and of those that some commits ended. Erased ones are left out.
// $graph, $after, $before, $limit, $since, $first, $last
// -> topics, claims (how many lay between the places), last (the place of the newest)
CALL () {
  MATCH (claim:Claim {graph: $graph})
  USING INDEX SEEK claim:Claim(graph, quoth_seq)
  WHERE claim.quoth_seq > $after AND claim.quoth_seq < $before
  WITH claim ORDER BY claim.graph, claim.quoth_seq LIMIT $limit
  RETURN collect(claim) AS started, max(claim.quoth_seq) AS last
}
CALL () {
  @ended_between(claim)
  RETURN collect(claim) AS ended
}
RETURN size(started) AS claims, last, COLLECT {
  UNWIND started + ended AS claim
  WITH claim WHERE claim.subject IS NOT NULL
  RETURN DISTINCT [claim.kind, claim.subject, claim.predicate]
} AS topics
