// Earlier loads of a source by one extractor: whether this digest was loaded for this time and, if
// it is the version last loaded, the commit that finished loading it when it arrived.
// $graph, $name, $extractor, $digest, $at, $schema, $complete, $as_of -> repeated, settled
MATCH (load:SystemClaim {graph: $graph, subject: $name})
USING INDEX load:SystemClaim(graph, subject)
WHERE load.predicate = 'loaded' AND load.commit <= $as_of
  AND coalesce(load.extractor, '') = coalesce($extractor, '')
WITH load, coalesce(load.digest = $digest AND load.complete = $complete
  AND coalesce(load.schema_version, '') = coalesce($schema, ''), false) AS same
WITH count(CASE WHEN load.digest = $digest AND load.at = $at THEN 1 END) > 0 AS repeated,
  coalesce(max(CASE WHEN NOT same THEN load.commit END), 0) AS other,
  collect(CASE WHEN same THEN load.commit END) AS commits
RETURN repeated, COLLECT {
  UNWIND [commit IN commits WHERE commit > other] AS commit RETURN commit ORDER BY commit LIMIT 1
}[0] AS settled
