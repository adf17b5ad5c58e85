// The last note of where the source with this name lies, or null. It has a `path` if it has moved.
// @whereabouts(name), $graph, $as_of
COLLECT {
  MATCH (placing:SystemClaim {graph: $graph, subject: name})
  USING INDEX SEEK placing:SystemClaim(graph, subject)
  WHERE placing.predicate IN ['placed', 'moved'] AND placing.commit <= $as_of
  RETURN placing ORDER BY placing.quoth_seq DESC LIMIT 1
}[0]
