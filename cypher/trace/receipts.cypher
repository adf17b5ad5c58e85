// The receipts by which these runs changed users' claims, with how many claims each touched.
// $graph, $runs, $as_of -> commit, id, size
UNWIND $runs AS wanted
MATCH (run:Run {quoth_key: $graph + '/' + wanted})
USING INDEX SEEK run:Run(quoth_key)
@receipts_of(run, receipt)
WITH receipt
WHERE EXISTS { (receipt)-[:ATTACHED_TO|RETRACTS]->(claim WHERE claim.kind <> 'system') }
RETURN receipt.commit AS commit, receipt.id AS id,
  COUNT { (receipt)-[:ATTACHED_TO|RETRACTS]->() } AS size
