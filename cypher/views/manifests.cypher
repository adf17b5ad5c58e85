// The manifests of a graph's views. The database need not hold the ledger.
// $graph -> manifests
RETURN @view_manifests($graph) AS manifests
