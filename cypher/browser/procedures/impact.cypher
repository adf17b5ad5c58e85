// A claim and all that rests on it.
// $id, $graph, $as_of, $limit -> claim, status, paths
// include browser/parts/claim
// include read/impact
// include browser/parts/with_inputs
