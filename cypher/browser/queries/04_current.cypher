// Current version of a claim
// $id, $graph, $as_of -> claim, status, paths
CALL custom.quoth.current($id, $graph, $as_of)
