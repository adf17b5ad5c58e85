// The source that has a path or, failing that, had it. No row means that none ever moved there.
// $graph, $path, $as_of -> name
MATCH (move:SystemClaim {graph: $graph, predicate: 'moved'})
USING INDEX SEEK move:SystemClaim(graph, predicate, quoth_seq)
WHERE move.quoth_seq >= 0 AND move.commit <= $as_of AND move.path = $path
WITH collect(move.subject) AS movers WHERE size(movers) > 0
UNWIND movers + CASE WHEN EXISTS {
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + $path + '\n' AND source.commit <= $as_of
    AND source.text IS NOT NULL
} THEN [$path] ELSE [] END AS name
WITH name, @whereabouts(name) AS note, @gone(name) AS gone
RETURN name
ORDER BY coalesce(note.path, name) = $path DESC, gone, coalesce(note.quoth_seq, 0) DESC LIMIT 1
