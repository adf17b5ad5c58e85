// What a run changed
// $run, $graph, $as_of -> claim, status, paths
CALL custom.quoth.changes($run, $graph, $as_of)
