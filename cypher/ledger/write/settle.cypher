// Wait for any commit in flight, and make sure that every later one is stamped after this moment.
// $graph
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head WHERE head.closed IS NULL
MATCH (first:Commit {graph: $graph, number: 1}) USING INDEX SEEK first:Commit(graph, number)
MERGE (first)<-[:CACHES]-(settled:QuothCache:QuothSettled)
SET settled.graph = $graph, settled.until = datetime.realtime('Z')
