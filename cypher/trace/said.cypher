// The places of the users' claims that these runs attested and ended, and their confirmations' ids.
// $graph, $runs, $as_of -> attested, ended, confirmations
UNWIND $runs AS wanted
MATCH (run:Run {quoth_key: $graph + '/' + wanted})
USING INDEX SEEK run:Run(quoth_key)
@receipts_of(run, receipt)
CALL (receipt) {
  MATCH (receipt)-[link:ATTACHED_TO|RETRACTS]->(claim)
  RETURN claim, type(link) = 'RETRACTS' AS ends
  UNION ALL
  MATCH (receipt)-[:ATTACHED_TO]->()<-[:SUPERSEDES]-(claim)
  RETURN claim, true AS ends
}
RETURN collect(CASE WHEN claim.kind <> 'system' AND NOT ends THEN claim.quoth_seq END) AS attested,
  collect(CASE WHEN claim.kind <> 'system' AND ends THEN claim.quoth_seq END) AS ended,
  collect(CASE WHEN claim.kind = 'system' AND claim.predicate = 'confirmed' THEN claim.id END)
    AS confirmations
