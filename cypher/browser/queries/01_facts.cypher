// Active facts
// $graph, $as_of -> claim, status, paths
CALL custom.quoth.claims($graph, $as_of, 50)
