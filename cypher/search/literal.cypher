// Claims and sources whose text fits a pattern, for what the full-text index leaves out, such as
// "AND" or a quotation mark. It reads through the graph, newest first. See search/filter.
// $graph; $search: query (a regular expression), window -> node, score, start
CALL () {
  MATCH (node:Claim {graph: $graph})
  USING INDEX SEEK node:Claim(graph, quoth_seq)
  WHERE node.quoth_seq >= 0 AND node.kind <> 'system' AND any(
    text IN [node.subject, node.predicate, node.object, node.quote, node.name, node.text,
      node.title, node.summary, node.description]
    WHERE toStringOrNull(text) =~ $search.query)
  RETURN node ORDER BY node.graph DESC, node.quoth_seq DESC LIMIT $search.window
  UNION ALL
  MATCH (node:Source)
  USING INDEX SEEK node:Source(quoth_version)
  WHERE node.quoth_version STARTS WITH $graph + '/' AND node.text =~ $search.query
  RETURN node ORDER BY node.quoth_version LIMIT $search.window
}
RETURN node, 1.0 AS score, null AS start
