// The aliases, preferences and verdicts that a run and its descendants recorded, replaced or withdrew.
// $graph, $run, $as_of -> claim
MATCH (root:Run {quoth_key: $graph + '/' + $run})
USING INDEX SEEK root:Run(quoth_key)
MATCH (root)<-[link:CHILD_OF WHERE link.commit <= $as_of]-*(run)
WITH DISTINCT run
@receipts_of(run, receipt)
WITH receipt
WHERE (receipt.schema_version STARTS WITH 'quoth/belief/'
    OR receipt.schema_version STARTS WITH 'quoth/review/')
CALL (receipt) {
  MATCH (receipt)-[:ATTACHED_TO|RETRACTS]->(claim) RETURN claim
  UNION ALL
  MATCH (receipt)-[:ATTACHED_TO]->()<-[:SUPERSEDES]-(claim) RETURN claim
}
WITH claim WHERE claim.predicate IS NOT NULL
RETURN DISTINCT claim
