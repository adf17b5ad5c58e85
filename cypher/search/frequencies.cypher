// For each Lucene query, how many of its first `limit` matches are this graph's, of any status.
// The others that were `seen` are of graphs with a like name, or of later commits.
// $graph; $as_of; $count: queries, limit -> query, own, seen
CALL db.index.fulltext.awaitEventuallyConsistentIndexRefresh()
UNWIND $count.queries AS query
CALL (query) {
  CALL db.index.fulltext.queryNodes('quoth_search_text', query, {limit: $count.limit})
  YIELD node, score
  // If the analyzer drops every word, Lucene matches the whole graph, with no score.
  WITH node WHERE score > 0
  RETURN count(*) AS seen,
    count(CASE WHEN node.graph = $graph AND node.commit <= $as_of THEN 1 END) AS own
}
RETURN query, own, seen
