// The commit of the graph's last erasure, or 0.
// $graph, $as_of -> commit
OPTIONAL MATCH (note:SystemClaim {graph: $graph, predicate: 'erased'})
USING INDEX SEEK note:SystemClaim(graph, predicate, quoth_seq)
WHERE note.quoth_seq >= 0 AND note.commit <= $as_of
RETURN coalesce(max(note.commit), 0) AS commit
