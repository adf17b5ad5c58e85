// The best matches by further words: those in the cache, if there is a query for it, and those that
// the caller found among the rest. Lucene is given no limit, because its choice among equal scores
// depends on what other graphs have written. See search/filter.
// $graph; $search: query, uncached (each an id and its score), window -> node, score, start
CALL () {
  WITH $search.query AS query WHERE query IS NOT NULL
  CALL db.index.fulltext.awaitEventuallyConsistentIndexRefresh()
  CALL db.index.fulltext.queryNodes('quoth_search_further', query)
  YIELD node AS cache, score
  MATCH (cache)-[:CACHES]->(node)
  RETURN node, score
  UNION ALL
  UNWIND $search.uncached[..$search.window] AS row
  CALL (row) {
    @search/parts/by_id(row)
  }
  RETURN node, row.score AS score
}
RETURN node, score, null AS start
ORDER BY score DESC, node.commit DESC, node.quoth_seq, node.name LIMIT $search.window
