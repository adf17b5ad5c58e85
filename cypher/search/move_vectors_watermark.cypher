// Note that everything up to a commit has its vectors under one model. The watermark is linked to the
// graph's first commit, so that dropping the graph removes it.
// $graph, $key, $through
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head WHERE head.closed IS NULL AND head.head >= $through
MATCH (first:Commit {graph: $graph, number: 1})
USING INDEX SEEK first:Commit(graph, number)
MERGE (watermark:QuothVector {key: $key})
SET watermark:QuothCache, watermark.graph = $graph,
  watermark.through = CASE WHEN watermark.through > $through THEN watermark.through ELSE $through END
MERGE (watermark)-[:CACHES]->(first)
