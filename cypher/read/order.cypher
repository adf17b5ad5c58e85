// The places of some claims in the order of writing, so that they can be read in pages.
// The marked line is replaced by another statement that returns `claim`.
// $graph, $id -> places
CALL () {
  MATCH (claim:Claim {graph: $graph, id: $id}) USING INDEX SEEK claim:Claim(graph, id) RETURN claim // selection
}
RETURN collect(claim.quoth_seq) AS places
