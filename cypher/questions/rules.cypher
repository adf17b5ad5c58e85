// The rules that have an active claim from any version of a file. A rule is its claims' extractor.
// $graph, $source, $ids (whether to give those of the claims), $as_of -> rule, ids
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version STARTS WITH $graph + '/' + $source + '\n'
MATCH (source)<-[:FROM_SOURCE]-(receipt)
WHERE receipt.commit <= $as_of AND EXISTS {
  MATCH (receipt)-[:ATTACHED_TO]->(claim)
  WHERE claim.rule = receipt.extractor AND @active(claim)
}
WITH receipt.extractor AS rule, collect(receipt) AS receipts
RETURN rule, COLLECT {
  UNWIND CASE WHEN $ids THEN receipts END AS receipt
  MATCH (receipt)-[:ATTACHED_TO]->(claim) WHERE claim.rule = rule AND @active(claim)
  RETURN claim.id
} AS ids
