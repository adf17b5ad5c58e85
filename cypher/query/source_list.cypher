// The next page of sources by name, each with its newest versions and how many it has.
// $page.system is the lookup key of the source that system claims cite.
// $graph, $as_of; $page: first, last (lookup keys), system, limit, versions -> name, total, versions
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version >= $page.first AND source.quoth_version < $page.last
  AND source.commit <= $as_of
  AND source.quoth_version <> $page.system
WITH source ORDER BY source.quoth_version
WITH DISTINCT source.name AS name LIMIT $page.limit
CALL (name) {
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + name + '\n' AND source.commit <= $as_of
  MATCH (commit:Commit {graph: $graph, number: source.commit})
  USING INDEX SEEK commit:Commit(graph, number)
  WITH source, commit ORDER BY source.commit DESC, source.id
  RETURN count(source) AS total, collect(source {
    .id, .digest, .uri, .commit, name: @path(source), recorded_at: toString(commit.recorded_at),
    produced_by: [(source)-[:PRODUCED_BY]->(effect) | effect.id][0]
  })[..$page.versions] AS versions
}
RETURN name, total, versions
