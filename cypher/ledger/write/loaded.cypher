// Earlier loads of a source by one extractor. `repeated` says that this digest was loaded for this
// time already. If no other version has been begun since this one was loaded, `finished` is the
// commit that first finished loading it, and `commits` are those of all its loads.
// $graph, $name, $extractor, $digest, $at, $schema, $complete, $as_of -> repeated, finished, commits
MATCH (note:SystemClaim {graph: $graph, subject: $name})
USING INDEX SEEK note:SystemClaim(graph, subject)
WHERE note.predicate IN ['loading', 'loaded'] AND note.commit <= $as_of
  AND coalesce(note.extractor, '') = coalesce($extractor, '')
WITH note, coalesce(note.digest = $digest AND note.complete = $complete
  AND coalesce(note.schema_version, '') = coalesce($schema, ''), false) AS same
WITH count(CASE WHEN note.digest = $digest AND note.at = $at THEN 1 END) > 0 AS repeated,
  coalesce(max(CASE WHEN NOT same THEN note.quoth_seq END), 0) AS other,
  collect(CASE WHEN same AND note.predicate = 'loaded' THEN note END) AS ends,
  collect(CASE WHEN same THEN note.commit END) AS commits
// A new version may also arrive with no note, as it does through `record`.
CALL () {
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + $name + '\n'
    AND source.commit <= $as_of AND source.digest <> $digest
    AND EXISTS {
      (source)<-[:FROM_SOURCE]-(receipt)
      WHERE receipt.commit <= $as_of AND coalesce(receipt.extractor, '') = coalesce($extractor, '')
    }
  RETURN coalesce(max(source.commit), 0) AS arrived
}
RETURN repeated, commits,
  COLLECT {
    UNWIND ends AS ending
    WITH ending WHERE ending.quoth_seq > other AND ending.commit >= arrived
    RETURN ending.commit AS commit ORDER BY commit
  }[0] AS finished
