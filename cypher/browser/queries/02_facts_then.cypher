// Facts as of a commit or a time
// $graph, $commit -> claim, status, paths
CALL custom.quoth.claims($graph, $commit, 50)
