// The source versions with these ids. Their text comes only if asked for.
// $graph, $ids, $text, $as_of -> id, name, digest, uri, text, commit, produced_by
UNWIND $ids AS id
MATCH (source:Source {quoth_key: $graph + '/' + id})
USING INDEX SEEK source:Source(quoth_key)
WHERE source.commit <= $as_of
RETURN id, @path(source) AS name, source.digest AS digest, source.uri AS uri,
  CASE WHEN $text THEN source.text END AS text, source.commit AS commit,
  [(source)-[:PRODUCED_BY]->(effect) | effect.id][0] AS produced_by
