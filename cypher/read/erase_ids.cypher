// The ids of those claims of a selection that are not erased yet, in the order of writing.
// The marked line is replaced by another statement that returns `claim`.
// $graph, $id -> ids
CALL () {
  MATCH (claim:Claim {graph: $graph, id: $id}) USING INDEX SEEK claim:Claim(graph, id) RETURN claim // selection
}
WITH claim WHERE claim.quoth_salt IS NOT NULL
WITH claim ORDER BY claim.quoth_seq
RETURN collect(claim.id) AS ids
