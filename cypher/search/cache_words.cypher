// Cache the further words of claims and sources, and move the watermark. The graph's head is locked
// first, so that an erasure or a drop comes wholly before, and is respected, or wholly after, and
// removes them. The watermark is linked to the first commit, so that dropping the graph removes it.
// $graph; $anchor: commit, id; $cache: through (a place), rows (each an id and its words)
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head WHERE head.closed IS NULL AND @commit_id($anchor.commit) = $anchor.id
MATCH (first:Commit {graph: $graph, number: 1}) USING INDEX SEEK first:Commit(graph, number)
MERGE (first)<-[:CACHES]-(watermark:QuothCache:QuothWordsMark)
SET watermark.graph = $graph,
  watermark.through = CASE WHEN watermark.through > $cache.through THEN watermark.through ELSE $cache.through END
WITH watermark
UNWIND $cache.rows AS row
CALL (row) {
  @search/parts/by_id(row)
}
WITH row, node WHERE node.quoth_salt IS NOT NULL
  AND none(labels IN [(node)<-[:CACHES]-(cache) | labels(cache)] WHERE 'QuothWords' IN labels)
CREATE (:QuothCache:QuothWords {graph: $graph, words: row.words})-[:CACHES]->(node)
