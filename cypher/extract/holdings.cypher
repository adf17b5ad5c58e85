// What extractions hold of these documents: each extractor that has read one since it was last
// noted as gone, with the number of its active claims.
// $graph, $names, $as_of -> name, extractor, claims
UNWIND $names AS name
CALL (name) {
  MATCH (note:SystemClaim {graph: $graph, subject: name})
  USING INDEX SEEK note:SystemClaim(graph, subject)
  WHERE note.predicate IN ['extracted', 'gone'] AND note.commit <= $as_of
  RETURN note.extractor AS extractor, [note.commit, note.quoth_seq] AS at,
    note.predicate = 'gone' AS gone
  UNION ALL
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + name + '\n'
  MATCH (source)<-[:FROM_SOURCE]-(receipt)
  WHERE receipt.run STARTS WITH 'extract-' AND receipt.commit <= $as_of
  RETURN receipt.extractor AS extractor, [receipt.commit, -1] AS at, false AS gone
}
WITH name, extractor, max(at + [gone]) AS last
WHERE extractor IS NOT NULL AND NOT last[2]
RETURN name, extractor, COUNT {
  WITH [name, extractor] AS scope
  @scope_receipts(receipt, scope)
  MATCH (receipt)-[:ATTACHED_TO]->(claim)
  WHERE claim.kind <> 'system' AND @active(claim)
  RETURN claim
} AS claims
