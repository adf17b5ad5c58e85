// The claims that were active at $since, and were ended by one of the commits $first to $last.
// $graph, $since, $first, $last -> claim
@ended_between(claim)
RETURN claim
