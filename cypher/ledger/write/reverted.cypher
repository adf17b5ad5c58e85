// The active claims that a revert brought back, with the version of their source whose load had
// retracted them, unless that source has had a new version since.
// $graph, $as_of -> id, source, digest
MATCH (run:Run) USING INDEX SEEK run:Run(quoth_key)
WHERE run.quoth_key STARTS WITH $graph + '/revert-'
MATCH (run)<-[:IN_RUN]-(receipt)-[:ATTACHED_TO]->(claim)
WHERE receipt.commit <= $as_of
// In one pattern, Neo4j would start from the RESTORES links of all graphs where it has seen few.
WITH DISTINCT claim
MATCH (claim)-[:RESTORES]->(original)
WHERE @active(claim)
MATCH (original)<-[:RETRACTS {by_name: false}]-()-[:FROM_SOURCE]->(version)
WHERE version.digest IS NOT NULL AND NOT EXISTS {
  MATCH (later:Source) USING INDEX SEEK later:Source(quoth_version)
  WHERE later.quoth_version STARTS WITH $graph + '/' + version.name + '\n'
    AND later.commit > claim.commit AND later.commit <= $as_of
}
RETURN claim.id AS id, version.name AS source, version.digest AS digest
