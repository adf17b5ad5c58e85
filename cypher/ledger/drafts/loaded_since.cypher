// Which of some sources an extractor has loaded, or begun to, after a commit. A load's notes name its
// file, which may list what other sources say, so the commits that hold a note count too.
// $graph, $readings as [source name, extractor, commit], $as_of -> source, extractor
UNWIND $readings AS reading
WITH reading WHERE reading[2] < $as_of AND (EXISTS {
  MATCH (note:SystemClaim {graph: $graph, subject: reading[0]})
  USING INDEX SEEK note:SystemClaim(graph, subject)
  WHERE note.predicate IN ['loading', 'loaded', 'extracted', 'gone']
    AND note.commit > reading[2] AND note.commit <= $as_of
    AND coalesce(note.extractor, '') = coalesce(reading[1], '')
} OR EXISTS {
  @scope_receipts(receipt, reading)
  WITH receipt WHERE receipt.commit > reading[2]
  MATCH (receipt)-[:IN_COMMIT]->()<-[:IN_COMMIT]-(beside)
  WHERE beside.schema_version STARTS WITH 'quoth/load/'
  MATCH (beside)-[:ATTACHED_TO]->(note)
  WHERE note.predicate IN ['loading', 'loaded']
})
RETURN reading[0] AS source, reading[1] AS extractor
