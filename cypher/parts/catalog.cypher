// What a writer checks statements against: the graph's schemas, the blocks that erasures left, and
// the paths to which documents have moved.
// @catalog(), $graph
{
  schemas: COLLECT {
    MATCH (schema:Schema) USING INDEX SEEK schema:Schema(quoth_key)
    WHERE schema.quoth_key STARTS WITH $graph + '/'
    RETURN schema.definition
  },
  blocks: COLLECT {
    MATCH (block:SystemClaim {graph: $graph, predicate: 'blocked'})
    USING INDEX SEEK block:SystemClaim(graph, predicate, quoth_seq)
    WHERE block.quoth_seq >= 0 AND block.status = 'active'
    RETURN block.subject
  },
  paths: COLLECT {
    MATCH (move:SystemClaim {graph: $graph, predicate: 'moved'})
    USING INDEX SEEK move:SystemClaim(graph, predicate, quoth_seq)
    WHERE move.quoth_seq >= 0 AND move.path IS NOT NULL
    RETURN move.path
  }
}
