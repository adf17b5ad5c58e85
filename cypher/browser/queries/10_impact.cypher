// What rests on a claim
// $id, $graph, $as_of -> claim, status, paths
CALL custom.quoth.impact($id, $graph, $as_of)
