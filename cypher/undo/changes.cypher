// The claims that a run and its descendants attested, superseded or retracted, but for system claims.
// $graph, $run, $as_of -> claim
MATCH (root:Run {quoth_key: $graph + '/' + $run})
USING INDEX SEEK root:Run(quoth_key)
MATCH (root)<-[link:CHILD_OF WHERE link.commit <= $as_of]-*(run)
WITH DISTINCT run
@receipts_of(run, receipt)
CALL (receipt) {
  MATCH (receipt)-[:ATTACHED_TO|RETRACTS]->(claim) RETURN claim
  UNION ALL
  MATCH (receipt)-[:ATTACHED_TO]->()<-[:SUPERSEDES]-(claim) RETURN claim
}
WITH claim WHERE claim.kind <> 'system'
RETURN DISTINCT claim
