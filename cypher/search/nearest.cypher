// All of a graph's claims and sources, by their nearness to a vector. It compares every passage:
// what an approximate index gives would depend on the vectors of other graphs. See search/filter.
// $search: property, query (a vector), prefix -> node, score, start
MATCH (cache:QuothVector)
USING INDEX SEEK cache:QuothVector(key)
WHERE cache.key STARTS WITH $search.prefix
MATCH (cache)-[:CACHES]->(node)
WITH node, vector.similarity.cosine(cache[$search.property], $search.query) AS score,
  cache.start AS start
ORDER BY score DESC, start
WITH node, max(score) AS score, collect(start)[0] AS start
RETURN node, score, start ORDER BY score DESC, node.commit DESC, node.quoth_seq, node.name
