// The few properties that a list shows, for each claim or source with one of these ids.
// $graph; $as_of; $of: ids -> type, id, commit, title, first_name, digest, confidence, status
UNWIND $of.ids AS wanted
CALL (wanted) {
  MATCH (node:Claim {graph: $graph, id: wanted})
  USING INDEX SEEK node:Claim(graph, id)
  WHERE node.kind <> 'system'
  RETURN node, 'claim' AS type, null AS digest,
    left(node.subject, 200) + ' ' + left(node.predicate, 200)
      + coalesce(' ' + left(toString(node.object), 200), '') AS title,
    @status(node) AS status
  UNION ALL
  MATCH (source:Source {quoth_key: $graph + '/' + wanted})
  USING INDEX SEEK source:Source(quoth_key)
  RETURN source AS node, 'source' AS type, source.digest AS digest, @path(source) AS title,
    'active' AS status
}
WITH node, type, digest, title, status WHERE node.commit <= $as_of
RETURN type, node.id AS id, node.commit AS commit, coalesce(title, '') AS title, digest,
  CASE WHEN type = 'source' AND title <> node.name THEN node.name END AS first_name,
  node.confidence AS confidence,
  CASE WHEN title IS NULL THEN 'erased' ELSE status END AS status
