// History of a claim
// $id, $graph, $as_of -> claim, status, paths
CALL custom.quoth.history($id, $graph, $as_of)
