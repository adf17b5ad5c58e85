// The place up to which the further words of all claims, and of their sources, are cached.
// $graph -> through
OPTIONAL MATCH (first:Commit {graph: $graph, number: 1})<-[:CACHES]-(watermark:QuothWordsMark)
USING INDEX SEEK first:Commit(graph, number)
RETURN coalesce(watermark.through, 0) AS through
