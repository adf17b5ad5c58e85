// Clauses that find the claims that were active at $since, and were ended by a commit $first to $last.
// @ended_between(claim), $graph, $since, $first, $last
MATCH (commit:Commit {graph: $graph})
USING INDEX SEEK commit:Commit(graph, number)
WHERE commit.number >= $first AND commit.number <= $last
MATCH (commit)<-[:IN_COMMIT]-(receipt)
CALL (receipt) {
  MATCH (receipt)-[:RETRACTS]->(claim) RETURN claim
  UNION ALL
  MATCH (receipt)-[:ATTACHED_TO]->()<-[:SUPERSEDES]-(claim) RETURN claim
}
WITH claim WHERE claim.commit <= $since
