// Every version of a claim, oldest first, with the receipt of each.
// $id, $graph, $as_of, $limit -> claim, status, paths
// include browser/parts/claim
// include read/history
// include browser/parts/with_receipts
