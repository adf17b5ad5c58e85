// One bounded batch of a graph's nodes. Claims come first, so that no node that is deleted later
// still has a great many links. This must not also write: Neo4j would then read every node of the
// graph before it applied the limit.
// $graph, $limit -> nodes
CALL () {
  MATCH (node:Claim {graph: $graph}) USING INDEX SEEK node:Claim(graph, quoth_seq)
  WHERE node.quoth_seq >= 0 RETURN node
  UNION ALL
  MATCH (commit:Commit {graph: $graph}) USING INDEX SEEK commit:Commit(graph, clock, number)
  WHERE commit.clock IS NOT NULL AND commit.number IS NOT NULL
  UNWIND [(receipt:Provenance)-[:IN_COMMIT]->(commit) | receipt] + [commit] AS node RETURN node
  UNION ALL
  MATCH (node:Entity) USING INDEX SEEK node:Entity(quoth_key)
  WHERE node.quoth_key STARTS WITH $graph + '/' RETURN node
  UNION ALL
  MATCH (node:Source) USING INDEX SEEK node:Source(quoth_key)
  WHERE node.quoth_key STARTS WITH $graph + '/' RETURN node
  UNION ALL
  MATCH (node:Run) USING INDEX SEEK node:Run(quoth_key)
  WHERE node.quoth_key STARTS WITH $graph + '/' RETURN node
  UNION ALL
  MATCH (node:Schema) USING INDEX SEEK node:Schema(quoth_key)
  WHERE node.quoth_key STARTS WITH $graph + '/' RETURN node
  UNION ALL
  MATCH (node:QuothDraft) USING INDEX SEEK node:QuothDraft(key)
  WHERE node.key STARTS WITH $graph + '/' RETURN node
  UNION ALL
  // A view in another database stays listed, so that it can still be found and dropped.
  MATCH (node:QuothNamedView) USING INDEX SEEK node:QuothNamedView(key)
  WHERE node.key STARTS WITH $graph + '/' AND coalesce(node.uri, node.database) IS NULL
  RETURN node
}
WITH node LIMIT $limit
RETURN collect(elementId(node)) AS nodes
