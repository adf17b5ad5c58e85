// The subjects of the active facts that one extractor took from a source, a list for each receipt.
// It prepares a write, so it goes by each claim's stored status.
// $graph, $source, $extractor, $as_of -> subjects
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version STARTS WITH $graph + '/' + $source + '\n'
MATCH (source)<-[:FROM_SOURCE]-(receipt)
WHERE receipt.commit <= $as_of AND coalesce(receipt.extractor, '') = coalesce($extractor, '')
CALL (receipt) {
  MATCH (receipt)-[:ATTACHED_TO]->(claim)
  WHERE claim.status = 'active' AND claim.kind = 'fact'
  RETURN collect(DISTINCT claim.subject) AS subjects
}
RETURN subjects
