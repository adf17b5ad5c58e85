// A run and the runs under it
// $run, $graph, $as_of -> run, paths
CALL custom.quoth.trace($run, $graph, $as_of)
