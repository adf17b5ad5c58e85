// The paths to which a source has moved, oldest first.
// $graph, $name, $as_of -> path
MATCH (note:SystemClaim {graph: $graph, subject: $name})
USING INDEX SEEK note:SystemClaim(graph, subject)
WHERE note.predicate = 'moved' AND note.commit <= $as_of
RETURN note.path AS path ORDER BY note.quoth_seq
