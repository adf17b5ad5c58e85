// One version of a source, with its text: the one with this key, or else the newest whose lookup
// key starts so. One of $key and $version is null.
// $graph, $key, $version, $as_of -> source
CALL () {
  MATCH (source:Source {quoth_key: $key}) USING INDEX SEEK source:Source(quoth_key) RETURN source
  UNION ALL
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $version
  RETURN source
}
WITH source WHERE source.commit <= $as_of
MATCH (commit:Commit {graph: $graph, number: source.commit})
USING INDEX SEEK commit:Commit(graph, number)
WITH source, commit
ORDER BY source.commit DESC,
  [i IN range(0, size(commit.sources) - 1) WHERE commit.sources[i] = source.id][0] DESC
LIMIT 1
RETURN source {
  .id, .digest, .uri, .commit, .text, name: coalesce(@path(source), ''), erased: source.name IS NULL,
  recorded_at: toString(commit.recorded_at),
  produced_by: [(source)-[:PRODUCED_BY]->(effect) | effect.id][0]
} AS source
