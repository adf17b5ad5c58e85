// A claim and all that it rests on, back to the sources.
// $id, $graph, $as_of, $limit -> claim, status, paths
// include browser/parts/claim
// include read/why
// include browser/parts/with_inputs
