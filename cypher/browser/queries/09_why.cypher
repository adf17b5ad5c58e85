// Why a claim holds
// $id, $graph, $as_of -> claim, status, paths
CALL custom.quoth.why($id, $graph, $as_of)
