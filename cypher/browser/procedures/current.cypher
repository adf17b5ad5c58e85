// The last version of a claim, which may have been retracted.
// $id, $graph, $as_of, $limit -> claim, status, paths
// include browser/parts/claim
// include read/current
// include browser/parts/with_receipts
